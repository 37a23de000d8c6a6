// The start of a value that may be too long to show.

import { isNumeric } from "./exact-number";
import { type Json, type JsonObject, stringifyJson } from "./json";

const MAX_SHOWN = 20_000;
const MAX_ONE_LINE = 60;
const MAX_FIELDS = 50;

export interface Excerpt {
  /** Anything but a text is shown as JSON. */
  kind: "text" | "number" | "other";
  shown: string;
  hiddenLength: number;
}

export function excerptOf(value: Json): Excerpt {
  const isText = typeof value === "string";
  const compact = isText ? value : stringifyJson(value);
  const text = isText || compact.length <= MAX_ONE_LINE ? compact : stringifyJson(value, 2);
  const shown = text.slice(0, MAX_SHOWN);
  const kind = isText ? "text" : isNumeric(value) ? "number" : "other";
  return { kind, shown, hiddenLength: text.length - shown.length };
}

/** One for each field, by its name, unless there are too many to list. */
export function excerptFields(object: JsonObject): [string, Excerpt][] | Excerpt {
  const names = Object.keys(object);
  return names.length > MAX_FIELDS
    ? excerptOf(object)
    : names.map((name) => [name, excerptOf(object[name]!)]);
}
