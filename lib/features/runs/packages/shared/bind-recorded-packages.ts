import { attempt, uniqBy } from "es-toolkit";

import { loadScript } from "@/lib/engine/bundle/manifest/commands";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { executorFor } from "@/lib/engine/bundle/manifest/scripts";
import { choosePackages } from "@/lib/engine/packages/choose-packages";
import { resolutionSchema } from "@/lib/engine/packages/install/installer";
import { isRetryDue } from "@/lib/engine/packages/install/resolution-store";
import type { SandboxFile } from "@/lib/engine/sandbox/artifacts";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import type { JsonObject } from "@/lib/platform/json/json";
import { readStored } from "@/lib/platform/json/stored-json";

import type { Pins, Preview } from "../../shared/stored-fields";
import { withSnippetFile } from "../../snippets/shared/snippet-execution";
import { isForSnippet } from "../../snippets/shared/snippet-version";
import { findStepScripts, type VersionScripts } from "./chain-packages";
import { bindPackages } from "./recorded-resolutions";

interface ScriptRun {
  version: StoredVersion;
  input: JsonObject;
  /** For a chain. */
  pins?: Pins | null;
}

interface RecordedPackages {
  bound: Pick<Preview, "packages">;
  needsWorker: boolean;
}

/**
 * Binds the packages that are recorded for a run's script, or for a chain's steps. `needsWorker` means that a worker
 * has yet to resolve some, or to try again for one that was left out.
 */
export async function bindRecordedPackages(db: Db, run: ScriptRun): Promise<RecordedPackages> {
  const all: RecordedPackages[] = [];
  for (const { version, inputs } of await findScriptsWithPackages(db, run)) {
    const files = await loadVersionFiles(db, version.id);
    for (const input of inputs) all.push(await bindScript(db, { version, input }, files));
  }
  const bound = all.map((each) => each.bound);
  return {
    bound: run.pins ? mergeBound(bound) : (bound[0] ?? {}),
    needsWorker: all.some(({ needsWorker }) => needsWorker),
  };
}

/** The scripts that a run may start, except those that no setting could give a package. */
export async function findScriptsWithPackages(
  db: Db,
  { version, input, pins }: ScriptRun,
): Promise<VersionScripts[]> {
  const all = pins ? await findStepScripts(db, version, pins) : [{ version, inputs: [input] }];
  return all.filter((each) => mayUsePackages(each.version));
}

export function mayUsePackages(version: StoredVersion): boolean {
  const { executor, needs } = manifestOf(version);
  return executor !== null && (!needs.usesNoPackages || isForSnippet(version));
}

export function mergeBound(all: Pick<Preview, "packages">[]): Pick<Preview, "packages"> {
  if (all.length === 0) return {};
  return {
    packages: uniqBy(
      all.flatMap(({ packages = [] }) => packages),
      ({ digest }) => digest,
    ),
  };
}

async function bindScript(db: Db, run: ScriptRun, files: SandboxFile[]): Promise<RecordedPackages> {
  const { script, ...source } = findScript(run, files);
  const [, requests] = attempt(() => choosePackages(source, script));
  // The worker reports a lock file that can't be read.
  if (!requests) return { bound: {}, needsWorker: true };
  if (requests.length === 0) return { bound: bindPackages([]), needsWorker: false };

  const keys = requests.map((request) => digestOf(request));
  const rows = await db.packageResolution.findMany({
    where: { versionId: run.version.id, request: { in: keys } },
    orderBy: { position: "asc" },
  });
  const histories = keys.map((key) => {
    const all = rows.filter(({ request }) => request === key);
    return all
      .filter(({ runtime }) => runtime === all.at(-1)!.runtime)
      .map((row) => ({ ...row, resolution: readStored(resolutionSchema, row.resolution) }));
  });
  if (histories.some((entries) => entries.length === 0)) return { bound: {}, needsWorker: true };
  return {
    bound: bindPackages(histories.map((entries) => entries.at(-1)!.resolution)),
    needsWorker: histories.some(isRetryDue),
  };
}

/** The script that a run starts with, which may be a snippet. The version must have an executor. */
export function findScript(
  { version, input }: ScriptRun,
  files: SandboxFile[],
): { manifest: Manifest; files: SandboxFile[]; script: SandboxFile } {
  const manifest = manifestOf(version);
  const source = isForSnippet(version) ? withSnippetFile(manifest, files, input) : { manifest, files };
  const { file } = executorFor(source.manifest, input)!;
  return { ...source, script: loadScript(source.files, file) };
}
