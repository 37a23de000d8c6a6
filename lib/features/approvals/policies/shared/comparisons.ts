// The comparisons that the policy form offers.

import { type Message, msg, phrase } from "@/lib/platform/messages/message";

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
  /** The choice between the field and the value in the form. */
  label: Message;
  /** JMESPath, where FIELD stands for the parameter and VALUE for the value. */
  pattern: string;
  /** The comparison as a clause of a sentence, with the values `field` and `value`. */
  clause: Message;
}

const define =
  (subject: ConditionSubject, valueType: ConditionValueType) =>
  (label: Message, pattern: string, clause: Message): Comparison => ({
    subject,
    valueType,
    label,
    pattern,
    clause,
  });

const number = define("number", "number");
const text = define("text", "text");
const boolean = define("boolean", "boolean");
const parameter = define("parameter", "none");
const requester = define("requester", "text");
const run = define("run", "none");
const effectCount = define("effectCount", "number");
const effects = define("effects", "text");

const noTarget = (test: string) => `length(effects[].targets[] | [?${test}]) == \`0\``;
const noEffect = (test: string) => `length(effects[?${test}]) == \`0\``;

const AT_MOST = msg("comparison_at_most", "is at most");
const MORE_THAN = msg("comparison_more_than", "is more than");
const EQUALS = msg("comparison_equals", "is");
const IS = msg("comparison_is", "is");
const IS_NOT = msg("comparison_is_not", "is not");

export const COMPARISONS = {
  atMost: number(AT_MOST, "FIELD <= VALUE", phrase("{field} is at most {value}")),
  under: number(
    msg("comparison_less_than", "is less than"),
    "FIELD < VALUE",
    phrase("{field} is less than {value}"),
  ),
  atLeast: number(
    msg("comparison_at_least", "is at least"),
    "FIELD >= VALUE",
    phrase("{field} is at least {value}"),
  ),
  above: number(MORE_THAN, "FIELD > VALUE", phrase("{field} is more than {value}")),
  equals: number(EQUALS, "FIELD == VALUE", phrase("{field} is {value}")),
  differs: number(msg("comparison_differs", "is not"), "FIELD != VALUE", phrase("{field} is not {value}")),

  is: text(IS, "FIELD == VALUE", phrase("{field} is “{value}”")),
  isNot: text(IS_NOT, "FIELD != VALUE", phrase("{field} is not “{value}”")),
  contains: text(
    msg("comparison_contains", "contains"),
    "contains(FIELD, VALUE)",
    phrase("{field} contains “{value}”"),
  ),
  lacks: text(
    msg("comparison_lacks", "doesn't contain"),
    "!contains(FIELD, VALUE)",
    phrase("{field} doesn't contain “{value}”"),
  ),
  startsWith: text(
    msg("comparison_starts_with", "starts with"),
    "starts_with(FIELD, VALUE)",
    phrase("{field} starts with “{value}”"),
  ),
  endsWith: text(
    msg("comparison_ends_with", "ends with"),
    "ends_with(FIELD, VALUE)",
    phrase("{field} ends with “{value}”"),
  ),

  flagIs: boolean(
    msg("comparison_flag_is", "is"),
    "FIELD == VALUE",
    phrase("{value, select, true {{field} is yes} other {{field} is no}}"),
  ),

  given: parameter(msg("comparison_given", "is provided"), "FIELD != `null`", phrase("{field} is provided")),
  notGiven: parameter(
    msg("comparison_not_given", "is not provided"),
    "FIELD == `null`",
    phrase("{field} is not provided"),
  ),

  inGroup: requester(
    msg("comparison_in_group", "is in the group"),
    "contains(requester.groups, VALUE)",
    phrase("the requester is in the group {value}"),
  ),
  notInGroup: requester(
    msg("comparison_not_in_group", "is not in the group"),
    "!contains(requester.groups, VALUE)",
    phrase("the requester is not in the group {value}"),
  ),
  requesterIs: requester(IS, "requester.email == VALUE", phrase("the requester is {value}")),
  requesterIsNot: requester(IS_NOT, "requester.email != VALUE", phrase("the requester is not {value}")),

  isSnippet: run(
    msg("comparison_is_snippet", "is a snippet"),
    "run.isSnippet == `true`",
    phrase("the run is a snippet"),
  ),
  isNotSnippet: run(
    msg("comparison_is_not_snippet", "is not a snippet"),
    "run.isSnippet == `false`",
    phrase("the run is not a snippet"),
  ),

  countAtMost: effectCount(
    AT_MOST,
    "sum(effects[].times) <= VALUE",
    phrase("the number of effects is at most {value}"),
  ),
  countAbove: effectCount(
    MORE_THAN,
    "sum(effects[].times) > VALUE",
    phrase("the number of effects is more than {value}"),
  ),
  countIs: effectCount(EQUALS, "sum(effects[].times) == VALUE", phrase("the number of effects is {value}")),

  allGoTo: effects(
    msg("comparison_goes_to", "goes to"),
    noTarget("@ != VALUE"),
    phrase("every effect goes to “{value}”"),
  ),
  allGoToSuffix: effects(
    msg("comparison_goes_to_suffix", "goes to an address ending in"),
    noTarget("!ends_with(@, VALUE)"),
    phrase("every effect goes to an address ending in “{value}”"),
  ),
  allUse: effects(
    msg("comparison_uses_capability", "uses the capability"),
    noEffect("capability != VALUE"),
    phrase("every effect uses the capability {value}"),
  ),
  allUseMethod: effects(
    msg("comparison_uses_method", "is a request with the method"),
    noEffect("method != VALUE"),
    phrase("every effect is a request with the method {value}"),
  ),
  allGoToPath: effects(
    msg("comparison_goes_to_path", "is a request to the path"),
    noEffect("path != VALUE"),
    phrase("every effect is a request to the path “{value}”"),
  ),
} satisfies Record<string, Comparison>;

export type ComparisonName = keyof typeof COMPARISONS;

export const COMPARISON_NAMES = Object.keys(COMPARISONS) as ComparisonName[];
