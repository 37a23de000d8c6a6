import fs from "node:fs/promises";
import path from "node:path";

import { packagesFolder, withDraft } from "./installer";

const UNUSED_MS = 30 * 86_400_000;

/** The entries in this machine's packages folder that no run has used for a long time. */
export async function findUnusedPackages(): Promise<string[]> {
  const unused = [];
  for (const name of await fs.readdir(packagesFolder()).catch(() => [])) {
    const stats = await fs.stat(packagesFolder(name)).catch(() => null);
    if (stats && stats.mtimeMs < Date.now() - UNUSED_MS) unused.push(name);
  }
  return unused;
}

export async function deleteUnusedPackages(): Promise<void> {
  // Moved away first, so that no run finds a half-deleted folder.
  await withDraft(async (draft) => {
    for (const name of await findUnusedPackages())
      await fs.rename(packagesFolder(name), path.join(draft, name));
  });
}
