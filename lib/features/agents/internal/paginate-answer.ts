// Splits a tool's answer into parts if it is too long for the client.

import { invalidInput } from "@/lib/platform/errors/errors";
import { stringifyJson } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

type Answer = Record<string, unknown>;

interface Options {
  /** The field that may be long. */
  field: string;
  /** Where in that field's text this part starts. */
  offset?: number;
  maxBytes: number;
  /** The call that gets the next part, without its offset. */
  nextCall: string;
}

/** Enough for `nextOffset` and `next`. */
const RESERVED_BYTES = 1000;
const MAX_REPEATED_FIELD_LENGTH = 300;

const sizeOf = (value: unknown) => Buffer.byteLength(stringifyJson(value));

/** Returns the whole answer if it fits. Otherwise returns one part of the long field, and how to get the next. */
export function paginateAnswer(answer: Answer, { field, offset = 0, maxBytes, nextCall }: Options): Answer {
  if (offset === 0 && (maxBytes === Infinity || sizeOf(answer) <= maxBytes)) return answer;
  const { name, text, others } = splitOffLongText(answer, field, maxBytes);
  if (offset > text.length)
    throw invalidInput([
      { field: "offset", message: msg("field_too_big", "Must be at most {max}.", { max: text.length }) },
    ]);
  const part = truncateToBytes(text.slice(offset), maxBytes - sizeOf(others) - RESERVED_BYTES);
  const nextOffset = offset + part.length;
  if (nextOffset === text.length) return { ...others, [name]: part, nextOffset: null };
  const next = `${name} is incomplete: this part ends at character ${nextOffset} of ${text.length}. For the rest, call ${nextCall} and offset ${nextOffset}.`;
  return { ...others, [name]: part, nextOffset, next };
}

/** Chooses the text to paginate, its field name, and the fields to repeat in every part. */
function splitOffLongText(
  answer: Answer,
  field: string,
  maxBytes: number,
): { name: string; text: string; others: Answer } {
  const { [field]: long, ...others } = answer;
  if (sizeOf(others) <= maxBytes / 2)
    return typeof long === "string"
      ? { name: field, text: long, others }
      : { name: `${field}Json`, text: stringifyJson(long), others };
  const short = Object.entries(others).filter(
    ([, value]) => typeof value === "string" && value.length <= MAX_REPEATED_FIELD_LENGTH,
  );
  return { name: "json", text: stringifyJson(answer), others: Object.fromEntries(short) };
}

/** The longest start of the text that fits in `bytes` as JSON. Never splits a character. */
function truncateToBytes(text: string, bytes: number): string {
  let part = text.slice(0, bytes);
  for (let size = sizeOf(part); size > bytes; size = sizeOf(part))
    part = part.slice(0, Math.floor((part.length * bytes) / size));
  return part.length < text.length ? part.replace(/\p{Cs}$/u, "") : part;
}
