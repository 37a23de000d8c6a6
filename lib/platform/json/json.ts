// JSON values that stay as callers and skills wrote them: numbers keep every digit, and objects keep their key order.

import { stringify } from "lossless-json";

import { msg } from "@/lib/platform/messages/message";

import { type ExactNumber, isExactNumber, isOversized, MAX_DIGITS } from "./exact-number";
import { lazyTextOf } from "./lazy-json";
import { MAX_NESTING } from "./nesting";

export type Json = string | number | ExactNumber | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null && !isExactNumber(value);
}

/**
 * `Object.fromEntries`, keeping the order of the keys. JavaScript puts keys such as "1042" and "7" first and sorts
 * them, and only a proxy can list them otherwise. Spreading the result sorts them again.
 */
export function objectFrom<Value>(entries: readonly (readonly [string, Value])[]): Record<string, Value> {
  const object = Object.fromEntries(entries);
  if (!entries.some(([key]) => /^\d/.test(key))) return object;
  const order = entries.map(([key]) => key);
  const isInOrder = Object.keys(object).every((key, index) => key === order[index]);
  return isInOrder ? object : new Proxy<typeof object>(object, new KeyOrder([...new Set(order)]));
}

class KeyOrder implements ProxyHandler<object> {
  constructor(private keys: (string | symbol)[]) {}

  ownKeys() {
    return this.keys;
  }

  defineProperty(target: object, key: string | symbol, descriptor: PropertyDescriptor) {
    if (!Object.hasOwn(target, key) && Object.isExtensible(target)) this.keys.push(key);
    return Reflect.defineProperty(target, key, descriptor);
  }

  deleteProperty(target: object, key: string | symbol) {
    const isDeleted = Reflect.deleteProperty(target, key);
    if (isDeleted) this.keys = this.keys.filter((each) => each !== key);
    return isDeleted;
  }
}

/** `Object.keys`, at a fraction of its cost for a proxy. JSON has no hidden keys or symbols. */
function keysOf(object: JsonObject): string[] {
  return Reflect.ownKeys(object) as string[];
}

/** `{...a, ...b}`, keeping the order of the keys. */
export function mergeObjects(...objects: JsonObject[]): JsonObject {
  return objectFrom(objects.flatMap((object) => Object.entries(object)));
}

export function mapFields(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return objectFrom(keysOf(object).map((key) => [key, change(object[key]!, key)]));
}

/** A deep copy, with what `change` makes of each exact number. */
export function mapExactNumbers(value: Json, change: (number: ExactNumber) => Json): Json {
  if (isExactNumber(value)) return change(value);
  if (Array.isArray(value)) return value.map((item) => mapExactNumbers(item, change));
  return isObject(value) ? mapFields(value, (field) => mapExactNumbers(field, change)) : value;
}

/** In place of `structuredClone`, which would round an exact number and refuse a proxy. */
export function cloneJson<Value extends Json>(value: Value): Value {
  return mapExactNumbers(value, (number) => number) as Value;
}

/** Whether a part passes the test. It doesn't look inside one that does. */
function holds(value: unknown, test: (part: unknown) => boolean): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    test(value) || (Array.isArray(value) ? value : Object.values(value)).some((part) => holds(part, test))
  );
}

const isLazy = (value: unknown) => lazyTextOf(value) !== undefined;
const isLazyOrExact = (value: unknown) => isExactNumber(value) || isLazy(value);

/** Writes the containers around a lazy object, whose text is used as it is. */
function writeAroundLazy(value: object): string {
  if (Array.isArray(value)) return `[${value.map((item) => stringifyJson(item ?? null)).join(",")}]`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${stringifyJson(field)}`).join(",")}}`;
}

export const EXACT_NUMBERS = [{ test: isExactNumber, stringify: String }];

/** `JSON.stringify`, with exact numbers written as numbers. `parseJson` reads them back. */
export function stringifyJson(value: unknown, indent?: number): string {
  if (!holds(value, isLazyOrExact)) return JSON.stringify(value, null, indent);
  if (indent || !holds(value, isLazy)) return stringify(value, null, indent, EXACT_NUMBERS)!;
  return lazyTextOf(value) ?? writeAroundLazy(value as object);
}

export function jsonSize(value: Json): number {
  return new TextEncoder().encode(stringifyJson(value)).length;
}

export function nestsTooDeep(value: unknown, levelsLeft: number = MAX_NESTING): boolean {
  if (!isContainer(value)) return false;
  return levelsLeft === 0 || Object.values(value).some((child) => nestsTooDeep(child, levelsLeft - 1));
}

export const OVERSIZED_NUMBER = msg(
  "number_too_long",
  "This number has more than {max} digits, which is the limit.",
  { max: MAX_DIGITS },
);

/** The path of the first number that is too long to carry. */
export function findOversizedNumber(value: Json): string[] | null {
  if (!isContainer(value)) return isExactNumber(value) && isOversized(value) ? [] : null;
  const children: Json[] = Array.isArray(value) ? value : Object.values(value);
  for (const [index, child] of children.entries()) {
    const path = findOversizedNumber(child);
    if (path) return [Object.keys(value)[index]!, ...path];
  }
  return null;
}
