// 0.1.0 found fewer scripts, found no commands, and gave plain scripts lower limits. A version never changes, and a
// reviewer must see what gains a grant. So publishing the same files again makes a new version, which is reviewed as usual.

import { isEqual } from "es-toolkit";

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { hasPlainScripts } from "@/lib/engine/bundle/manifest/scripts";
import type { Db } from "@/lib/platform/database/database";

import { manifestOf } from "../../shared/versions";

/** Whether 0.1.0 stored this version, and the same files would run differently if they were published today. */
export async function hasOutdatedScripts(
  db: Db,
  id: string,
  { manifest }: { manifest: Manifest },
): Promise<boolean> {
  if (!hasPlainScripts(manifest)) return false;
  const stored = manifestOf(
    await db.version.findUniqueOrThrow({ where: { id }, select: { manifest: true } }),
  );
  return !stored.commands && !isEqual(howItRuns(stored), howItRuns(manifest));
}

function howItRuns({ scripts, commands = [], executor, needs }: Manifest) {
  return [scripts, commands, executor, needs.pythonVersions];
}
