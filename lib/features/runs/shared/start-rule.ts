import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import { riskOf } from "@/lib/engine/bundle/manifest/risk";
import { mayGate } from "@/lib/features/approvals/policies/shared/gating";
import { rulesFor } from "@/lib/features/approvals/policies/shared/skill-rules";
import { budgetObstacle } from "@/lib/features/insights/costs/shared/budget";
import { findMissingRequirements } from "@/lib/features/registry/shared/requirements";
import {
  effectiveRisk,
  liveObstacle,
  loadObstacle,
  manifestOf,
  type StoredVersion,
} from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import { permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";

import { snippetObstacle } from "../snippets/shared/snippet-rule";
import { isForSnippet } from "../snippets/shared/snippet-version";

/** Why this person may not run this skill; null if they may. */
export function runnerObstacle(person: Person, version: StoredVersion): Refusal | null {
  const { tokenMaker } = person;
  // A list of runners binds admins too, and a service account's token must not be a way around it.
  return (
    ownRunnerObstacle(person, version) ??
    (tokenMaker && ownRunnerObstacle(tokenMaker, version)
      ? new Refusal(
          "forbidden",
          msg(
            "token_creator_not_runner",
            "Only certain people may run {skill}, and {name}, who created this token, is not one of them. Ask the skill's owner to add them.",
            { skill: version.skillId, name: tokenMaker.name },
          ),
        )
      : null)
  );
}

function ownRunnerObstacle(person: Person, { skill }: StoredVersion): Refusal | null {
  const { id, namespace, runnerEmails, runnerGroups, runnerRoles } = skill;
  const isListed =
    runnerEmails.length + runnerGroups.length + runnerRoles.length === 0 ||
    runnerEmails.includes(person.email) ||
    runnerGroups.some((group) => person.memberOf.includes(group)) ||
    runnerRoles.some((role) => person.rolesByNamespace.get(namespace)?.includes(role));
  return (
    permissionObstacle(person, "runs.start", namespace) ??
    (isListed
      ? null
      : new Refusal(
          "forbidden",
          msg("not_a_runner", "Only certain people may run {skill}. Ask the skill's owner to add you.", {
            skill: id,
          }),
        ))
  );
}

/** Why nobody can run this version; null if they can. */
export function versionObstacle(version: StoredVersion): Refusal | null {
  if (isRunnable(manifestOf(version))) return loadObstacle(version);
  if (!manifestOf(version).commands)
    return new Refusal(
      "unavailable",
      msg(
        "version_not_runnable_legacy",
        "{version} has no entrypoint to run: it only gives an agent instructions. This version was published with Skillyard 0.1.0, which detected fewer scripts and no commands. If the skill has any, ask a publisher to publish the same files again.",
        { version: `${version.skillId}@${version.number}` },
      ),
    );
  return new Refusal(
    "unavailable",
    msg("version_not_runnable", "{version} has no entrypoint to run: it only gives an agent instructions.", {
      version: `${version.skillId}@${version.number}`,
    }),
  );
}

/** Every check made before a run is created. `pinned` is whether the request named the version. */
export async function startObstacle(
  db: Db,
  person: Person,
  version: StoredVersion,
  pinned: boolean,
  input: JsonObject = {},
): Promise<Refusal | null> {
  const barred =
    runnerObstacle(person, version) ??
    (isForSnippet(version) && (await snippetObstacle(db, person, version)));
  if (barred) return barred;
  // Reported together with any other obstacle, because fixing only one would not be enough.
  const [missing] = await findMissingRequirements(db, [
    { namespace: version.skill.namespace, manifest: manifestOf(version), input },
  ]);
  const obstacle = versionObstacle(version);
  if (obstacle) return new Refusal("unavailable", sentences(obstacle.reason, missing));
  if (missing) return cannotRunHere(version.skillId, missing);
  return liveObstacle(version, pinned) ?? promptObstacle(db, version);
}

/** A prompt skill can do nothing without its model, unless it has a fallback. Code may not call the model at all. */
async function promptObstacle(db: Db, version: StoredVersion): Promise<Refusal | null> {
  const { prompt, fallback } = manifestOf(version);
  const hasFallback = Object.values(fallback).some(Boolean);
  const spent = prompt && !hasFallback && (await budgetObstacle(db, version.skill.namespace));
  return spent ? new Refusal("unavailable", spent) : null;
}

export function cannotRunHere(skill: string, cause: Message): Refusal {
  return new Refusal(
    "unavailable",
    msg("skill_cannot_run_here", "{skill} can't run here. {cause}", { skill, cause }),
  );
}

export function isHighRisk(version: StoredVersion): boolean {
  return effectiveRisk(version, version.skill) === "high";
}

/** The version is high risk, or a policy may ask about its runs or deny them. */
export function mayNeedApproval(version: StoredVersion): boolean {
  return isHighRisk(version) || mayGate(rulesFor(version.skill));
}

/** A skill that needs approval without having effects is guarded for its reads, so its dry runs make no calls at all. */
export function dryRunModeOf(version: StoredVersion): "dry" | "withheld" {
  const { grants, chain } = manifestOf(version);
  // A namespace's policy guards each of a chain's steps, so the chain's dry run may start them.
  const rules = rulesFor(version.skill).filter(({ rule }) => !chain || rule.source === "skill");
  return riskOf(grants) !== "high" && (isHighRisk(version) || mayGate(rules)) ? "withheld" : "dry";
}
