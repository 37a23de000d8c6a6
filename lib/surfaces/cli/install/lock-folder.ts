// Two agent sessions often start at once, and each updates the same folders.

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import lockfile from "proper-lockfile";

import { SetupError } from "@/lib/platform/errors/errors";

import { removeIfEmpty } from "./place-files";
import { SkillsFolder, workFolderOf } from "./records";

const WAIT_MS = 120_000;
/** After this long, the lock of a killed command is taken over. */
const STALE_MS = 10_000;

/** Runs `work` while no other command uses the folder, and then saves the lockfile, even after an error. */
export async function withFolder<Result>(
  folder: string,
  work: (skills: SkillsFolder) => Promise<Result>,
): Promise<Result> {
  if (fs.existsSync(folder) && !fs.statSync(folder).isDirectory())
    throw new SetupError(`${folder} is not a folder.`);
  const missing = findMissingFolders(path.resolve(folder));
  const unlock = await lock(folder);
  const clear = () => fs.rmSync(workFolderOf(folder), { recursive: true, force: true });
  try {
    clear();
    const skills = new SkillsFolder(folder);
    return await work(skills).finally(() => {
      clear();
      skills.save();
    });
  } finally {
    clear();
    await unlock();
    for (const each of missing) removeIfEmpty(each);
  }
}

/** Innermost first. */
function findMissingFolders(folder: string): string[] {
  return fs.existsSync(folder) ? [] : [folder, ...findMissingFolders(path.dirname(folder))];
}

async function lock(folder: string): Promise<() => Promise<void>> {
  const options = { lockfilePath: path.join(folder, ".skillyard-busy"), stale: STALE_MS };
  for (const end = Date.now() + WAIT_MS; Date.now() < end; await sleep(50)) {
    try {
      fs.mkdirSync(folder, { recursive: true });
      return await lockfile.lock(folder, options);
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      // Nothing can be changed in a read-only folder, but it can be checked.
      if (["EROFS", "EACCES", "EPERM"].includes(code)) return async () => {};
      // The folder vanishes if the command that made it had nothing to put there.
      if (code !== "ELOCKED" && code !== "ENOENT") throw error;
    }
  }
  throw new SetupError(`Another skillyard command is still using ${folder}. Try again when it has finished.`);
}
