// All YAML is parsed here. `readFields` adds repairs for manifests and frontmatter.

import { Document, isScalar, Lexer, parseDocument, Parser, type Scalar, visit, YAMLParseError } from "yaml";

import { isExactNumber, readTypedNumber } from "@/lib/platform/json/exact-number";
import { objectFrom } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { lineAt } from "@/lib/platform/text/text";

import { invalidSkill } from "../invalid-skill";

export const TOO_DEEP = msg("yaml_too_deep", "The content is nested deeper than the limit of {max} levels.", {
  max: LIMITS.nesting,
});

/** The library recurses until the stack overflows, and V8 ends the process if it is compiling a pattern just then. */
const MAX_PARSED_DEPTH = 4 * LIMITS.nesting;

/** Syntax errors are in the result's `errors`. `merge` turns on `<<` keys. */
export function parseYaml(source: string, options: Parameters<typeof parseDocument>[1] = {}): Document {
  const offset = findTooDeep(source);
  if (offset !== null) {
    const errors = [
      new YAMLParseError([offset, offset], "RESOURCE_EXHAUSTION", "The content is nested too deep"),
    ];
    return Object.assign(new Document(), { errors });
  }
  // The library's own check for repeated keys takes quadratic time, so `findRepeatedKey` replaces it.
  return parseDocument(source, {
    merge: false,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
    ...options,
  });
}

function findTooDeep(source: string): number | null {
  // Each level takes one of these characters, and most files have few.
  if (source.split(/[[{:?-]/, MAX_PARSED_DEPTH).length < MAX_PARSED_DEPTH) return null;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_PARSED_DEPTH) return parser.offset;
  }
  return null;
}

/** The value as any other tool would read it, with no repairs. Throws a one-line error. */
export function readStandardYaml(source: string, { merge = false } = {}): unknown {
  const document = parseYaml(source, { merge });
  const [error] = document.errors;
  if (error) {
    const before = source.slice(0, error.pos[0]).split("\n");
    throw invalidSkill(
      msg("yaml_syntax_error", "Invalid YAML at line {line}, column {column}: {detail}", {
        line: before.length,
        column: before.at(-1)!.length + 1,
        detail: error.message,
      }),
    );
  }
  const key = findRepeatedKey(document);
  if (key)
    throw invalidSkill(
      msg("yaml_duplicate_key", '"{name}" appears twice, at line {line}.', {
        name: String(key.source),
        line: lineAt(source, key.range?.[0] ?? 0),
      }),
    );
  return toExactValue(document);
}

export function textOf({ range }: { range?: number[] | null }, source: string): string {
  return source.slice(range?.[0], range?.[1]);
}

/** With `lenient`, keys are compared as text, and a key may be repeated with the same scalar value. */
export function findRepeatedKey(document: Document, { lenient = false } = {}): Scalar | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map(_, map) {
      const seen = new Map<unknown, unknown>();
      for (const { key, value } of map.items) {
        if (!isScalar(key)) continue;
        const name = lenient ? String(key.value) : key.value;
        const written = isScalar(value) ? value.source : value;
        if (seen.has(name) && (!lenient || seen.get(name) !== written)) repeated ??= key;
        seen.set(name, written);
      }
    },
  });
  return repeated;
}

/** The document's value, keeping every digit of its numbers and the order of its keys. */
export function toExactValue(document: Document): unknown {
  visit(document, {
    Scalar(_, node) {
      const number = typeof node.value === "number" && readTypedNumber(node.source ?? "");
      if (isExactNumber(number)) node.value = number;
    },
  });
  return fromMaps(document.toJS({ mapAsMap: true }), 2 * LIMITS.nesting);
}

/** The depth is limited because an alias can make a map contain itself. */
function fromMaps(value: unknown, levelsLeft: number): unknown {
  if (levelsLeft === 0) throw invalidSkill(TOO_DEEP);
  if (Array.isArray(value)) return value.map((item) => fromMaps(item, levelsLeft - 1));
  if (!(value instanceof Map)) return value;
  return objectFrom(
    Array.from(value, ([key, field]) => [String(key ?? ""), fromMaps(field, levelsLeft - 1)]),
  );
}
