// Chooses the version that a request runs: it follows deprecations, then uses the task's pin or the canary's share.

import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { drawCanary, withCanariesFor } from "@/lib/features/registry/canaries/shared/canary-audience";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { inputMappingOf, mapInput } from "@/lib/features/registry/shared/input-mapping";
import { isLabel, LIVE_LABELS } from "@/lib/features/registry/shared/skill-id";
import {
  lockSkillShared,
  manifestOf,
  type StoredVersion,
  withSkill,
} from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import type { Context } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { versionObstacle } from "./start-rule";
import type { Redirect } from "./stored-fields";

export interface VersionChoice {
  version: StoredVersion;
  /** Whether the request named the version. */
  pinned: boolean;
  redirects: Redirect[];
  redirectedFrom: string | null;
}

interface VersionRequest {
  skill: string;
  taskId?: string | null;
  /** A snippet is written for the skill that its caller loaded, so it is not redirected, and gets a canary as a load does. */
  isSnippet?: boolean;
  /** Whether a version accepts the input. A request that the canary would refuse stays on the live version. */
  fits: (canary: StoredVersion, redirects: Redirect[]) => Promise<boolean>;
}

export async function chooseVersion(
  { skill, taskId, isSnippet, fits }: VersionRequest,
  { tx, authorize, person }: Pick<Context, "authorize" | "person"> & { tx: Db },
): Promise<VersionChoice> {
  const [askedId = ""] = skill.split("@");
  const redirects: Redirect[] = [];
  for (let reference = skill, hops = 0; hops <= LIMITS.redirects; hops++) {
    const [skillId = "", selector] = reference.split("@");
    // Keeps a rollback from happening between reading the live version and pinning it.
    if (taskId) await lockSkillShared(tx, skillId);
    const named = await authorize(
      unsafeFindVersion(tx, reference),
      hops > 0
        ? msg("replacement_not_found", "{skill} is deprecated, and its replacement was not found.", {
            skill: askedId,
          })
        : skill,
    );
    const isExact = selector !== undefined && !isLabel(selector);
    const label = !selector || isExact || LIVE_LABELS.includes(selector) ? "live" : selector;
    const pin = taskId ? { skillId, requesterId: person.id, taskId, label } : null;
    const findPinned = () =>
      pin && tx.version.findFirst({ where: { skillId, pins: { some: pin } }, ...withSkill });
    const toChoice = (version: StoredVersion): VersionChoice => ({
      version,
      redirects,
      pinned: selector !== undefined,
      redirectedFrom: hops > 0 ? askedId : null,
    });

    const pinned = isExact ? null : await findPinned();
    if (pinned) return toChoice(pinned);
    const { replacementId } = named.skill;
    // A request for an exact version is never redirected.
    if (replacementId && !isExact && !isSnippet) {
      const mapping = inputMappingOf(named.skill);
      if (mapping) redirects.push({ schema: manifestOf(named).inputSchema, mapping });
      reference = replacementId;
      continue;
    }

    const mayGetCanary = label === "live" && !isExact;
    const canary =
      mayGetCanary && !isSnippet
        ? await drawCanary(tx, named.canary, person.id, () => fits(named, redirects))
        : null;
    const [loaded = named] = mayGetCanary && isSnippet ? await withCanariesFor(tx, person.id, [named]) : [];
    const chosen = canary && !versionObstacle(canary) && (await fits(canary, redirects)) ? canary : loaded;
    // A task's requests run one at a time, so the first one sets the pin.
    if (pin) await tx.taskPin.createMany({ data: { ...pin, versionId: chosen.id }, skipDuplicates: true });
    return toChoice(chosen);
  }
  throw new Refusal(
    "unavailable",
    msg("too_many_redirects", "{skill} is redirected more than {max} times.", {
      skill: askedId,
      max: LIMITS.redirects,
    }),
  );
}

/** An `authorize` for code outside an operation. It checks visibility only: `createRun` checks the right to run. */
export function authorizeVisibleTo(person: Person): Context["authorize"] {
  return async (pending, name) => {
    const found = await pending;
    if (found && person.rolesByNamespace.has(found.namespace!)) return found;
    throw new Refusal("not_found", typeof name === "object" ? name : notFound(String(name)));
  };
}

/** Maps the input through each redirect. Files become references by hash, so their bytes are returned too. */
export function followRedirects(redirects: Redirect[], input: JsonObject) {
  const sentFiles = new Map<string, Uint8Array>();
  for (const { schema, mapping } of redirects) {
    const old = prepareInput(schema, input);
    for (const [hash, bytes] of old.contents) sentFiles.set(hash, bytes);
    input = mapInput(mapping, old.input);
  }
  return { input, sentFiles };
}
