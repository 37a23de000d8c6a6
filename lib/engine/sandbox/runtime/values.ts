// Inside the jail: converts a skill's values from and to JSON without losing digits.

import { isInteger } from "lossless-json";

import { ExactNumber, fitsDouble, isExactNumber } from "@/lib/platform/json/exact-number";
import { type Json, mapExactNumbers, objectFrom } from "@/lib/platform/json/json";
import { MAX_NESTING } from "@/lib/platform/json/nesting";
import { isOrdinaryJson, parseJson } from "@/lib/platform/json/parse-json";

import { extendBuiltIns } from "./built-ins";

/** A whole double this large may have been rounded. From 1e21 it prints with an exponent, so nobody takes it as exact. */
const mayBeRounded = (double: number) =>
  Math.abs(double) > Number.MAX_SAFE_INTEGER && Math.abs(double) < 1e21;

/** An integer too long for a double becomes a BigInt. A long fraction keeps its digits, unless `roundsFractions`. */
export function parseSkillValue(text: string, { roundsFractions = false } = {}): unknown {
  if (isOrdinaryJson(text)) return JSON.parse(text);
  extendBuiltIns();
  return mapExactNumbers(parseJson(text), (number) => {
    if (isInteger(number.text)) return BigInt(number.text) as never;
    return (roundsFractions || fitsDouble(number)) && !mayBeRounded(+number) ? +number : number;
  });
}

/** Throws, naming the field, where `JSON.stringify` would quietly write something else. */
export function toJson(given: unknown, path: string[] = []): Json {
  const refuse = (cause: string) => new TypeError(`${path.join(".") || "it"} ${cause}`);
  if (isExactNumber(given)) return Object.hasOwn(given, "text") ? given : toJson(+given, path);
  const value: unknown = hasToJson(given) ? given.toJSON() : given;
  if (typeof value === "bigint") return new ExactNumber(String(value));
  if (typeof value === "number" && !Number.isFinite(value)) throw refuse(`is ${value}`);
  if (typeof value === "number" && mayBeRounded(value))
    throw refuse("has more digits than a JavaScript number keeps. Use a BigInt or a string");
  if (value instanceof Map || value instanceof Set) throw refuse(`is a ${value.constructor.name}`);
  if (typeof value !== "object" || value === null) return value as Json;
  if (path.length > MAX_NESTING) throw new TypeError(`${path[0]} nests too deep, or contains itself`);
  return Array.isArray(value)
    ? value.map((item, index) => toJson(item, [...path, String(index)]))
    : objectFrom(Object.entries(value).map(([key, field]) => [key, toJson(field, [...path, key])]));
}

function hasToJson(value: unknown): value is { toJSON: () => unknown } {
  return typeof (value as { toJSON?: unknown } | null)?.toJSON === "function";
}
