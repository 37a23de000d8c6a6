// A policy's rules in plain words.

import {
  allOf,
  anyOf,
  type Message,
  msg,
  type Param,
  phrase,
  sentences,
} from "@/lib/platform/messages/message";

import { COMPARISONS } from "./comparisons";
import { type RuleCondition, toConditions } from "./form-conditions";
import type { AppliedRule, PolicyRule } from "./policy-rule";

type AnyRule = PolicyRule | AppliedRule;

/** Adds thousands separators without parsing the number, which could round it. */
const grouped = (value: string) => value.replace(/(?<=^-?\d+)(?=(\d{3})+(\.|$))/g, ",");

function describeCondition({ comparison, field, value }: RuleCondition): Message {
  const { clause, subject } = COMPARISONS[comparison];
  // A number that must match exactly is often an id, which separators would disguise.
  const isBound = subject === "number" && comparison !== "equals" && comparison !== "differs";
  return { ...clause, params: { field, value: isBound ? grouped(value) : value } };
}

function describeWhen(when: string): Message {
  const conditions = toConditions(when);
  if (!conditions?.length) {
    const expression = when.replace(/^\{\{(.*)\}\}$/s, "$1").trim();
    return phrase("the expression {expression} is true", { expression });
  }
  // Not `allOf`: some languages join clauses differently from nouns.
  return conditions
    .map(describeCondition)
    .reduce((first, second) => msg("both_conditions", "{first} and {second}", { first, second }));
}

/** Such as "2 different people from finance". */
export function describeApprovers({ approvals = 1, groups = [], people = [] }: AnyRule): Param {
  if (groups.length + people.length === 0)
    return phrase("{approvals, plural, one {any approver} other {any # different approvers}}", { approvals });
  if (groups.length === 0 && approvals === 1) return anyOf(people);
  if (groups.length === 0 && approvals === people.length) return allOf(people);
  return phrase("{approvals, plural, one {# person from {names}} other {# different people from {names}}}", {
    approvals,
    names: anyOf([...groups, ...people]),
  });
}

export function describeLimitReached({
  of,
  number,
  dailyLimit,
}: NonNullable<AppliedRule["limitReached"]>): Message {
  return msg(
    "daily_limit_reached",
    "The requester has reached the daily limit of {limit, number} set by rule {number} of {policy}.",
    { limit: dailyLimit, number, policy: of },
  );
}

/** `hasFailed` is true if the rule's condition could not be evaluated. */
export function describeDenial({ number, of }: AppliedRule, hasFailed: boolean): Message {
  return hasFailed
    ? msg(
        "denied_by_failed_rule",
        "Rule {number} of the approval policy of {policy} could not be evaluated, so the run was denied.",
        { number: number!, policy: of },
      )
    : msg("denied_by_rule", "Rule {number} of the approval policy of {policy} denies this run.", {
        number: number!,
        policy: of,
      });
}

function describeDecision(rule: AnyRule, isFirst: boolean): Message {
  const { when, decision } = rule;
  const approvers = describeApprovers(rule);
  if (when)
    return phrase(
      "{decision, select, allow {If {conditions}, allow the run.} deny {If {conditions}, deny the run.} other {If {conditions}, require approval from {approvers}.}}",
      { decision, conditions: describeWhen(when), approvers },
    );
  return isFirst
    ? phrase(
        "{decision, select, allow {Always allow the run.} deny {Always deny the run.} other {Always require approval from {approvers}.}}",
        { decision, approvers },
      )
    : phrase(
        "{decision, select, allow {If no earlier rule matches, allow the run.} deny {If no earlier rule matches, deny the run.} other {If no earlier rule matches, require approval from {approvers}.}}",
        { decision, approvers },
      );
}

/** `isFirst` is false for a rule that has others before it. */
export function describeRule(rule: AnyRule, isFirst: boolean): Message {
  const { dailyLimit, allowSelfConfirmation, allowBeyondPreview } = rule;
  return sentences(
    describeDecision(rule, isFirst),
    !!dailyLimit &&
      phrase(
        "This rule applies to up to {dailyLimit, plural, one {# run} other {# runs}} per requester per day.",
        { dailyLimit },
      ),
    allowSelfConfirmation && phrase("Requesters can approve their own runs."),
    allowBeyondPreview && phrase("Approvers can allow everything that the skill has permission to do."),
  );
}
