import { attempt } from "es-toolkit";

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

import type { Preview } from "../../shared/stored-fields";
import { withSnippetFile } from "../../snippets/shared/snippet-execution";
import { isForSnippet } from "../../snippets/shared/snippet-version";
import { bindPackages } from "./recorded-resolutions";

interface ScriptRun {
  version: StoredVersion;
  input: JsonObject;
}

/**
 * Binds the packages that are recorded for a run's script. `needsWorker` means that a worker has yet to resolve some,
 * or to try again for one that was left out.
 */
export async function bindRecordedPackages(
  db: Db,
  run: ScriptRun,
): Promise<{ bound: Pick<Preview, "packages">; needsWorker: boolean }> {
  const none = { bound: {}, needsWorker: false };
  const { executor, needs } = manifestOf(run.version);
  if (!executor || (needs.usesNoPackages && !isForSnippet(run.version))) return none;
  const { script, ...source } = findScript(run, await loadVersionFiles(db, run.version.id));
  const [, requests] = attempt(() => choosePackages(source, script));
  // The worker reports a lock file that can't be read.
  if (!requests) return { bound: {}, needsWorker: true };
  if (requests.length === 0) return none;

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
  return {
    bound: bindPackages(histories.flatMap((entries) => entries.at(-1)?.resolution ?? [])),
    needsWorker: histories.some((entries) => entries.length === 0 || isRetryDue(entries)),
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
  return { ...source, script: source.files.find(({ path }) => path === file)! };
}
