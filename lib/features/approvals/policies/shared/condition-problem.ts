// Finds what keeps a condition from ever working, whichever skill it is for.

import { isSingleTemplate, templatePaths, templateProblem } from "@/lib/engine/templates/template";
import { asMessage } from "@/lib/platform/errors/errors";
import { inEnglish } from "@/lib/platform/messages/translator";
import { nearestName } from "@/lib/platform/text/nearest-name";

import { asTemplate, EFFECT_TYPES, REQUESTER_TYPES, RUN_TYPES } from "./condition";
import { ITEM, type LiteralComparison, usesOf } from "./condition-uses";

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  null: "null",
};

export function conditionProblem(when: string): string | null {
  const template = asTemplate(when);
  if (!isSingleTemplate(template)) return "must be one condition, such as input.amount <= 100";
  const problem = operatorProblem(template) ?? templateProblem(template);
  if (problem) return inEnglish(asMessage(problem));
  for (const [root = ""] of templatePaths(template)) {
    if (/^(true|false|null)$/.test(root)) return `reads ${root} as a name. Put it in backticks: \`${root}\``;
    if (!["input", "requester", "run", "effects"].includes(root))
      return `reads ${root}, but a condition can only read input, requester, run and effects. Write input.${root} for a parameter, and put text in single quotes`;
  }
  const { paths, comparisons } = usesOf(when);
  return [...paths.map(fieldProblem), ...comparisons.map(comparisonProblem)].find(Boolean) ?? null;
}

function operatorProblem(template: string): string | null {
  const unquoted = template.replace(/(["'`])(?:\\.|(?!\1)[^\\])*\1/g, "''");
  const word = /[\p{L}\p{N}_')\]]\s*(?<![\p{L}\p{N}_])(and|or)(?![\p{L}\p{N}_])/iu.exec(unquoted)?.[1];
  if (word) return `uses the word ${word}. Write && for “and”, and || for “or”`;
  // Only a variable of `let` is set with a single =.
  return /(?<![=!<>]|\$\w+\s*)=(?![=<>])/.test(unquoted)
    ? "has a single =. Write == to compare two values"
    : null;
}

function fieldProblem([root, second, third]: string[]): string | null {
  const unknown = (name: string, types: object) => {
    const names = Object.keys(types);
    return !names.includes(name) && { nearest: nearestName(name, names), all: names.join(", ") };
  };
  const ofRequester = root === "requester" && second && unknown(second, REQUESTER_TYPES);
  if (ofRequester)
    return `reads requester.${second}, which doesn't exist. The nearest field is ${ofRequester.nearest}. A requester has these: ${ofRequester.all}`;
  const ofRun = root === "run" && second && unknown(second, RUN_TYPES);
  if (ofRun) return `reads run.${second}, which doesn't exist. A run has these: ${ofRun.all}`;
  if (root !== "effects" || !second) return null;
  if (second !== ITEM)
    return `reads effects.${second}, but effects is a list. Write effects[].${second} for that field of each effect`;
  const ofEffect = third && unknown(third, EFFECT_TYPES);
  return ofEffect
    ? `reads an effect's ${third}, which doesn't exist. The nearest field is ${ofEffect.nearest}. An effect has these: ${ofEffect.all}`
    : null;
}

function comparisonProblem(comparison: LiteralComparison): string | null {
  const { path, kind, value, type } = comparison;
  if (kind === "order" && type !== "number")
    return `compares ${path ? nameOf(path) : "a value"} with ${TYPE_NAMES[type]}, but <, <=, > and >= only compare numbers. Write a number without quotes, such as 100`;
  const [root, second = "", third = ""] = path ?? [];
  if (root === "requester" && path!.length === 2) return typeProblem(comparison, [REQUESTER_TYPES[second]]);
  if (root === "run" && path!.length === 2) return typeProblem(comparison, [RUN_TYPES[second]]);
  if (root !== "effects" || path!.length !== 3) return null;
  if (third === "method" && typeof value === "string" && value !== value.toUpperCase())
    return `compares a method with '${value}', but methods are in upper case. Write '${value.toUpperCase()}'`;
  return typeProblem(comparison, [EFFECT_TYPES[third]]);
}

/** `types` are those that the value can have. Undefined stands for any type. */
export function typeProblem(
  { path, kind, type }: LiteralComparison,
  types: (string | undefined)[],
): string | null {
  if (kind === "contains" || type === "null" || types.some((each) => !each || each === type)) return null;
  const problem = `compares ${nameOf(path!)}, which is ${TYPE_NAMES[types[0]!]}, with ${TYPE_NAMES[type]}`;
  return types[0] === "array"
    ? `${problem}. Use contains() to look for an item of a list`
    : `${problem}. Only text goes in single quotes`;
}

const nameOf = (path: string[]) => path.join(".").replaceAll(".[", "[");
