// A rule as it is being edited, which may be incomplete.

import { isEqual } from "es-toolkit";

import { findAmbiguity, withoutSeparators } from "@/components/ui/amounts";
import { COMPARISONS } from "@/lib/features/approvals/policies/shared/comparisons";
import {
  type RuleCondition,
  toConditions,
  toExpression,
} from "@/lib/features/approvals/policies/shared/form-conditions";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import { readTypedNumber } from "@/lib/platform/json/exact-number";
import { type Message, phrase } from "@/lib/platform/messages/message";

export interface RuleDraft {
  /** Follows the rule when it moves. */
  key: number;
  /** Null while the condition is edited as an expression. */
  conditions: RuleCondition[] | null;
  expression: string;
  decision: PolicyRule["decision"];
  approvals: string;
  groups: string[];
  people: string[];
  dailyLimit: string;
  allowSelfConfirmation: boolean;
  allowBeyondPreview: boolean;
}

export function toDraft(rule: PolicyRule, key: number): RuleDraft {
  return {
    key,
    conditions: toConditions(rule.when),
    expression: rule.when ?? "",
    decision: rule.decision,
    approvals: String(rule.approvals ?? 1),
    groups: rule.groups ?? [],
    people: rule.people ?? [],
    dailyLimit: String(rule.dailyLimit ?? ""),
    allowSelfConfirmation: rule.allowSelfConfirmation ?? false,
    allowBeyondPreview: rule.allowBeyondPreview ?? false,
  };
}

function conditionProblem(condition: RuleCondition, expression: string): Message | null {
  const { comparison, value } = condition;
  const { subject, valueType } = COMPARISONS[comparison];
  if (valueType === "number") {
    if (readTypedNumber(withoutSeparators(value)) === null)
      return phrase("Enter a number, such as 2500 or 2,500.50.");
    const ambiguity = findAmbiguity(value);
    // A number from the stored expression was not typed here, and has one meaning.
    if (ambiguity && !toConditions(expression)?.some((stored) => isEqual(stored, condition)))
      return phrase(
        "The dot could be a thousands separator or a decimal point. Enter {thousands} or {decimal}.",
        { thousands: ambiguity.thousands, decimal: ambiguity.decimal },
      );
  }
  // Every text contains the empty text, so an unfinished condition would match every run.
  const mayBeEmpty =
    valueType === "none" || (subject === "text" && (comparison === "is" || comparison === "isNot"));
  return value === "" && !mayBeEmpty ? phrase("Enter a value.") : null;
}

function readCount(typed: string): number | null {
  const text = withoutSeparators(typed).normalize("NFKC").trim();
  return /^[1-9]\d*$/.test(text) ? Number(text) : null;
}

const withPlainNumber = (condition: RuleCondition) =>
  COMPARISONS[condition.comparison].valueType === "number"
    ? { ...condition, value: withoutSeparators(condition.value) }
    : condition;

/** Each error's field is relative to the rule. */
export function findDraftErrors({
  conditions,
  expression,
  decision,
  approvals,
  dailyLimit,
}: RuleDraft): { field: string; message: Message }[] {
  const whole = phrase("Enter a whole number greater than 0.");
  const messages = {
    ...Object.fromEntries(
      (conditions ?? []).map((each, index) => [`conditions.${index}`, conditionProblem(each, expression)]),
    ),
    when: !conditions && !expression.trim() && phrase("Enter an expression."),
    approvals: decision === "ask" && readCount(approvals) === null && whole,
    dailyLimit: decision !== "deny" && dailyLimit.trim() !== "" && readCount(dailyLimit) === null && whole,
  };
  return Object.entries(messages).flatMap(([field, message]) => (message ? [{ field, message }] : []));
}

/** Conditions that were not edited keep their stored text, since a new text would start a new daily count. */
function whenOf({ conditions: typed, expression }: RuleDraft): string | undefined {
  const conditions = typed?.map(withPlainNumber);
  const isUnchanged = !conditions || isEqual(conditions, toConditions(expression));
  return isUnchanged ? expression.trim() || undefined : toExpression(conditions);
}

/** The conditions as an expression, without those that are unfinished. */
export function expressionOf(draft: RuleDraft): string {
  return (
    whenOf({
      ...draft,
      conditions: draft.conditions?.filter((each) => !conditionProblem(each, draft.expression)) ?? null,
    }) ?? ""
  );
}

/** For a draft with no errors. Leaves out what its decision doesn't use. */
export function toRule(draft: RuleDraft): PolicyRule {
  const { decision, groups, people, allowSelfConfirmation, allowBeyondPreview } = draft;
  const [when, dailyLimit] = [whenOf(draft), readCount(draft.dailyLimit)];
  return {
    ...(when && { when }),
    decision,
    ...(decision === "ask" && {
      approvals: readCount(draft.approvals)!,
      ...(groups.length > 0 && { groups }),
      ...(people.length > 0 && { people }),
      ...(allowSelfConfirmation && { allowSelfConfirmation }),
      ...(allowBeyondPreview && { allowBeyondPreview }),
    }),
    ...(decision !== "deny" && dailyLimit && { dailyLimit }),
  };
}
