import fs from "node:fs/promises";
import path from "node:path";

import { listArchive } from "@/lib/engine/bundle/upload/archive";
import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import type { TempFolder } from "@/lib/platform/temp-folder";

import { refuse } from "./wording";

/** Resolves a path from the command line. The path of a skill's main file means the skill's folder. */
export async function locate(given: string): Promise<{ location: string; name: string; isFolder: boolean }> {
  const stats = await fs.stat(given).catch(() => {
    throw refuse("not_found", `There is no folder or file at ${given}.`);
  });
  const location = path.resolve(given);
  const name = path.basename(location);
  if (!stats.isDirectory() && isSkillFile(name)) return locate(path.dirname(location));
  return { location, name, isFolder: stats.isDirectory() };
}

/** The files of a folder or an archive, which can be read while `scratch` lasts. */
export async function listFilesAt(
  given: string,
  scratch: TempFolder,
): Promise<{ files: SourceFile[]; name: string }> {
  const { location, name, isFolder } = await locate(given);
  return {
    name,
    files: isFolder
      ? await listFolder(location)
      : await listArchive(await scratch.open(location, "r"), name, scratch),
  };
}
