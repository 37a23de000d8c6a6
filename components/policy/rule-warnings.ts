// Mistakes in a policy that are easy to miss.

import { isEqual } from "es-toolkit";

import type { PolicyChoices } from "@/lib/features/approvals/policies/get-policy-choices";
import type { ComparisonName } from "@/lib/features/approvals/policies/shared/comparisons";
import { type RuleCondition, toConditions } from "@/lib/features/approvals/policies/shared/form-conditions";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { compareNumbers, readTypedNumber } from "@/lib/platform/json/exact-number";
import { type Message, phrase } from "@/lib/platform/messages/message";

export const decidesEveryRun = ({ when, dailyLimit }: PolicyRule) => !when && !dailyLimit;

/** `side` is 1 for an upper bound, and -1 for a lower one. */
const BOUNDS: Partial<Record<ComparisonName, { side: 1 | -1; isInclusive: boolean }>> = {
  atMost: { side: 1, isInclusive: true },
  under: { side: 1, isInclusive: false },
  atLeast: { side: -1, isInclusive: true },
  above: { side: -1, isInclusive: false },
};

/** Whether `wide` holds whenever `narrow` does. */
function implies(narrow: RuleCondition, wide: RuleCondition): boolean {
  if (isEqual(narrow, wide)) return true;
  const outer = BOUNDS[wide.comparison];
  const inner = narrow.comparison === "equals" ? { ...outer, isInclusive: true } : BOUNDS[narrow.comparison];
  if (!outer || inner?.side !== outer.side || narrow.field !== wide.field) return false;
  const room = outer.side * compareNumbers(readTypedNumber(wide.value)!, readTypedNumber(narrow.value)!);
  return room > 0 || (room === 0 && (outer.isInclusive || !inner.isInclusive));
}

/** A rule with a daily limit hides no later rule, since it passes runs on. */
function hides(earlier: PolicyRule, later: PolicyRule): boolean {
  const [wide, narrow] = [toConditions(earlier.when), toConditions(later.when) ?? []];
  if (!wide || earlier.dailyLimit) return false;
  return wide.every((condition) => narrow.some((each) => implies(each, condition)));
}

/** Null if the rule names a group whose members the user can't see. */
function countApprovers({ groups = [], people = [] }: PolicyRule, choices: PolicyChoices): number | null {
  if (groups.length + people.length === 0) return choices.approvers.length;
  const named = choices.groups.filter(({ name }) => groups.includes(name));
  if (named.length < groups.length) return null;
  const emails = new Set([...people, ...named.flatMap(({ approverEmails }) => approverEmails)]);
  return choices.approvers.filter(({ email }) => emails.has(email)).length;
}

/** `earlier` has the rules before this one, with null for those that are not finished. */
export function findRuleWarnings(
  rule: PolicyRule,
  earlier: (PolicyRule | null)[],
  choices: PolicyChoices,
): Message[] {
  const hiddenBy = earlier.findIndex((each) => each && hides(each, rule)) + 1;
  const needed = rule.approvals ?? 1;
  const able = rule.decision === "ask" ? countApprovers(rule, choices) : null;
  return [
    hiddenBy > 0 &&
      phrase(
        "This rule never applies, because rule {number} matches all of its runs first. Move this rule above rule {number}.",
        { number: hiddenBy },
      ),
    able !== null &&
      able < needed &&
      phrase(
        "This rule needs {needed, plural, one {# approval} other {# approvals}}, but {able, plural, one {# person} other {# people}} can approve. Matching runs can't be approved until you add approvers.",
        { needed, able },
      ),
  ].filter((warning) => warning !== false);
}
