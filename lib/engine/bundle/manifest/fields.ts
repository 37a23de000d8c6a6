import { attempt } from "es-toolkit";
import { printParseErrorCode, stripComments } from "jsonc-parser";
import { isMap, isScalar, visit } from "yaml";

import { reasonOf, Refusal } from "@/lib/platform/errors/errors";
import { isObject, type JsonObject, nestsTooDeep } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg, sentences, verbatim } from "@/lib/platform/messages/message";
import { lineAt } from "@/lib/platform/text/text";

import { invalidSkill, problemIn } from "../invalid-skill";
import { parseLenientJson } from "../lenient-json";
import { keepAsWritten } from "../yaml/as-written";
import { findRepeatedKey, parseYaml, TOO_DEEP, toExactValue } from "../yaml/parse-yaml";
import { needsRepair, repairYaml } from "../yaml/repair-yaml";

const NOT_A_FIELD = msg(
  "yaml_not_a_field",
  'Expected a "name: value" field. If this line belongs to the field above, indent it. If it follows the frontmatter, put the closing "---" before it.',
);

/** Keeps the problem apart from its place, because a finding about a skipped field has a place of its own. */
class YamlRefusal extends Refusal {
  constructor(
    readonly problem: Message,
    file: string,
    line?: number,
  ) {
    super(
      "invalid_skill",
      line
        ? msg("yaml_invalid", "{file}, line {line}: {problem}", { file, line, problem })
        : problemIn(file, problem),
    );
  }
}
const MAX_FIELDS_TRIED_ALONE = 200;

export interface ParsedFields {
  /** Keyed by field name in lower case. */
  values: JsonObject;
  /** Fields that are not valid YAML, and that the skill doesn't need. */
  skipped: { name: string; line: number; cause: Message }[];
}

/** Reads a manifest or frontmatter with Unix line ends. Invalid YAML is refused only in a `needed` field. */
export function readFields(given: string, file: string, needed: string[]): ParsedFields {
  // Text copied from a chat keeps its code fence.
  const text = given.replace(/^```\w*(\n[^]*\n)```\s*$/, "$1");
  // JSON is YAML too, and the YAML parser keeps what JSON.parse drops: repeated keys, and the 0 in version 1.10.
  if (/\.json$/i.test(file)) {
    const json = toStandardJson(text, file);
    return { values: toFields(json, file, parseYaml(json)), skipped: [] };
  }
  const document = parseYaml(text, { merge: true });
  const asParsed = needsRepair(document, text) ? null : tryFields(text, file, document);
  if (asParsed && !(asParsed instanceof YamlRefusal)) return { values: asParsed, skipped: [] };

  const yaml = repairYaml(text);
  const repaired = tryFields(yaml, file);
  if (!(repaired instanceof YamlRefusal)) return { values: repaired, skipped: [] };
  if (repaired.problem.key === TOO_DEEP.key) throw repaired;
  return readFieldByField(yaml, file, needed);
}

function readFieldByField(yaml: string, file: string, needed: string[]): ParsedFields {
  const skipped: ParsedFields["skipped"] = [];
  const seen = new Set<string>();
  const holdsNeeded = new RegExp(`^\\s*(${needed.join("|")}):`, "im");
  let line = 1;
  const validFields = yaml.split(/^(?=[\w-]+:)/m).map((field, index) => {
    const [name = "", start] = [/^[\w-]+(?=:)/.exec(field)?.[0], line];
    line += field.split("\n").length - 1;
    if (!name || index > MAX_FIELDS_TRIED_ALONE || holdsNeeded.test(field)) return field;
    const result = seen.has(name) ? new YamlRefusal(duplicateField(name), "") : tryFields(field, "");
    seen.add(name);
    if (!(result instanceof YamlRefusal)) return field;
    skipped.push({ name, line: start, cause: result.problem });
    return field.replace(/[^\n]/g, "");
  });
  return { values: toFields(validFields.join(""), file), skipped };
}

function duplicateField(name: string): Message {
  return msg("yaml_duplicate_field", '"{name}" appears twice.', { name });
}

function tryFields(...args: Parameters<typeof toFields>): JsonObject | YamlRefusal {
  try {
    return toFields(...args);
  } catch (error) {
    if (error instanceof YamlRefusal) return error;
    throw error;
  }
}

const EXPECTED_SYMBOLS: Record<string, string> = {
  CommaExpected: ",",
  ColonExpected: ":",
  CloseBraceExpected: "}",
  CloseBracketExpected: "]",
  UnexpectedEndOfString: '"',
};

/** Checks the JSON, and removes its comments. */
function toStandardJson(text: string, file: string): string {
  const { error } = parseLenientJson(text, { allowEmptyContent: true });
  if (error === "too deep") throw invalidSkill(problemIn(file, TOO_DEEP));
  if (!error) return stripComments(text, " ").trim();
  const expected = EXPECTED_SYMBOLS[printParseErrorCode(error.error)];
  const found = text.slice(error.offset, error.offset + 20).split(/\r?\n/)[0]!;
  const place = { file, line: lineAt(text, error.offset) };
  throw invalidSkill(
    sentences(
      found
        ? msg("manifest_invalid_json", "{file} is not valid JSON at “{found}”, on line {line}.", {
            ...place,
            found,
          })
        : msg(
            "manifest_json_incomplete",
            "{file} is not valid JSON. It ends too early, on line {line}.",
            place,
          ),
      expected ? msg("json_symbol_expected", "Expected “{expected}”.", { expected }) : null,
    ),
  );
}

function toFields(source: string, file: string, document = parseYaml(source, { merge: true })): JsonObject {
  const refuse = (problem: Message) => new YamlRefusal(problem, file);
  const refuseAt = (offset: number, problem: Message) =>
    new YamlRefusal(problem, file, lineAt(source, offset));
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw refuse(TOO_DEEP);
  if (error)
    throw refuseAt(
      error.pos[0],
      error.message.startsWith("Implicit") ? NOT_A_FIELD : verbatim(`${error.message}.`),
    );
  visit(document, {
    Map(_, __, ancestors) {
      if (ancestors.length > 2 * LIMITS.nesting + 1) throw refuse(TOO_DEEP);
    },
  });

  for (const { key } of isMap(document.contents) ? document.contents.items : [])
    if (isScalar(key) && typeof key.value === "string") key.value = key.value.toLowerCase();
  const repeated = findRepeatedKey(document, { lenient: true });
  if (repeated) throw refuseAt(repeated.range?.[0] ?? 0, duplicateField(String(repeated.value)));
  keepAsWritten(document, source);

  const [cause, fields] = attempt(() => toExactValue(document) ?? {});
  if (cause) throw refuse(reasonOf(cause));
  if (nestsTooDeep(fields)) throw refuse(TOO_DEEP);
  if (!isObject(fields))
    throw refuse(msg("yaml_not_named_fields", 'Must contain named fields, such as "name: my-skill".'));
  // Some tools wrap a manifest in one field.
  const [only, other] = Object.keys(fields);
  return only === "skill" && !other && isObject(fields.skill) ? fields.skill : fields;
}
