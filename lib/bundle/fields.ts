import { type Document, isScalar, LineCounter, parseDocument, visit, type YAMLError } from "yaml";

import { messageOf, Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject, nestsTooDeep } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";

/** Fields that hold a sentence, in which people type ": " and " #" without quoting. */
const PROSE_FIELD =
  /^(name|description|summary|message|title|compatibility|argument-hint|when[_-]to[_-]use)$/;
const FIELD_LINE = /^( *(?:- )?)([\w-]+): +(\S.*)$/;
const MAX_REPAIRS = 25;

/** Reads the named fields of a manifest or of frontmatter. `text` has Unix line ends. */
export function readFields(text: string, file: string): JsonObject {
  const refuse = (cause: string) => new Refusal("invalid_skill", `${file}${cause}`);
  const tooDeep = ` nests more than ${LIMITS.nesting} levels deep, which is the limit.`;
  if (/\.json$/i.test(file)) {
    try {
      JSON.parse(text);
    } catch (error) {
      throw refuse(` is not valid JSON: ${locateJsonError(messageOf(error), text)}`);
    }
  }

  // JSON is YAML too, and this parser keeps what JSON.parse drops: repeated keys, and the 0 of version 1.10.
  const { document, source, lineOf } = parseLeniently(text);
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw refuse(tooDeep);
  if (error) throw refuse(`, line ${lineOf(error.pos[0])}: ${error.message}.`);

  visit(document, {
    Map(_, map) {
      const seen = new Set<unknown>();
      for (const { key, value } of map.items) {
        if (!isScalar(key)) continue;
        const name = String(key.value);
        if (seen.has(name)) throw refuse(`, line ${lineOf(key.range?.[0] ?? 0)}: "${name}" is given twice.`);
        seen.add(name);
        if (!isScalar(value) || value.type !== "PLAIN" || value.value === null) continue;
        if (name === "version" || name === "name") value.value = value.source;
        if (name === "description")
          value.value = `${value.source}${textCutAtHash(source, value.range?.[1] ?? 0)}`;
      }
    },
  });

  let fields: unknown;
  try {
    fields = document.toJS() ?? {};
  } catch (cause) {
    throw refuse(`: ${messageOf(cause)}.`);
  }
  if (nestsTooDeep(fields)) throw refuse(tooDeep);
  if (!isObject(fields)) throw refuse(` must hold named fields, such as "name: my-skill".`);
  return fields;
}

interface Parsed {
  document: Document;
  source: string;
  lineOf: (offset: number) => number;
}

/** Quotes the sentences that YAML trips over, one at a time, keeping every line's number. */
function parseLeniently(text: string): Parsed {
  const lines = text.split("\n");
  for (let repairs = 0; ; repairs++) {
    const source = lines.join("\n");
    const lineCounter = new LineCounter();
    // The library's own check for repeated keys takes quadratic time.
    const options = {
      lineCounter,
      prettyErrors: false,
      uniqueKeys: false,
      merge: true,
      logLevel: "error",
    } as const;
    const document = parseDocument(source, options);
    const lineOf = (offset: number) => lineCounter.linePos(offset).line;
    const error: YAMLError | undefined = document.errors[0];
    const repaired = error && repairs < MAX_REPAIRS && quoteSentenceAt(lines, lineOf(error.pos[0]) - 1);
    if (!repaired) return { document, source, lineOf };
  }
}

function quoteSentenceAt(lines: string[], errorLine: number): boolean {
  const start = lines.findLastIndex((line, index) => index <= errorLine && FIELD_LINE.test(line));
  const [, indent = "", name = "", value = ""] = FIELD_LINE.exec(lines[start] ?? "") ?? [];
  if (!PROSE_FIELD.test(name) || /^[|>][+-]?\d?$/.test(value.trim())) return false;

  // An indented line that looks like a field is a mistake to report, not more of the sentence.
  const continues = (line = "") => line.search(/\S/) > indent.length && !/^\s+[a-z_-]+:(\s|$)/.test(line);
  let end = start + 1;
  while (continues(lines[end])) end++;
  // Inside quotes, people wrap a sentence without indenting it.
  const quote = /^["']/.exec(value)?.[0];
  if (quote && !value.slice(1).includes(quote)) {
    const closing = lines.findIndex(
      (line, index) => index > start && (line.includes(quote) || FIELD_LINE.test(line)),
    );
    if (!lines[closing]?.trimEnd().endsWith(quote) || FIELD_LINE.test(lines[closing] ?? "")) return false;
    end = closing + 1;
  }
  const sentence = [value, ...lines.slice(start + 1, end)].map((line) => line.trim()).join(" ");
  const isWellQuoted = isJsonString(sentence);
  if (errorLine >= end || (isWellQuoted && end === start + 1)) return false;

  lines.fill("", start, end);
  lines[start] = `${indent}${name}: ${isWellQuoted ? sentence : JSON.stringify(unquote(sentence))}`;
  return true;
}

/** Strips the quotes around a sentence, but not those of `"This" or "that"`, where a space follows the first pair. */
function unquote(sentence: string): string {
  return /^(["'])[^"']*\S\1\s/.test(sentence) ? sentence : sentence.replace(/^(["'])(.*)\1$/, "$2");
}

function isJsonString(text: string): boolean {
  return /^"([^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*"$/i.test(text);
}

/** YAML ends "Fixes ticket #12" at the hash. A comment is told apart by the wider gap before it. */
function textCutAtHash(source: string, valueEnd: number): string {
  const rest = / #.*/y;
  rest.lastIndex = valueEnd;
  return rest.exec(source)?.[0].trimEnd() ?? "";
}

function locateJsonError(message: string, text: string): string {
  return message.replace(/ (in JSON )?at position (\d+).*/, (_match, _in, position: string) => {
    return `, on line ${text.slice(0, Number(position)).split("\n").length}.`;
  });
}
