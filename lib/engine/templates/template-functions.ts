// JMESPath's operators and functions, over exact numbers. The library's own compute with doubles, sort numbers as text,
// and lose the order of keys that are digits.

import {
  registerFunction,
  TreeInterpreter,
  TYPE_ANY,
  TYPE_ARRAY,
  TYPE_ARRAY_ARRAY,
  TYPE_EXPREF,
  TYPE_OBJECT,
  TYPE_STRING,
} from "@jmespath-community/jmespath";
import { stringify } from "lossless-json";

import { groupBy } from "@/lib/platform/group-by";
import { calculate, type Operator } from "@/lib/platform/json/arithmetic";
import { canonicalJson } from "@/lib/platform/json/canonical-json";
import {
  compareNumbers,
  isNumeric,
  type Numeric,
  readTypedNumber,
  toPlainDigits,
} from "@/lib/platform/json/exact-number";
import { isObject, type Json, type JsonObject, mergeObjects, objectFrom } from "@/lib/platform/json/json";
import { isOrdinaryJson, parseJson } from "@/lib/platform/json/parse-json";
import { msg } from "@/lib/platform/messages/message";

import { TemplateError } from "./template-error";
import { type ExpressionNode, mapChildNodes } from "./template-paths";

const PLAIN_DIGITS = [{ test: isNumeric, stringify: (number: unknown) => toPlainDigits(number as Numeric) }];

/** Formats a value for use inside a text. */
export function toText(value: Json): string {
  return typeof value === "string" ? value : stringify(value, null, undefined, PLAIN_DIGITS)!;
}

type Signature = Parameters<typeof registerFunction>[2];
export const ANY = { types: [TYPE_ANY] };
const LIST = { types: [TYPE_ARRAY] };
const KEY = { types: [TYPE_EXPREF] };

export function define<Args extends unknown[]>(name: string, types: Signature, run: (...args: Args) => Json) {
  registerFunction(name, (args) => run(...(args as Args)) as never, types, { override: true });
}

export function typeOf(value: Json): string {
  if (isNumeric(value)) return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function asNumber(value: Json): Numeric {
  if (isNumeric(value)) return value;
  throw new TemplateError(
    msg("template_not_number", "Expected a number, but got a value of type {type}.", { type: typeOf(value) }),
  );
}

const isEqual = (a: Json, b: Json) =>
  a === b || (typeOf(a) === typeOf(b) && canonicalJson(a) === canonicalJson(b));

/** Numbers by value, and texts by code point. */
function compareKeys(a: Json, b: Json): number {
  if (typeof a !== "string" || typeof b !== "string") return compareNumbers(asNumber(a), asNumber(b));
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

const keyOf = (item: Json, key?: ExpressionNode) =>
  key ? (TreeInterpreter.visit(key, item as never) as Json) : item;

function sortBy(items: Json[], key?: ExpressionNode, direction = 1): Json[] {
  return items
    .map((item) => ({ item, by: keyOf(item, key) }))
    .toSorted((a, b) => direction * compareKeys(a.by, b.by))
    .map(({ item }) => item);
}

const sum = (items: Json[]) => calculate("Plus", [0, ...items.map(asNumber)]);

const min = (items: Json[], key?: ExpressionNode) => sortBy(items, key)[0] ?? null;
const max = (items: Json[], key?: ExpressionNode) => sortBy(items, key, -1)[0] ?? null;

for (const [name, run] of Object.entries({ sort: sortBy, min, max })) {
  define(name, [LIST], run);
  define(`${name}_by`, [LIST, KEY], run);
}
for (const name of ["abs", "ceil", "floor"] as const)
  define(name, [ANY], (value: Json) => calculate(name, [asNumber(value)]));
define("sum", [LIST], sum);
define("avg", [LIST], (items: Json[]) =>
  items.length > 0 ? calculate("Divide", [sum(items), items.length]) : null);
define("type", [ANY], typeOf);
define("to_string", [ANY], toText);
define("to_number", [ANY], (value: Json) =>
  typeof value === "string" ? readTypedNumber(value) : isNumeric(value) ? value : null);
define("contains", [{ types: [TYPE_STRING, TYPE_ARRAY] }, ANY], (whole: string | Json[], part: Json) => {
  if (Array.isArray(whole)) return whole.some((item) => isEqual(item, part));
  return typeof part === "string" ? whole.includes(part) : null;
});
define("merge", [{ types: [TYPE_OBJECT], variadic: true }], mergeObjects);
define("from_items", [{ types: [TYPE_ARRAY_ARRAY] }], (pairs: Json[][]) => {
  if (pairs.some((pair) => pair.length !== 2 || typeof pair[0] !== "string"))
    throw new TemplateError(
      msg("template_from_items_pairs", "from_items() expects pairs of a name and a value."),
    );
  return objectFrom(pairs as [string, Json][]);
});
define("group_by", [LIST, KEY], (items: Json[], key: ExpressionNode) => {
  const groups = [...groupBy(items, (item) => keyOf(item, key))];
  if (groups.some(([name]) => typeof name !== "string"))
    throw new TemplateError(msg("template_group_by_keys", "group_by() expects text keys."));
  return objectFrom(groups as [string, Json[]][]);
});

// These names have a space, so that authors' expressions can't call them.
define("exact arithmetic", [ANY, ANY, ANY], (operator: Operator, a: Json, b: Json) =>
  calculate(operator, [asNumber(a), asNumber(b)]));
define("exact comparison", [ANY, ANY, ANY], (name: string, a: Json, b: Json) => {
  if (name === "EQ" || name === "NE") return isEqual(a, b) === (name === "EQ");
  if (!isNumeric(a) || !isNumeric(b)) return null;
  const order = compareNumbers(a, b);
  return order === 0 ? name.endsWith("E") : order > 0 === name.startsWith("G");
});

const PROTECTED = "\0json";

/** JMESPath parses literals with `JSON.parse`. Wraps as text any literal whose digits or key order that would change. */
export function protectLiteral(literal: string): string {
  const json = literal.slice(1, -1).replaceAll("\\`", "`");
  if (isOrdinaryJson(json)) return literal;
  parseJson(json);
  return `\`${JSON.stringify({ [PROTECTED]: encodeURIComponent(json) })}\``;
}

const literal = (value: Json) => ({ type: "Literal", value }) as ExpressionNode;
const call = (name: string, ...children: ExpressionNode[]): ExpressionNode => ({
  type: "Function",
  name,
  children,
});
const list = (children: ExpressionNode[]): ExpressionNode => ({ type: "MultiSelectList", children });

/** Rewrites an expression to use exact operators and literals. */
export function withExactNumbers(given: ExpressionNode): ExpressionNode {
  if (given.type === "Literal") {
    const json = isObject(given.value) && (given.value as JsonObject)[PROTECTED];
    return typeof json === "string" ? literal(parseJson(decodeURIComponent(json))) : given;
  }
  const node = mapChildNodes(given, withExactNumbers);
  switch (node.type) {
    case "Comparator":
      return call("exact comparison", literal(node.name), node.left, node.right);
    case "Arithmetic":
      return call("exact arithmetic", literal(node.operator), node.left, node.right);
    case "Unary":
      return call("exact arithmetic", literal(node.operator), literal(0), node.operand);
    case "MultiSelectHash":
      return call("from_items", list(node.children.map(({ name, value }) => list([literal(name), value]))));
    default:
      return node;
  }
}
