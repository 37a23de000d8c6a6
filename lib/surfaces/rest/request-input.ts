import { attempt } from "es-toolkit";

import { messageOf, Refusal } from "@/lib/platform/errors/errors";
import { isObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { entryObstacle } from "@/lib/platform/kernel/access";
import type { Actor } from "@/lib/platform/kernel/actor";
import { closedObstacle } from "@/lib/platform/kernel/closed";
import type { Operation } from "@/lib/platform/kernel/operation";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { ORDINARY_BODY, readBody, runBodyLimitFor } from "./request-body";

/** Gathers an operation's input from the query string, the body and the headers. */
export async function inputOfRequest(
  request: Request,
  operation: Operation,
  actor: Actor,
): Promise<Record<string, unknown>> {
  const query = Object.fromEntries(
    [...new URL(request.url).searchParams].filter(([, value]) => value !== ""),
  );
  // This caller is about to be refused, so their body is not read.
  if (entryObstacle(actor, operation) ?? (await closedObstacle(actor))) return query;
  const { input } = operation;
  const declaredBytes = Number(request.headers.get("content-length"));
  if ("archive" in input.shape) {
    if (declaredBytes > LIMITS.uploadBytes) throw tooLarge("upload", LIMITS.uploadBytes);
    // Still unread: the operation reads it once it has authorized the caller.
    return { ...query, archive: request.body };
  }
  if ("rawBody" in input.shape) return { ...query, rawBody: request.body };
  // Some clients send this header with every call.
  const idempotencyKey = "idempotencyKey" in input.shape && request.headers.get("idempotency-key");
  const takesRunInput = ["input", "arguments", "code", "prompt"].some((name) => name in input.shape);
  const body = await readBody(request, takesRunInput ? runBodyLimitFor(actor) : ORDINARY_BODY);
  return { ...query, ...parseBody(body), ...(idempotencyKey && { idempotencyKey }) };
}

function parseBody(text: string): object {
  const [error, parsed] = attempt(() => parseJson(text.trim() || "{}"));
  if (error)
    throw new Refusal(
      "bad_request",
      msg("body_not_json", "The body is not valid JSON: {cause}.", { cause: messageOf(error) }),
    );
  if (!isObject(parsed))
    throw new Refusal("bad_request", msg("body_not_object", "The body must be a JSON object."));
  return parsed;
}
