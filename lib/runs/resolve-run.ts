// From what was asked for to the version that runs: past deprecations, then by the task's pin or the canary's share.
import { Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { prepareInput } from "@/lib/bundle/prepare-input";
import type { Transaction } from "@/lib/infra/database";
import type { Context } from "@/lib/kernel/operation";
import { mapInput } from "@/lib/registry/input-mapping";
import { isLabel, LIVE_LABELS } from "@/lib/registry/skill-id";
import {
  holdSkillStill,
  manifestOf,
  type StoredVersion,
  unsafeFindVersion,
  withSkill,
} from "@/lib/registry/versions";

import type { RunRequest } from "./request-run";
import { versionObstacle } from "./start-rule";

interface Asked {
  skill: string;
  input: JsonObject;
  taskId?: string | null;
}

type Resolved = Omit<RunRequest, "dryRun">;

export async function resolveRun(
  { skill, input, taskId }: Asked,
  { tx, authorize, person }: Context & { tx: Transaction },
): Promise<Resolved> {
  const [askedId = ""] = skill.split("@");
  const sentFiles = new Map<string, Uint8Array>();
  for (let reference = skill, hops = 0; hops <= LIMITS.redirects; hops++) {
    const [skillId = "", selector] = reference.split("@");
    // So that a rollback can't pass between reading the live version and pinning it.
    if (taskId) await holdSkillStill(tx, skillId);
    const named = await authorize(
      unsafeFindVersion(tx, reference),
      hops > 0 ? `${askedId} is deprecated, and its replacement` : skill,
    );
    const isExact = selector !== undefined && !isLabel(selector);
    const label = !selector || isExact || LIVE_LABELS.includes(selector) ? "live" : selector;
    const pin = taskId ? { skillId, requesterId: person.id, taskId, label } : null;
    const findPinned = () =>
      pin && tx.version.findFirst({ where: { skillId, pins: { some: pin } }, ...withSkill });
    const resolved = (version: StoredVersion): Resolved => ({
      version,
      input,
      sentFiles,
      taskId,
      pinned: selector !== undefined,
      redirectedFrom: hops > 0 ? askedId : null,
    });

    const pinned = isExact ? null : await findPinned();
    if (pinned) return resolved(pinned);
    const { replacementId, replacementInput } = named.skill;
    // Whoever names a version wants that very one.
    if (replacementId && !isExact) {
      if (replacementInput) {
        const old = prepareInput(manifestOf(named).inputSchema, input);
        for (const [hash, bytes] of old.contents) sentFiles.set(hash, bytes);
        input = mapInput(JSON.parse(replacementInput) as JsonObject, old.input);
      }
      reference = replacementId;
      continue;
    }

    const chosen = (label === "live" && !isExact && (await drawCanary(tx, skillId, input))) || named;
    if (!pin) return resolved(chosen);
    // Of a task's first runs, started at once, one sets the pin and the others follow it.
    const { count } = await tx.taskPin.createMany({
      data: { ...pin, versionId: chosen.id },
      skipDuplicates: true,
    });
    return resolved((count === 0 && !isExact && (await findPinned())) || chosen);
  }
  throw new Refusal("unavailable", `${askedId} is redirected more than ${LIMITS.redirects} times.`);
}

/** The canary, for its share of runs. Callers write for the live version, so one whose input it refuses stays there. */
async function drawCanary(
  tx: Transaction,
  skillId: string,
  input: JsonObject,
): Promise<StoredVersion | null> {
  const canary = await tx.canary.findUnique({ where: { skillId } });
  if (!canary || Math.random() * 100 >= canary.percent) return null;
  const version = await tx.version.findUniqueOrThrow({ where: { id: canary.versionId }, ...withSkill });
  try {
    prepareInput(manifestOf(version).inputSchema, input);
  } catch {
    return null;
  }
  return versionObstacle(version) ? null : version;
}
