import { parseLargeBody } from "@/lib/engine/thread/large-json";
import { decodeBody, parseBody } from "@/lib/platform/json/json-body";
import { entryObstacle } from "@/lib/platform/kernel/access";
import type { Actor } from "@/lib/platform/kernel/actor";
import { closedObstacle } from "@/lib/platform/kernel/closed";
import type { Operation } from "@/lib/platform/kernel/operation";
import { LIMITS, tooLarge } from "@/lib/platform/limits";

import { ORDINARY_BODY, readBodyBytes, runBodyLimitFor } from "./request-body";

/** Gathers an operation's input from the query string, the body and the headers. */
export async function inputOfRequest(
  request: Request,
  operation: Operation,
  actor: Actor,
): Promise<Record<string, unknown>> {
  const query = Object.fromEntries(
    [...new URL(request.url).searchParams].filter(([, value]) => value !== ""),
  );
  if (request.method === "GET") return query;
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
  const limit = takesRunInput ? runBodyLimitFor(actor) : ORDINARY_BODY;
  const bytes = await readBodyBytes(request, limit);
  const body =
    ("input" in input.shape && (await parseLargeBody(bytes, limit))) || parseBody(decodeBody(bytes, limit));
  return { ...query, ...body, ...(idempotencyKey && { idempotencyKey }) };
}
