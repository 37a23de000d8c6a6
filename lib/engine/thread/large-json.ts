// Each of these does small work at once, and large work in the thread.

import { type PreparedInput, prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { digestOf } from "@/lib/platform/digest";
import { excerptFields } from "@/lib/platform/json/excerpt";
import { type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import type { BodyLimit } from "@/lib/platform/json/json-body";
import { LARGE_JSON_LENGTH, lazyTextOf } from "@/lib/platform/json/lazy-json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { readObject } from "@/lib/platform/json/stored-json";

import { inThread } from "./internal/in-thread";
import { holderAt } from "./internal/json-tasks";

/** Parses a large request whose run input is the field `input` under `path`. Null for any other request. */
export async function parseLargeBody(
  bytes: Uint8Array,
  limit: BodyLimit,
  path: string[] = [],
): Promise<JsonObject | null> {
  const parts = bytes.length > LARGE_JSON_LENGTH && (await inThread("splitBody", bytes, limit, path));
  if (!parts) return null;
  const body = parseJson(parts.rest) as JsonObject;
  holderAt(body, path)!.input = readObject(parts.input);
  return body;
}

/** `prepareInput`, with the digest of the prepared input. */
export async function prepareAnyInput(
  schema: JsonObject,
  sent: JsonObject,
): Promise<PreparedInput & { digest: string }> {
  const text = stringifyJson(sent);
  if (text.length <= LARGE_JSON_LENGTH) {
    const prepared = prepareInput(schema, sent);
    return { ...prepared, digest: digestOf(prepared.input) };
  }
  const { input, adjustments, ...rest } = await inThread("prepareInput", stringifyJson(schema), text);
  return {
    ...rest,
    input: readObject(input),
    adjustments: parseJson(adjustments) as unknown as PreparedInput["adjustments"],
  };
}

export async function digestOfAny(value: object): Promise<string> {
  const text = stringifyJson(value);
  return text.length > LARGE_JSON_LENGTH ? inThread("digest", text) : digestOf(value);
}

export async function excerptAnyFields(object: JsonObject): Promise<ReturnType<typeof excerptFields>> {
  const text = lazyTextOf(object);
  return text ? inThread("excerptFields", text) : excerptFields(object);
}
