import { z } from "zod";

import { isObject, type Json, type JsonObject } from "./json";
import { LARGE_JSON_LENGTH, lazyObject } from "./lazy-json";
import { parseJson } from "./parse-json";

/** Users' own JSON within a stored value. It is passed through, since a copy would reorder keys that are digits. */
export const anyJson = z.custom<Json>((value) => value !== undefined);
export const anyJsonObject = z.custom<JsonObject>(isObject).meta({ type: "object" });

/** Reads a JSON column. Give a field that is added later a default in the schema, so that older rows have a value. */
export function readStored<Schema extends z.ZodType>(schema: Schema, text: string | null): z.output<Schema> {
  return schema.parse(parseJson(text ?? "null"));
}

/** An object that `stringifyJson` wrote, after its nesting and numbers were checked. A large one is lazy. */
export function readObject(text: string): JsonObject {
  const parse = () => readStored(anyJsonObject, text);
  return text.length > LARGE_JSON_LENGTH ? lazyObject(text, parse) : parse();
}

/** Unlike `schema.nullable()`, this builds no new schema on each call. */
export function readNullable<Schema extends z.ZodType>(
  schema: Schema,
  text: string | null,
): z.output<Schema> | null {
  return text === null || text === "null" ? null : readStored(schema, text);
}
