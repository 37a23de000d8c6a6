import { attempt } from "es-toolkit";
import { getLocation } from "jsonc-parser";

import { nestsTooDeep } from "@/lib/platform/json/json";

const MAX_FIELD_LENGTH = 200;
/** Strings are matched too, even unterminated ones, so that a "NaN" inside a string is skipped. */
const STRING_OR_NON_FINITE = /"(?:[^"\\]|\\[^])*"?|NaN|-?Infinity/g;

/** Names the field that makes text invalid JSON by being NaN or Infinity, as Python's `json.dumps` writes them. */
export function describeNonFinite(text: string): { field: string; value: string } | null {
  if (!/^\s*[[{]/.test(text) || !/NaN|Infinity/.test(text)) return null;
  const first = Array.from(text.matchAll(STRING_OR_NON_FINITE)).find(([token]) => !token.startsWith('"'));
  const repaired = text.replace(STRING_OR_NON_FINITE, (token) => (token.startsWith('"') ? token : "null"));
  const [error, value] = attempt((): unknown => JSON.parse(repaired));
  if (!first || error || nestsTooDeep(value)) return null;
  const { path } = getLocation(repaired, first.index);
  return { field: path.join(".").slice(0, MAX_FIELD_LENGTH), value: first[0] };
}
