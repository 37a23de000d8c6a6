import { Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { languageOf } from "@/lib/bundle/executor";
import { executorFor } from "@/lib/bundle/scripts";
import type { Transaction } from "@/lib/infra/database";
import { permissionObstacle } from "@/lib/kernel/access";
import type { Person } from "@/lib/kernel/actor";
import { effectiveRisk, loadObstacle, manifestOf, type StoredVersion } from "@/lib/registry/versions";

import { obstacleTo, reportsOfLiveWorkers } from "./workers";

/** Why this person may not run this skill; null if they may. */
export function runnerObstacle(person: Person, { skill }: StoredVersion): Refusal | null {
  const { id, namespace, runnerEmails, runnerRoles } = skill;
  const isListed =
    runnerEmails.length + runnerRoles.length === 0 ||
    runnerEmails.includes(person.email) ||
    runnerRoles.some((role) => person.rolesByNamespace.get(namespace)?.includes(role));
  return (
    permissionObstacle(person, "runs.start", namespace) ??
    (isListed
      ? null
      : new Refusal("forbidden", `Only certain people may run ${id}. Ask its owner to add you.`))
  );
}

/** Why nobody can run this version; null if they can. */
export function versionObstacle(version: StoredVersion): Refusal | null {
  const unavailable = (cause: string) =>
    new Refusal("unavailable", `${version.skillId}@${version.number} ${cause}.`);
  const { executor, prompt } = manifestOf(version);
  if (!executor && prompt)
    return unavailable("is a prompt template, and needs a chat model, which this server doesn't have");
  if (!executor) return unavailable("has no entrypoint to run: it gives an agent instructions");
  if (!languageOf(executor.file))
    return unavailable(
      `starts at ${executor.file}, and only Python, JavaScript, TypeScript and shell run here`,
    );
  return loadObstacle(version);
}

/** All that is checked before a run is made. `pinned` is whether the request named the version. */
export async function startObstacle(
  db: Transaction,
  person: Person,
  version: StoredVersion,
  pinned: boolean,
  input: JsonObject = {},
): Promise<Refusal | null> {
  const obstacle = runnerObstacle(person, version) ?? versionObstacle(version);
  if (obstacle) return obstacle;
  if (!pinned && !version.skill.isLive) {
    return new Refusal(
      "unavailable",
      `${version.skillId} has no live version. Release one, or name one with @version.`,
    );
  }
  const noSandbox = obstacleTo(languageToRun(version, input), await reportsOfLiveWorkers(db));
  return noSandbox && new Refusal("unavailable", `${noSandbox.cause} ${noSandbox.remedy}`);
}

export function needsApproval(version: StoredVersion, dryRun: boolean): boolean {
  return !dryRun && effectiveRisk(version, version.skill) === "high";
}

/** For a version that has passed `versionObstacle`. */
export function languageToRun(version: Pick<StoredVersion, "manifest">, input: JsonObject) {
  const language = languageOf(executorFor(manifestOf(version), input)?.file ?? "");
  if (!language) throw new Error("This version has nothing to run");
  return language;
}
