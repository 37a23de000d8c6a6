import fs from "node:fs/promises";
import path from "node:path";

import { locateInterpreter } from "@/lib/engine/sandbox/interpreters";

export type PackageFolders = { python?: string; npm?: string };

/** Puts the packages where a `node` or `python` that the script starts looks, even with a PYTHONPATH of its own. */
export async function linkPackages(
  { python, npm }: PackageFolders,
  { root, homeFolder, maySpawn }: { root: string; homeFolder: string; maySpawn: boolean },
): Promise<void> {
  if (npm) await fs.symlink(npm, path.join(root, "node_modules"));
  if (!python || !maySpawn) return;
  const { version } = await locateInterpreter("python");
  const library = path.join(homeFolder, ".local/lib", `python${version.split(".", 2).join(".")}`);
  await fs.mkdir(library, { recursive: true });
  await fs.symlink(python, path.join(library, "site-packages"));
}
