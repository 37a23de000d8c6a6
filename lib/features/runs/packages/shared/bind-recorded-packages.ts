import { attempt } from "es-toolkit";

import { executorFor } from "@/lib/engine/bundle/manifest/scripts";
import { choosePackages } from "@/lib/engine/packages/choose-packages";
import { resolutionSchema } from "@/lib/engine/packages/install/installer";
import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import type { JsonObject } from "@/lib/platform/json/json";
import { readStored } from "@/lib/platform/json/stored-json";

import type { Preview } from "../../shared/stored-fields";
import { withSnippetFile } from "../../snippets/shared/snippet-execution";
import { bindPackages } from "./recorded-resolutions";

/** For a request that has no dry run: binds the packages that are recorded for its script, if they all are yet. */
export async function bindRecordedPackages(
  db: Db,
  { version, input, isSnippet }: { version: StoredVersion; input: JsonObject; isSnippet: boolean },
): Promise<Pick<Preview, "packages">> {
  const manifest = manifestOf(version);
  const rows = manifest.executor
    ? await db.packageResolution.findMany({ where: { versionId: version.id }, orderBy: { position: "desc" } })
    : [];
  if (rows.length === 0) return {};
  const files = await loadVersionFiles(db, version.id);
  const source = isSnippet ? withSnippetFile(manifest, files, input) : { manifest, files };
  const { file } = executorFor(source.manifest, input)!;
  // The run itself reports a lock file that can't be read.
  const [, requests] = attempt(() =>
    choosePackages(
      source,
      source.files.find(({ path }) => path === file)!,
    ),
  );
  const recorded = (requests ?? []).flatMap(
    (request) => rows.find((row) => row.request === digestOf(request)) ?? [],
  );
  return recorded.length === requests?.length
    ? bindPackages(recorded.map((row) => readStored(resolutionSchema, row.resolution)))
    : {};
}
