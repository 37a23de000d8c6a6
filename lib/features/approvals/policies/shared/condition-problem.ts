// Finds what keeps a condition from ever working, whichever skill it is for.

import { isSingleTemplate, templatePaths, templateProblem } from "@/lib/engine/templates/template";
import { listOf, type Message, msg } from "@/lib/platform/messages/message";
import { nearestName } from "@/lib/platform/text/nearest-name";

import { asTemplate, EFFECT_TYPES, REQUESTER_TYPES, RUN_TYPES } from "./condition";
import { ITEM, type LiteralComparison, usesOf } from "./condition-uses";

const TYPE_NAMES: Record<string, Message> = {
  string: msg("rule_type_string", "text"),
  number: msg("rule_type_number", "a number"),
  boolean: msg("rule_type_boolean", "true or false"),
  array: msg("rule_type_array", "a list"),
  object: msg("rule_type_object", "an object"),
  null: msg("rule_type_null", "null"),
};

export function conditionProblem(when: string): Message | null {
  const template = asTemplate(when);
  if (!isSingleTemplate(template))
    return msg("rule_not_one_condition", "Must be one condition, such as input.amount <= 100.");
  const problem = operatorProblem(template) ?? templateProblem(template);
  if (problem) return problem;
  for (const [root = ""] of templatePaths(template)) {
    if (/^(true|false|null)$/.test(root))
      return msg(
        "rule_literal_without_backticks",
        "{word} is read as a field name here. Put it in backticks: `{word}`.",
        { word: root },
      );
    if (!["input", "requester", "run", "effects"].includes(root))
      return msg(
        "rule_unknown_root",
        "{name} is not available. A condition can only use input, requester, run and effects. Write input.{name} for a parameter, and put text in single quotes.",
        { name: root },
      );
  }
  const { paths, comparisons } = usesOf(when);
  return [...paths.map(fieldProblem), ...comparisons.map(comparisonProblem)].find(Boolean) ?? null;
}

function operatorProblem(template: string): Message | null {
  const unquoted = template.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1/g, "''");
  const word = /[\p{L}\p{N}_')\]]\s*(?<![\p{L}\p{N}_])(and|or)(?![\p{L}\p{N}_])/iu.exec(unquoted)?.[1];
  if (word)
    return msg("rule_word_operator", "“{word}” is not an operator. Write && for “and”, and || for “or”.", {
      word,
    });
  // Only a variable of `let` is set with a single =.
  return /(?<![=!<>]|\$\w+\s*)=(?![=<>])/.test(unquoted)
    ? msg("rule_single_equals", "Use == to compare two values, not a single =.")
    : null;
}

function fieldProblem([root, second, third]: string[]): Message | null {
  const unknown = (name: string, types: object) => {
    const names = Object.keys(types);
    return !names.includes(name) && { nearest: nearestName(name, names)!, all: listOf(names) };
  };
  const ofRequester = root === "requester" && second && unknown(second, REQUESTER_TYPES);
  if (ofRequester)
    return msg(
      "rule_unknown_requester_field",
      "requester.{name} doesn't exist. Did you mean {nearest}? Available fields: {fields}.",
      { name: second, nearest: ofRequester.nearest, fields: ofRequester.all },
    );
  const ofRun = root === "run" && second && unknown(second, RUN_TYPES);
  if (ofRun)
    return msg("rule_unknown_run_field", "run.{name} doesn't exist. Available fields: {fields}.", {
      name: second,
      fields: ofRun.all,
    });
  if (root !== "effects" || !second) return null;
  if (second !== ITEM)
    return msg(
      "rule_effects_is_list",
      "effects is a list, so effects.{name} doesn't exist. Write effects[].{name} to get that field of each effect.",
      { name: second },
    );
  const ofEffect = third && unknown(third, EFFECT_TYPES);
  return ofEffect
    ? msg(
        "rule_unknown_effect_field",
        "Effects have no field {name}. Did you mean {nearest}? Available fields: {fields}.",
        { name: third, nearest: ofEffect.nearest, fields: ofEffect.all },
      )
    : null;
}

function comparisonProblem(comparison: LiteralComparison): Message | null {
  const { path, kind, value, type } = comparison;
  if (kind === "order" && type !== "number")
    return path
      ? msg(
          "rule_order_needs_number",
          "{name} is compared with {type}, but <, <=, > and >= only compare numbers. Write a number without quotes, such as 100.",
          { name: nameOf(path), type: TYPE_NAMES[type]! },
        )
      : msg(
          "rule_order_of_value_needs_number",
          "A value is compared with {type}, but <, <=, > and >= only compare numbers. Write a number without quotes, such as 100.",
          { type: TYPE_NAMES[type]! },
        );
  const [root, second = "", third = ""] = path ?? [];
  if (root === "requester" && path!.length === 2) return typeProblem(comparison, [REQUESTER_TYPES[second]]);
  if (root === "run" && path!.length === 2) return typeProblem(comparison, [RUN_TYPES[second]]);
  if (root !== "effects" || path!.length !== 3) return null;
  if (third === "method" && typeof value === "string" && value !== value.toUpperCase())
    return msg(
      "rule_method_not_upper_case",
      "Methods are in upper case. Write {expected} instead of {given}.",
      { expected: `'${value.toUpperCase()}'`, given: `'${value}'` },
    );
  return typeProblem(comparison, [EFFECT_TYPES[third]]);
}

/** `types` are those that the value can have. Undefined stands for any type. */
export function typeProblem(
  { path, kind, type }: LiteralComparison,
  types: (string | undefined)[],
): Message | null {
  if (kind === "contains" || type === "null" || types.some((each) => !each || each === type)) return null;
  const [name, actual, given] = [nameOf(path!), TYPE_NAMES[types[0]!] ?? types[0]!, TYPE_NAMES[type]!];
  return types[0] === "array"
    ? msg(
        "rule_list_compared",
        "{name} is a list, but is compared with {given}. Use contains() to look for an item in a list.",
        { name, given },
      )
    : msg(
        "rule_type_mismatch",
        "{name} is {actual}, but is compared with {given}. Only text goes in single quotes.",
        { name, actual, given },
      );
}

const nameOf = (path: string[]) => path.join(".").replaceAll(".[", "[");
