// The comparisons that the policy form offers.

export type ConditionSubject =
  | "number"
  | "text"
  | "boolean"
  | "parameter"
  | "requester"
  | "run"
  | "effectCount"
  | "effects";
export type ConditionValueType = "number" | "text" | "boolean" | "none";

export interface Comparison {
  /** What is compared. "parameter" is for a parameter of any type. */
  subject: ConditionSubject;
  valueType: ConditionValueType;
  label: string;
  /** JMESPath, where FIELD stands for the parameter and VALUE for the value. */
  pattern: string;
  /** The comparison in words. */
  describe: (value: string, field: string) => string;
}

const define =
  (subject: ConditionSubject, valueType: ConditionValueType) =>
  (label: string, pattern: string, describe: Comparison["describe"]): Comparison => ({
    subject,
    valueType,
    label,
    pattern,
    describe,
  });

const number = define("number", "number");
const text = define("text", "text");
const boolean = define("boolean", "boolean");
const parameter = define("parameter", "none");
const requester = define("requester", "text");
const run = define("run", "none");
const effectCount = define("effectCount", "number");
const effects = define("effects", "text");

/** Adds thousands separators without reading the number, which could round it. */
const grouped = (value: string) => value.replace(/(?<=^-?\d+)(?=(\d{3})+(\.|$))/g, ",");

const noTarget = (test: string) => `length(effects[].targets[] | [?${test}]) == \`0\``;
const noEffect = (test: string) => `length(effects[?${test}]) == \`0\``;

export const COMPARISONS = {
  atMost: number("is at most", "FIELD <= VALUE", (value, field) => `${field} is at most ${grouped(value)}`),
  under: number("is under", "FIELD < VALUE", (value, field) => `${field} is under ${grouped(value)}`),
  atLeast: number(
    "is at least",
    "FIELD >= VALUE",
    (value, field) => `${field} is at least ${grouped(value)}`,
  ),
  above: number("is above", "FIELD > VALUE", (value, field) => `${field} is above ${grouped(value)}`),
  equals: number("is", "FIELD == VALUE", (value, field) => `${field} is ${value}`),
  differs: number("is not", "FIELD != VALUE", (value, field) => `${field} is not ${value}`),

  is: text("is", "FIELD == VALUE", (value, field) => `${field} is “${value}”`),
  isNot: text("is not", "FIELD != VALUE", (value, field) => `${field} is not “${value}”`),
  contains: text("contains", "contains(FIELD, VALUE)", (value, field) => `${field} contains “${value}”`),
  lacks: text(
    "doesn't contain",
    "!contains(FIELD, VALUE)",
    (value, field) => `${field} doesn't contain “${value}”`,
  ),
  startsWith: text(
    "starts with",
    "starts_with(FIELD, VALUE)",
    (value, field) => `${field} starts with “${value}”`,
  ),
  endsWith: text("ends with", "ends_with(FIELD, VALUE)", (value, field) => `${field} ends with “${value}”`),

  flagIs: boolean("is", "FIELD == VALUE", (value, field) =>
    value === "true" ? `${field} is yes` : `${field} is no`,
  ),

  given: parameter("is given", "FIELD != `null`", (_, field) => `${field} is given`),
  notGiven: parameter("is not given", "FIELD == `null`", (_, field) => `${field} is not given`),

  inGroup: requester(
    "is in the group",
    "contains(requester.groups, VALUE)",
    (value) => `the requester is in the group ${value}`,
  ),
  notInGroup: requester(
    "is not in the group",
    "!contains(requester.groups, VALUE)",
    (value) => `the requester is not in the group ${value}`,
  ),
  requesterIs: requester("is", "requester.email == VALUE", (value) => `the requester is ${value}`),
  requesterIsNot: requester("is not", "requester.email != VALUE", (value) => `the requester is not ${value}`),

  isSnippet: run("is a snippet", "run.isSnippet == `true`", () => "the run is a snippet"),
  isNotSnippet: run("is not a snippet", "run.isSnippet == `false`", () => "the run is not a snippet"),

  countAtMost: effectCount(
    "is at most",
    "sum(effects[].times) <= VALUE",
    (value) => `the number of effects is at most ${value}`,
  ),
  countAbove: effectCount(
    "is above",
    "sum(effects[].times) > VALUE",
    (value) => `the number of effects is above ${value}`,
  ),
  countIs: effectCount("is", "sum(effects[].times) == VALUE", (value) => `the number of effects is ${value}`),

  allGoTo: effects("goes to", noTarget("@ != VALUE"), (value) => `every effect goes to “${value}”`),
  allGoToSuffix: effects(
    "goes to an address ending in",
    noTarget("!ends_with(@, VALUE)"),
    (value) => `every effect goes to an address ending in “${value}”`,
  ),
  allUse: effects(
    "uses the capability",
    noEffect("capability != VALUE"),
    (value) => `every effect uses the capability ${value}`,
  ),
  allUseMethod: effects(
    "is a request with the method",
    noEffect("method != VALUE"),
    (value) => `every effect is a request with the method ${value}`,
  ),
  allGoToPath: effects(
    "is a request to the path",
    noEffect("path != VALUE"),
    (value) => `every effect is a request to the path “${value}”`,
  ),
} satisfies Record<string, Comparison>;

export type ComparisonName = keyof typeof COMPARISONS;

export const COMPARISON_NAMES = Object.keys(COMPARISONS) as ComparisonName[];
