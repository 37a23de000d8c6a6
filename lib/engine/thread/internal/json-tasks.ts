import { digestOf } from "@/lib/platform/digest";
import { excerptFields } from "@/lib/platform/json/excerpt";
import {
  findOversizedNumber,
  isObject,
  type JsonObject,
  nestsTooDeep,
  stringifyJson,
} from "@/lib/platform/json/json";
import { type BodyLimit, decodeBody, parseBody } from "@/lib/platform/json/json-body";
import { parseJson } from "@/lib/platform/json/parse-json";

/** The object in a request's body that has the run's input. */
export function holderAt(body: JsonObject, path: string[]): JsonObject | null {
  return path.reduce<JsonObject | null>((outer, key) => (isObject(outer?.[key]) ? outer[key] : null), body);
}

/** A body's run input, and the rest of it. Null if it has none, or one that is going to be refused for its form. */
export function splitBody(bytes: Uint8Array, limit: BodyLimit, path: string[]) {
  const body = parseBody(decodeBody(bytes, limit));
  const holder = holderAt(body, path);
  const input = holder?.input;
  if (!isObject(input) || nestsTooDeep(input) || findOversizedNumber(input)) return null;
  holder!.input = null;
  return nestsTooDeep(body) ? null : { rest: stringifyJson(body), input: stringifyJson(input) };
}

export const digestOfText = (text: string) => digestOf(parseJson(text));

export const excerptFieldsOfText = (text: string) => excerptFields(parseJson(text) as JsonObject);
