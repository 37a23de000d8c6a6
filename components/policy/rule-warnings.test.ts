import { expect, test } from "vitest";

import { inEnglish } from "@/lib/platform/messages/translator";

import { findRuleWarnings } from "./rule-warnings";

const fay = { name: "Fay", email: "fay@example.com" };
const choices = {
  skills: [],
  parameters: [],
  approvers: [fay, { name: "Gus", email: "gus@example.com" }],
  groups: [{ name: "finance", approverEmails: [fay.email] }],
};

test.each([
  ["input.a <= `100000`", "input.a > `0` && input.a < `100`", true],
  ["input.a <= `100`", "input.a == `100`", true],
  ["input.a > `5`", "input.a >= `6`", true],
  [undefined, "length(input.a) > `1`", true],
  ["input.a < `100`", "input.a <= `100`", false],
  ["input.a < `100`", "input.b < `5`", false],
  ["input.a < `100`", "input.a > `5`", false],
  ["input.a > `0` && input.a < `100`", "input.a < `50`", false],
])("%s hides %s: %s", (first, when, isHidden) => {
  const warnings = (dailyLimit?: number) =>
    findRuleWarnings({ when, decision: "deny" }, [{ when: first, decision: "allow", dailyLimit }], choices);
  expect(warnings()).toHaveLength(Number(isHidden));
  expect(warnings(5)).toEqual([]);
});

test("someone who is named twice counts as one approver", () => {
  const warnings = (email: string) =>
    findRuleWarnings(
      { decision: "ask", approvals: 2, groups: ["finance"], people: [email] },
      [],
      choices,
    ).map((warning) => inEnglish(warning));
  expect(warnings(fay.email)).toEqual([expect.stringContaining("but 1 person can approve")]);
  expect(warnings("gus@example.com")).toEqual([]);
});
