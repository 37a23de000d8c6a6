import { attempt } from "es-toolkit";

import { messageOf, Refusal } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";
import { decodeText } from "@/lib/platform/text/text";

import { isObject, type JsonObject } from "./json";
import { structureExceeds } from "./json-structure";
import { parseJson } from "./parse-json";

export interface BodyLimit {
  bytes: number;
  /** How much of the body may be outside JSON strings. */
  structureBytes: number;
  /** Names the limit in a refusal. */
  refusal: Message;
}

/** A request's body as text that is safe to parse. */
export function decodeBody(bytes: Uint8Array, limit: BodyLimit): string {
  const text = decodeText(bytes);
  if (text === null)
    throw new Refusal("bad_request", msg("body_not_utf8", "The body is not UTF-8. Send JSON."));
  if (structureExceeds(limit.structureBytes, text)) throw new Refusal("too_large", limit.refusal);
  return text;
}

export function parseBody(text: string): JsonObject {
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
