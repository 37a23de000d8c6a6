import { LIMITS } from "./limits";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function nestsTooDeep(value: unknown, levelsLeft: number = LIMITS.nesting): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((child) => nestsTooDeep(child, levelsLeft - 1));
}

export function jsonSize(value: Json): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/**
 * The path of a whole number too long for a double, whose last digits parsing has already changed. From 1e21 a
 * number is written with an exponent, and so no longer looks exact.
 */
export function findInexactNumber(value: Json): string[] | null {
  if (typeof value === "number") {
    const size = Math.abs(value);
    return (size > Number.MAX_SAFE_INTEGER && size < 1e21) || size === Infinity ? [] : null;
  }
  if (typeof value !== "object" || value === null) return null;
  for (const [key, child] of Object.entries(value)) {
    const path = findInexactNumber(child);
    if (path) return [key, ...path];
  }
  return null;
}
