import { describe, expect, test } from "vitest";

import type { Effect } from "@/lib/engine/capabilities/effect";
import type { JsonObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { toPerson } from "@/lib/platform/kernel/people";
import { inEnglish } from "@/lib/platform/messages/translator";

import { evaluatePolicy, type PolicyFacts } from "../shared/evaluate-policy";
import { mayGate } from "../shared/gating";
import type { PolicyRule } from "../shared/policy-rule";
import { placeRules } from "../shared/skill-rules";

const requester = toPerson(
  {
    id: "usr_1",
    email: "ann@example.com",
    name: "Ann",
    memberOf: ["support"],
    roles: [{ role: "operator", namespace: null }],
  },
  [{ name: "default", visibility: "open" }],
);
const place = (rules: PolicyRule[]) => placeRules("skill", "default/refund", { id: "pol_1", rules });
const evaluate = (rules: PolicyRule[], facts: Partial<PolicyFacts> = {}) =>
  evaluatePolicy(place(rules), {
    namespace: "default",
    requester,
    isHighRisk: true,
    input: {},
    effects: [],
    ...facts,
  });
/** `allow` if the condition is true, `ask` if it is false, and `deny` if it can't be worked out. */
const verdictOf = (when: string, input: string, effects: Effect[] = []) =>
  evaluate([{ when, decision: "allow" }], { input: parseJson(input) as JsonObject, effects });

const post = (path: string, ...amounts: string[]): Effect => ({
  capability: "http.request",
  targets: ["api.example.com"],
  action: `POST ${path}`,
  detail: null,
  times: 1,
  fields: [
    { part: "request", name: "method", value: "POST" },
    { part: "request", name: "path", value: path },
    ...amounts.map((value) => ({ part: "body", name: "amount", value, isLiteral: true }) as const),
  ],
});
const mail: Effect = {
  capability: "mail.send",
  targets: ["a@example.com"],
  action: null,
  detail: null,
  times: 1,
};

describe("a condition", () => {
  test.each([
    ["{{ input.amount <= `100` }}", '{"amount": 100}', "allow"],
    ["input.amount <= `100`", '{"amount": 100.01}', "ask"],
    ["input.amount <= `100`", '{"amount": 100.00000000000000000001}', "ask"],
    ["input.account == `9007199254740993`", '{"account": 9007199254740993}', "allow"],
    ["input.account == `9007199254740993`", '{"account": 9007199254740992}', "ask"],
    ["input.amount != `null` && input.amount > `5`", "{}", "ask"],
    ["not_null(input.amount, `0`) < `5`", "{}", "allow"],
    ["input.amount <= 10000", '{"amount": 10000}', "allow"],
    ["{{ input.amount<=100.5 }}", '{"amount": 100.50000000000000000001}', "ask"],
    ["input.account == 9007199254740993", '{"account": 9007199254740992}', "ask"],
    ["input.n > -0.5 && -1 < input.n && input.n -1 == -1 && input.n - -1 == 1", '{"n": 0}', "allow"],
    ["input.a1[0] == 7 && input.a1[-1] == 9 && sum(input.a1[0:2]) == 15", '{"a1": [7, 8, 9]}', "allow"],
    ["contains([1, 2], input.n) && input.code == 'a 12'", '{"n": 2, "code": "a 12"}', "allow"],
    ["!input.urgent", '{"urgent": false}', "allow"],
    ["input.金额 < `5`", '{"金额": 1}', "allow"],
    ["sum(input.lines[].amount) < `0.4`", '{"lines": [{"amount": 0.1}, {"amount": 0.2}]}', "allow"],
    ["!input.lines[?amount > `5`]", '{"lines": [{"amount": 1}]}', "allow"],
    ["contains(requester.groups, 'support') && contains(requester.roles, 'operator')", "{}", "allow"],
    ["requester.isServiceAccount || requester.viaToken || requester.email != 'ann@example.com'", "{}", "ask"],
  ])("%s on %s gives %s", (when, input, outcome) => {
    expect(verdictOf(when, input).outcome).toBe(outcome);
  });

  test.each([
    ["input.amount <= `100`", "{}", "input.amount is missing."],
    ["input.amount <= `100`", '{"amount": "5"}', "input.amount is not a number."],
    ["!(input.amount > `100`)", '{"amount": null}', "input.amount is missing."],
    ["input.amount > `100` || `true`", '{"amount": [1]}', "input.amount is not a number."],
    ["`true` && !(input.amount > `100` && `true`)", "{}", "input.amount is missing."],
    ["(input.amount > `100`) != `true`", "{}", "input.amount is missing."],
    ["input.country != 'XX'", "{}", "input.country is missing."],
    [
      "'123' != input.account",
      '{"account": 123}',
      "input.account is compared with a value of a different type.",
    ],
    [
      "!contains(['123'], input.account)",
      '{"account": 123}',
      "input.account is compared with a value of a different type.",
    ],
    ["!input.urgent", "{}", "input.urgent is missing."],
    ["input.checked", '{"checked": "false"}', "input.checked is not true or false."],
    ["input.constructor", "{}", "input.constructor is missing."],
    ["sum(input.lines[].amount) < `5`", '{"lines": [{"amount": 1}, {}]}', "input.lines[].amount is missing."],
    ["!input.lines[?amount > `5`]", '{"lines": [{"amount": "900"}]}', "amount is not a number."],
    ["!input.lines[?amount > `5`]", '{"lines": "none"}', "input.lines is missing."],
    ["input.lines[0].amount > 5", '{"lines": []}', "input.lines[0].amount is missing."],
    ["length(input.amount) < `5`", '{"amount": 31337}', "can't be applied to input.amount"],
  ])("%s on %s denies, and says why", (when, input, why) => {
    const { outcome, reason } = verdictOf(when, input);
    expect([outcome, inEnglish(reason!)]).toEqual(["deny", expect.stringContaining(why)]);
    expect(JSON.stringify(reason)).not.toContain("31337");
  });

  test("reads effects of every kind", () => {
    const onlySearches = "!effects[?method != 'POST' || path != '/search']";
    const outcomes = [[post("/search")], [post("/search"), post("/pay")], [mail]].map(
      (effects) => verdictOf(onlySearches, "{}", effects).outcome,
    );
    expect(outcomes).toEqual(["allow", "ask", "ask"]);
    const small = (...effects: Effect[]) =>
      verdictOf("sum(effects[].body.amount) < `100`", "{}", effects).outcome;
    expect(small(post("/pay", "60"))).toBe("allow");
    expect(small(post("/pay", "60"), post("/pay", "60"))).toBe("ask");
    expect([small(post("/pay")), small(post("/pay", "1", "900"))]).toEqual(["deny", "deny"]);
  });

  test.each(["!effects", "input.lines[?$.effects]", "length(@.effects) > `0`"])(
    "%s waits for the effects",
    (when) => {
      const verdict = evaluate([{ when, decision: "deny" }], { effects: undefined });
      expect(verdict).toMatchObject({ outcome: "depends", dependsOn: "effects" });
    },
  );
});

describe("a run that is allowed, but needs a person", () => {
  const allow: PolicyRule = { decision: "allow" };
  const asks = (group: string, when: string): PolicyRule => ({ decision: "ask", groups: [group], when });
  test.each<[string, PolicyRule[], string[]]>([
    ["the next rule that would ask", [allow, asks("a", "`false`"), asks("b", "`true`")], ["b"]],
    ["a later rule, though it doesn't match", [asks("a", "`false`"), allow, asks("b", "`false`")], ["b"]],
    ["the nearest earlier rule", [asks("a", "`false`"), asks("b", "`false`"), allow], ["b"]],
    ["any approver, and is not denied", [allow, { decision: "deny" }], []],
  ])("goes to %s", (_, rules, groups) => {
    expect(evaluate(rules, { escalation: "changed_effect" })).toMatchObject({
      outcome: "ask",
      rule: { groups, approvals: 1, escalation: "changed_effect" },
    });
  });
});

test("only rules that could hold back a skill with no effects guard its dry runs", () => {
  const onEffects: PolicyRule = { when: "effects[?method == 'DELETE']", decision: "deny" };
  const gates = (...rules: PolicyRule[]) => mayGate(place(rules));
  expect([gates(), gates(onEffects), gates({ decision: "allow" }, { decision: "deny" })]).toEqual([
    false,
    false,
    false,
  ]);
  expect(gates(onEffects, { when: "input.all", decision: "ask" })).toBe(true);
  expect(gates({ when: "!effects", decision: "deny" })).toBe(true);
  expect(gates({ decision: "allow", dailyLimit: 1 })).toBe(true);
});
