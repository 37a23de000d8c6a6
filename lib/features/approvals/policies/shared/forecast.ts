// What the policies decide for a request, whether or not it has become a run.

import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { dryRunModeOf, isHighRisk } from "@/lib/features/runs/shared/start-rule";
import { isForSnippet } from "@/lib/features/runs/snippets/shared/snippet-version";
import type { Db } from "@/lib/platform/database/database";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";

import { findUsedUpLimits } from "./daily-limits";
import { evaluatePolicy, type PolicyFacts, type PolicyVerdict } from "./evaluate-policy";
import { type PlacedRule, type PolicyHolder, rulesFor } from "./skill-rules";

export interface PolicySubject {
  version: StoredVersion;
  redirectedFrom?: string | null;
}

/** `former` are the rules of the deprecated skill that was asked for, which a redirect must not escape. */
export interface RuleSets {
  own: PlacedRule[];
  former: PlacedRule[];
}

export async function loadRuleSets(
  db: Db,
  { version: { skill }, redirectedFrom }: PolicySubject,
): Promise<RuleSets> {
  const asked =
    redirectedFrom &&
    (await db.skill.findUnique({ where: { id: redirectedFrom }, include: { scope: true } }));
  return { own: rulesFor(skill), former: formerRulesOf(asked || undefined, skill.namespace) };
}

/** A deprecated skill's rules, without those that its replacement in `namespace` has too. */
export function formerRulesOf(deprecated: PolicyHolder | undefined, namespace: string): PlacedRule[] {
  return deprecated ? rulesFor(deprecated).filter(({ rule }) => rule.of !== namespace) : [];
}

/** A deprecated skill's rules can hold a run back, and never let one through that its replacement's would stop. */
export function evaluateRuleSets({ own, former }: RuleSets, facts: PolicyFacts): PolicyVerdict {
  const verdict = evaluatePolicy(own, facts);
  if (former.length === 0 || verdict.outcome === "deny" || verdict.outcome === "depends") return verdict;
  const other = evaluatePolicy(former, { ...facts, isHighRisk: false });
  if (other.outcome === "deny" || other.outcome === "depends") return other;
  const limits = { limitKey: verdict.limitKey, formerLimitKey: other.limitKey };
  const namesOwnApprovers = verdict.outcome === "ask" && Boolean(verdict.rule?.number);
  if (other.outcome !== "ask" || namesOwnApprovers) return { ...verdict, ...limits };
  return {
    ...other,
    ...limits,
    rule: { ...other.rule!, allowSelfConfirmation: false, allowBeyondPreview: false },
  };
}

/** What is known of a version's runs before any preview. Only a skill with a high-risk capability has effects. */
export function factsBeforePreview(
  version: StoredVersion,
): Pick<PolicyFacts, "namespace" | "isHighRisk" | "isSnippet" | "effects" | "escalation"> {
  const facts = {
    namespace: version.skill.namespace,
    isHighRisk: isHighRisk(version),
    isSnippet: isForSnippet(version),
  };
  if (!facts.isHighRisk || facts.isSnippet) return { ...facts, effects: [] };
  return dryRunModeOf(version) === "dry"
    ? facts
    : { ...facts, effects: [], escalation: "incomplete_preview" };
}

/** What the policies would decide if this person asked now. It uses up no daily limit. */
export async function forecastVerdict(
  db: Db,
  requester: Person,
  { input, ...subject }: PolicySubject & { input?: JsonObject },
): Promise<PolicyVerdict> {
  const sets = await loadRuleSets(db, subject);
  const origin = { requesterId: requester.id, token: requester.token };
  const usedUp = await findUsedUpLimits(db, [...sets.own, ...sets.former], origin, null);
  return evaluateRuleSets(sets, { ...factsBeforePreview(subject.version), requester, input, usedUp });
}
