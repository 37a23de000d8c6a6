// The one evaluation of a policy: for runs, standing approvals, start options and simulations. It reads no database.

import { ConditionError } from "@/lib/engine/templates/strict-condition";
import { templatePaths } from "@/lib/engine/templates/template";
import type { JsonObject } from "@/lib/platform/json/json";
import { anyOf, type Message, msg, sentences } from "@/lib/platform/messages/message";

import { asTemplate, type ConditionFacts, isConditionMet, readsOf, toScope } from "./condition";
import { describeDenial, describeLimitReached } from "./describe-rule";
import type { AppliedRule, Escalation } from "./policy-rule";
import type { PlacedRule } from "./skill-rules";
import type { VerdictView } from "./verdict-view";

export interface PolicyFacts extends ConditionFacts {
  /** The run would need approval if there were no policy. */
  isHighRisk: boolean;
  /** Why the run can't be approved automatically. */
  escalation?: Escalation | null;
  /** The `limitKey`s of the rules whose daily limit the requester has reached. */
  usedUp?: Set<string>;
}

export interface PolicyVerdict extends Omit<VerdictView, "reason"> {
  /** Why the run is denied. */
  reason: Message | null;
  /** The daily limit that the run counts against. */
  limitKey: string | null;
  /** For a redirected run: the deprecated skill's daily limit, which it counts against too. */
  formerLimitKey?: string | null;
  /** The run is denied because the rule's condition could not be worked out. */
  hasFailed?: true;
}

const NOTHING = { rule: null, reason: null, dependsOn: null, limitKey: null };

export function evaluatePolicy(rules: PlacedRule[], facts: PolicyFacts): PolicyVerdict {
  const scope = rules.length > 0 ? toScope(facts) : {};
  const passed: AppliedRule[] = [];
  const verdict = findVerdict(rules, facts, scope, passed);
  const limited = passed.find((rule) => tryCondition(rule, scope) === true);
  if (!limited || !verdict.rule) return verdict;
  const limitReached = { of: limited.of, number: limited.number!, dailyLimit: limited.dailyLimit! };
  return {
    ...verdict,
    rule: { ...verdict.rule, limitReached },
    // The same run may be accepted tomorrow, so a denial says so.
    reason: verdict.reason && sentences(verdict.reason, describeLimitReached(limitReached)),
  };
}

/** Adds to `passed` the rules that it skips because their daily limit is used up. */
function findVerdict(
  rules: PlacedRule[],
  facts: PolicyFacts,
  scope: JsonObject,
  passed: AppliedRule[],
): PolicyVerdict {
  for (const placed of rules) {
    const { rule, limitKey } = placed;
    if (limitKey && facts.usedUp?.has(limitKey)) {
      passed.push(rule);
      continue;
    }
    const dependsOn = unknownFactOf(rule, facts);
    if (dependsOn) return { ...NOTHING, outcome: "depends", rule, dependsOn };
    const matches = tryCondition(rule, scope);
    if (matches === false) continue;
    if (matches !== true)
      return {
        ...deny(rule, sentences(describeDenial(rule, true), matches)),
        hasFailed: true,
      };
    if (rule.decision === "deny") return deny(rule, describeDenial(rule, false));
    if (rule.decision === "allow" && facts.escalation)
      return escalate(rules, placed, scope, facts.escalation);
    return { ...NOTHING, outcome: rule.decision, rule, limitKey };
  }
  if (!facts.isHighRisk) return { ...NOTHING, outcome: "none" };
  return { ...NOTHING, outcome: "ask", rule: rules[0] ? askAnyApprover(rules[0].rule) : null };
}

function unknownFactOf({ when }: AppliedRule, facts: PolicyFacts): PolicyVerdict["dependsOn"] {
  const unknown = (["input", "effects"] as const).filter((name) => facts[name] === undefined);
  return (when && unknown.find((name) => readsOf(when).has(name))) || null;
}

/** Whether the rule matches, or a sentence that says why that can't be worked out. */
function tryCondition({ when }: AppliedRule, scope: JsonObject): boolean | Message {
  try {
    return when === null || isConditionMet(when, scope);
  } catch (error) {
    // Other messages may quote the run's values, which must not reach the audit log.
    if (error instanceof ConditionError) return error.reason;
    const names = new Set(templatePaths(asTemplate(when!)).map((path) => path.join(".")));
    return names.size > 0
      ? msg(
          "rule_function_failed_on",
          "A function or an operator in the condition can't be applied to {names}.",
          { names: anyOf([...names]) },
        )
      : msg(
          "rule_function_failed",
          "A function or an operator in the condition can't be applied to its values.",
        );
  }
}

function deny(rule: AppliedRule, reason: Message): PolicyVerdict {
  return { ...NOTHING, outcome: "deny", rule, reason };
}

/**
 * Finds the people for a run that a rule allows, but that can't be approved automatically: those of the next rule that
 * would ask for it or, failing that, of the nearest rule that asks for anything.
 */
function escalate(
  rules: PlacedRule[],
  allowing: PlacedRule,
  scope: JsonObject,
  escalation: Escalation,
): PolicyVerdict {
  const asking = (some: PlacedRule[]) =>
    some.map(({ rule }) => rule).filter(({ decision }) => decision === "ask");
  const at = rules.indexOf(allowing);
  const [earlier, later] = [asking(rules.slice(0, at)), asking(rules.slice(at))];
  const rule =
    later.find((each) => tryCondition(each, scope) !== false) ??
    later[0] ??
    earlier.at(-1) ??
    askAnyApprover(allowing.rule);
  return { ...NOTHING, outcome: "ask", rule: { ...rule, escalation }, limitKey: allowing.limitKey };
}

/** What holds where a policy names no approvers. Unlike having no policy, this forbids both exceptions. */
function askAnyApprover({ source, of }: AppliedRule): AppliedRule {
  return {
    source,
    of,
    number: null,
    when: null,
    decision: "ask",
    approvals: 1,
    groups: [],
    people: [],
    dailyLimit: null,
    allowSelfConfirmation: false,
    allowBeyondPreview: false,
    escalation: null,
  };
}
