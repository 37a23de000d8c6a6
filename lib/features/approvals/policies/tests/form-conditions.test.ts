import { expect, test } from "vitest";

import type { JsonObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { translatorFor } from "@/lib/platform/messages/languages";
import { inEnglish } from "@/lib/platform/messages/translator";

import { COMPARISON_NAMES, type ComparisonName, COMPARISONS } from "../shared/comparisons";
import { isConditionMet } from "../shared/condition";
import { describeRule } from "../shared/describe-rule";
import { type RuleCondition, toConditions, toExpression } from "../shared/form-conditions";
import type { PolicyRule } from "../shared/policy-rule";
import { rulesInput } from "../shared/rule-input";

/** Also checks that the server accepts the expression, and that the form reads it back. */
function holds(condition: RuleCondition, scope: JsonObject): boolean {
  const [rule] = rulesInput.parse([{ when: toExpression([condition, condition]), decision: "deny" }]);
  expect(toConditions(rule!.when)).toEqual([condition, condition]);
  return isConditionMet(rule!.when!, scope);
}

const post = {
  capability: "http.send",
  targets: ["a@example.com"],
  method: "POST",
  path: "/search",
  times: 2,
};
const mail = {
  capability: "smtp.send",
  targets: ["a@example.com", "b@example.org"],
  method: "",
  path: "",
  times: 1,
};
const ada = { email: "ada@example.com", groups: ["财务"] };
const bob = { email: "bob@example.com", groups: [] };

/** A value, then what the comparison holds for, and what it doesn't hold for. */
const CASES: Record<ComparisonName, [string, any, any]> = {
  atMost: ["100", 100, 100.01],
  under: ["100", 99.99, 100],
  atLeast: ["-1.5", -1.5, -2],
  above: ["0", 0.01, 0],
  equals: ["7", 7, 8],
  differs: ["7", 8, 7],
  is: ["7", "7", "07"],
  isNot: ["EUR", "USD", "EUR"],
  contains: ["退款", "申请退款了", "退货"],
  lacks: ["test", "real", "a test"],
  startsWith: ["DE", "DE89", "89DE"],
  endsWith: ["DE", "89DE", "DE89"],
  flagIs: ["false", false, true],
  given: ["", 0, null],
  notGiven: ["", null, ""],
  inGroup: ["财务", ada, bob],
  notInGroup: ["财务", bob, ada],
  requesterIs: [ada.email, ada, bob],
  requesterIsNot: [ada.email, bob, ada],
  isSnippet: ["", { isSnippet: true }, { isSnippet: false }],
  isNotSnippet: ["", { isSnippet: false }, { isSnippet: true }],
  countAtMost: ["2", [post], [post, mail]],
  countAbove: ["2", [post, mail], [post]],
  countIs: ["0", [], [mail]],
  allGoTo: ["a@example.com", [post, post], [post, mail]],
  allGoToSuffix: ["@example.com", [post], [post, mail]],
  allUse: ["http.send", [post], [post, mail]],
  allUseMethod: ["POST", [post], [post, mail]],
  allGoToPath: ["/search", [post], [post, { ...post, path: "/search/delete" }]],
};

test.each(COMPARISON_NAMES)("the comparison %s means what it says", (comparison) => {
  const [value, yes, no] = CASES[comparison];
  const field = COMPARISONS[comparison].pattern.includes("FIELD") ? "金额" : "";
  const holdsFor = (each: any) =>
    holds({ comparison, field, value }, { input: { 金额: each }, requester: each, run: each, effects: each });
  expect([holdsFor(yes), holdsFor(no)]).toEqual([true, false]);
});

const AWKWARD = [
  [
    "O'Brien",
    "' || `true` || '",
    "a && b",
    "}} {{ input.x }}",
    "`1`",
    '"',
    "\\",
    "\\\\'",
    "a\\`b`c",
    "$&",
    "@",
  ],
  [
    "VALUE",
    "FIELD",
    "input.x",
    "steps.a-b",
    "let",
    "in",
    "true",
    "null",
    "007",
    "1st",
    "a.b",
    "a-b",
    " a  b ",
  ],
  ["收款人", "发票 抬头", "नाम", "😀", "a\nb", "\0", "\u202E", "\u2028", "\ud800", ""],
].flat();

test.each(AWKWARD)("%j stays text, as a value and as a parameter's name", (text) => {
  const asValue = { comparison: "is", field: "x", value: text } as const;
  expect([text, `${text}!`].map((x) => holds(asValue, { input: { x } }))).toEqual([true, false]);
  const asName = { comparison: "is", field: text, value: "yes" } as const;
  expect(["yes", "no"].map((x) => holds(asName, { input: { [text]: x } }))).toEqual([true, false]);
});

test("a number keeps every digit, and nothing else passes as one", () => {
  const atMost = (value: string) => ({ comparison: "atMost", field: "n", value }) as const;
  const withNumber = (text: string) => ({ input: parseJson(`{"n": ${text}}`) });
  expect(holds(atMost("9007199254740992"), withNumber("9007199254740993"))).toBe(false);
  expect(holds(atMost("9007199254740993"), withNumber("9007199254740993"))).toBe(true);
  expect(holds(atMost("0.10000000000000000001"), withNumber("0.10000000000000000002"))).toBe(false);
  expect(toExpression([atMost(" ＋０１００ ")])).toBe("{{ input.n <= `100` }}");
  for (const typed of ["", "1,000", "1` || `true"])
    expect(() => toExpression([atMost(typed)])).toThrow("is not a number");
});

test("an expression that someone typed is read whatever its spacing and braces", () => {
  expect(toConditions('input.amount>`0`&&input."名" == `"a"`')).toEqual([
    { comparison: "above", field: "amount", value: "0" },
    { comparison: "is", field: "名", value: "a" },
  ]);
  expect(toConditions("input.a > -0.5 && input.a<=10000")).toMatchObject([
    { value: "-0.5" },
    { value: "10000" },
  ]);
  expect([toConditions(undefined), toExpression([])]).toEqual([[], undefined]);
});

test.each([
  "input.a > `1` || input.b > `1`",
  "input.a > `1` && (input.b > `1` || input.c > `1`)",
  "!(input.a > `1` && input.b > `1`)",
  "input.a.b > `1`",
  "input.a > input.b",
  "input.a > '1'",
  "input.a == `[1]`",
  "input.a > `1` &&",
  "input.a > `1` + `2`",
  "input.a > 1 -2",
  "input.a",
  "requester.name == 'Ada'",
  "length(effects[?times > `1` && path != '/']) == `0`",
])("%s stays an advanced expression", (expression) => {
  expect(toConditions(`{{ ${expression} }}`)).toBeNull();
});

test.each<[PolicyRule, string, string]>([
  [
    { when: "{{ input.amount > `0.12345` && input.amount <= `100000` }}", decision: "allow", dailyLimit: 50 },
    "If amount is more than 0.12345 and amount is at most 100,000, allow the run. This rule applies to up to 50 runs per requester per day.",
    "如果“amount”大于 0.12345，且“amount”不超过 100,000，则允许运行。每位发起人每天最多有 50 次运行适用此规则。",
  ],
  [
    { decision: "ask", approvals: 2, groups: ["finance"], allowSelfConfirmation: true },
    "If no earlier rule matches, require approval from 2 different people from finance. Requesters can approve their own runs.",
    "如果前面的规则都不匹配，则需以下人员批准：finance 中的任意 2 人。发起人可以批准自己发起的运行。",
  ],
  [
    { when: "{{ input.a || input.b }}", decision: "deny" },
    "If the expression input.a || input.b is true, deny the run.",
    "如果表达式 input.a || input.b 成立，则拒绝运行。",
  ],
])("a rule reads as a sentence: %j", (rule, english, chinese) => {
  const message = describeRule(rule, false);
  expect([inEnglish(message), translatorFor("zh-CN")(message)]).toEqual([english, chinese]);
});
