import { expect, test } from "vitest";

import { inEnglish } from "@/lib/platform/messages/translator";

import { findDraftErrors, toDraft, toRule } from "./rule-draft";

const stored = {
  when: "input.amount<`100`",
  decision: "ask" as const,
  approvals: 2,
  groups: ["finance"],
  dailyLimit: 5,
};
const draft = toDraft(stored, 0);

test("a rule keeps its stored condition until that is edited, and drops what its decision doesn't use", () => {
  expect(toRule(draft)).toEqual(stored);
  const conditions = [{ ...draft.conditions![0]!, value: "200" }];
  expect(toRule({ ...draft, conditions, decision: "deny" })).toEqual({
    when: "{{ input.amount < `200` }}",
    decision: "deny",
  });
  expect(toRule({ ...draft, conditions: [], decision: "allow" })).toEqual({
    decision: "allow",
    dailyLimit: 5,
  });
});

test("an unfinished rule is refused, since it could match every run or lose its limit", () => {
  const fieldsOf = (change: Partial<typeof draft>) =>
    findDraftErrors({ ...draft, ...change }).map(({ field }) => field);
  expect(fieldsOf({})).toEqual([]);
  expect(fieldsOf({ conditions: [{ comparison: "contains", field: "note", value: "" }] })).toEqual([
    "conditions.0",
  ]);
  expect(fieldsOf({ conditions: null, expression: " ", approvals: "0", dailyLimit: "1.000" })).toEqual([
    "when",
    "approvals",
    "dailyLimit",
  ]);
});

test("a number may have thousands separators, but not a dot that could be one", () => {
  const typed = (value: string) => ({ ...draft, conditions: [{ ...draft.conditions![0]!, value }] });
  expect(toRule(typed("10,000")).when).toBe("{{ input.amount < `10000` }}");
  expect(inEnglish(findDraftErrors(typed("10.000"))[0]!.message)).toContain("Enter 10000 or 10.");
  expect(findDraftErrors(toDraft({ ...stored, when: "input.rate < `1.125`" }, 0))).toEqual([]);
});
