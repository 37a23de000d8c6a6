// A chain's approval binds the packages of its steps, which need no approval of their own.

import { uniq } from "es-toolkit";

import { stepSkillReference, type Step } from "@/lib/engine/bundle/manifest/chain";
import { resolveScript } from "@/lib/engine/bundle/manifest/find-scripts";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import type { PackageRequest } from "@/lib/engine/packages/choose-packages";
import { type Resolution, resolutionSchema } from "@/lib/engine/packages/install/installer";
import { manifestOf, type StoredVersion, withSkill } from "@/lib/features/registry/shared/versions";
import { database, type Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import { readStored } from "@/lib/platform/json/stored-json";
import { msg } from "@/lib/platform/messages/message";

import type { Pins } from "../../shared/stored-fields";
import { type StoredRun, unsafeGetRun } from "../../shared/stored-run";

export interface VersionScripts {
  version: StoredVersion;
  /** An input for each script that may be started. */
  inputs: JsonObject[];
}

/** What a chain's steps may start, in nested chains too. */
export async function findStepScripts(db: Db, chain: StoredVersion, pins: Pins): Promise<VersionScripts[]> {
  const ids = Object.values(pins).flatMap((pin) => ("versionId" in pin ? pin.versionId : []));
  const versions = await db.version.findMany({ where: { id: { in: ids } }, ...withSkill });
  const scriptsOf = new Map<StoredVersion, (string | null)[]>();
  const chains = new Set([chain]);
  for (const each of chains)
    for (const step of manifestOf(each).chain!.steps) {
      const pin = pins[stepSkillReference(step, each.skill.namespace)];
      if (!pin || "refusal" in pin) continue;
      const version = versions.find(({ id }) => id === pin.versionId)!;
      const manifest = manifestOf(version);
      const scripts = possibleScripts(manifest, pin.redirects.length > 0 ? {} : step.input);
      if (manifest.chain) chains.add(version);
      else scriptsOf.set(version, uniq([...(scriptsOf.get(version) ?? []), ...scripts]));
    }
  return Array.from(scriptsOf, ([version, scripts]) => ({
    version,
    inputs: scripts.map((script) => ({ script })),
  }));
}

/** A step that doesn't spell out its script may start any. Null stands for an entrypoint. */
function possibleScripts({ scripts, commands = [] }: Manifest, input: Step["input"]): (string | null)[] {
  const all = [...scripts, ...commands];
  if (all.length === 0) return [null];
  const written = typeof input === "string" ? null : input.script;
  const named = typeof written === "string" && !written.includes("{{") && resolveScript(written, all);
  return named ? [named] : all;
}

/** The resolutions that the nearest approved chain above a step has for its requests. Null if there is no such chain. */
export async function loadChainPackages(
  step: StoredRun,
  requests: PackageRequest[],
): Promise<Resolution[] | null> {
  const db = database();
  for (let run = step; run.trigger === "step";) {
    run = await unsafeGetRun(db, run.parentId!);
    const { approval } = run;
    // A rule that allows a chain never looked at its packages.
    if (!approval?.preview.packages || approval.rule?.decision === "allow") continue;
    const rows = await db.packageResolution.findMany({
      where: {
        versionId: step.versionId,
        digest: { in: approval.preview.packages.map(({ digest }) => digest) },
      },
      orderBy: { position: "desc" },
    });
    return requests.map((request) => {
      const key = digestOf(request);
      const row = rows.find((each) => each.request === key);
      if (row) return readStored(resolutionSchema, row.resolution);
      throw new Refusal(
        "conflict",
        msg(
          "step_packages_not_approved",
          "This step needs packages that the chain's approval doesn't list. Resume the chain to request a new approval.",
        ),
      );
    });
  }
  return null;
}
