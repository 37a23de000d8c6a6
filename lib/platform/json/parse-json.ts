// `JSON.parse` rounds long numbers and sorts keys that are digits, so a caller's or a skill's JSON is read here.

import { visit } from "jsonc-parser";

import { readNumber } from "./exact-number";
import { type Json, objectFrom } from "./json";
import { MAX_NESTING } from "./nesting";

const UNUSUAL_NUMBER = /(?:^|[:,[\s])-?(?:[\d.]{16}|[\d.]{1,15}[eE]|0\.0{6})/;
const KEY_OF_DIGITS = /"(?:\d|\\u003\d){1,10}"\s*:/;

/** True if `JSON.parse` is sure to keep all digits and key order. It nearly always is, and is several times faster. */
export function isOrdinaryJson(text: string): boolean {
  return !UNUSUAL_NUMBER.test(text) && !KEY_OF_DIGITS.test(text);
}

/** Throws a SyntaxError, as `JSON.parse` does. */
export function parseJson(text: string): Json {
  const parsed = JSON.parse(text) as Json;
  try {
    return isOrdinaryJson(text) ? parsed : parseAsWritten(text);
  } catch {
    throw new SyntaxError(`It nests more than ${MAX_NESTING} levels deep, which is the limit`);
  }
}

/** Uses jsonc-parser's tokens, because lossless-json's parser builds objects that lose their key order. */
function parseAsWritten(text: string): Json {
  const open = [{ keys: [] as string[], values: [] as Json[] }];
  function begin(): void {
    // Long before the stack overflows, since V8 ends the process if it is compiling a pattern just then.
    if (open.push({ keys: [], values: [] }) > 8 * MAX_NESTING) throw new RangeError("Too deep");
  }
  const add = (value: Json) => void open.at(-1)!.values.push(value);
  visit(text, {
    onArrayBegin: begin,
    onArrayEnd: () => add(open.pop()!.values),
    onObjectBegin: begin,
    onObjectProperty: (key) => void open.at(-1)!.keys.push(key),
    onObjectEnd() {
      const { keys, values } = open.pop()!;
      add(objectFrom(keys.map((key, index) => [key, values[index]!])));
    },
    onLiteralValue: (value: Json, offset, length) =>
      add(typeof value === "number" ? readNumber(text.slice(offset, offset + length)) : value),
  });
  return open[0]!.values[0]!;
}
