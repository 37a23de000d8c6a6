// A skill's runners and policy, as they apply to trying it. A try has no effects, so nobody is asked to approve one.

import { isRunnable, type Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { readsOf } from "@/lib/features/approvals/policies/shared/condition";
import { findUsedUpLimits } from "@/lib/features/approvals/policies/shared/daily-limits";
import { evaluatePolicy } from "@/lib/features/approvals/policies/shared/evaluate-policy";
import { type PolicyHolder, rulesFor } from "@/lib/features/approvals/policies/shared/skill-rules";
import type { StoredSkill, StoredVersion } from "@/lib/features/registry/shared/versions";
import { isHighRisk, runnerObstacle } from "@/lib/features/runs/shared/start-rule";
import { snippetObstacle, snippetsOffObstacle } from "@/lib/features/runs/snippets/shared/snippet-rule";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { ScriptAccess } from "../shared/subject";

/** Why this person may not try content with this manifest under this version's rules; null if they may. */
export async function tryObstacle(
  db: Db,
  person: Person,
  version: StoredVersion,
  manifest: Manifest,
): Promise<Refusal | null> {
  return runnerObstacle(person, version) ?? (await denialObstacle(db, person, version.skill, manifest));
}

/** A rule that reads an input is left for each script's run. Where there is nothing to run, it can never match. */
export async function denialObstacle(
  db: Db,
  person: Person,
  holder: PolicyHolder,
  manifest: Manifest,
): Promise<Refusal | null> {
  const hasRuns = isRunnable(manifest);
  const rules = rulesFor(holder).filter(
    ({ rule }) => hasRuns || !rule.when || !readsOf(rule.when).has("input"),
  );
  const { outcome, reason } = evaluatePolicy(rules, {
    namespace: holder.namespace,
    requester: person,
    isHighRisk: false,
    effects: hasRuns ? undefined : [],
    usedUp: await findUsedUpLimits(db, rules, { requesterId: person.id, token: person.token }, null),
  });
  return outcome === "deny" ? new Refusal("forbidden", reason!) : null;
}

/** Nobody has reviewed this code, so it runs only where the same person's snippet would, and with no approval. */
function snippetPolicyObstacle(person: Person, holder: PolicyHolder, isHigh: boolean): Message | null {
  const { outcome, reason, limitKey } = evaluatePolicy(rulesFor(holder), {
    namespace: holder.namespace,
    requester: person,
    isSnippet: true,
    isHighRisk: isHigh,
    effects: [],
  });
  if (outcome === "none" || (outcome === "allow" && !limitKey)) return null;
  return (
    reason ??
    msg(
      "try_scripts_need_approval",
      "Code that hasn't been reviewed may need approval to run with {name}, so these scripts can't run in a try.",
      { name: holder.id },
    )
  );
}

interface Unreviewed {
  namespace: string;
  /** The versions whose rules apply. */
  sources: StoredVersion[];
  /** Stands for a skill that doesn't exist yet, and has only its namespace's rules. */
  unpublished?: (PolicyHolder & Pick<StoredSkill, "scope">) | null;
}

/** What a draft, or a version in review, may run. */
export async function unreviewedScripts(
  db: Db,
  person: Person,
  manifest: Manifest,
  { namespace, sources, unpublished }: Unreviewed,
): Promise<ScriptAccess> {
  if (!isRunnable(manifest)) return { kind: "none" };
  const reasons = [
    !manifest.executor && NEEDS_CAPABILITIES,
    unpublished &&
      (snippetsOffObstacle(unpublished.scope)?.reason ?? snippetPolicyObstacle(person, unpublished, false)),
  ];
  for (const version of sources)
    reasons.push(
      (await snippetObstacle(db, person, version))?.reason ??
        snippetPolicyObstacle(person, version.skill, isHighRisk(version)),
    );
  const reason = reasons.find(Boolean);
  if (reason) return { kind: "refused", reason };
  // A snippet can't choose what a worker installs. Nor can a draft, unless this person could put it in the catalog.
  const choosesPackages =
    can(person, "skills.publish", namespace) || can(person, "versions.review", namespace);
  return {
    kind: "unreviewed",
    packagesFrom: choosesPackages ? null : sources.filter(({ state }) => state === "ready"),
  };
}

const NEEDS_CAPABILITIES = msg(
  "try_unreviewed_not_code",
  "A chain or a prompt template can run only after it has been published and has passed any review.",
);
