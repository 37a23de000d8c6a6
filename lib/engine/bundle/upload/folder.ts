import fs from "node:fs/promises";
import path from "node:path";

import pLimit from "p-limit";

import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

import { invalidSkill, problemIn } from "../invalid-skill";
import { UploadCounter } from "./listing";
import { joinPath } from "./paths";
import { isIgnoredPath, type SourceFile, unreadableFile } from "./source-file";

const CONCURRENCY = 16;

const cannotRead = (code: string | undefined) =>
  msg("skill_file_unreadable", "This file can't be read ({code}).", { code: String(code) });

/** Lists every file under a folder, without following links. */
export async function listFolder(root: string): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  // Only files are counted here, not bytes, because files outside the skills are never read.
  const counter = new UploadCounter(root);

  async function addFolder(location: string, folder: string): Promise<void> {
    const names = (await fs.readdir(location)).filter((name) => !isIgnoredPath(name));
    // In parallel, because each entry mostly waits for the disk.
    await pLimit(CONCURRENCY).map(names, async (name) => {
      counter.add(0);
      const relative = joinPath(folder, name.normalize());
      await addEntry(path.join(location, name), relative).catch((error: NodeJS.ErrnoException) => {
        if (error instanceof Refusal) throw error;
        files.push(unreadableFile(relative, cannotRead(error.code)));
      });
    });
  }

  async function addEntry(location: string, relative: string): Promise<void> {
    const stats = await fs.lstat(location);
    const file = {
      path: relative,
      size: stats.size,
      executable: (stats.mode & 0o100) !== 0,
      modified: stats.ctimeMs,
    };
    if (stats.isDirectory()) await addFolder(location, relative);
    if (stats.isFile()) files.push({ ...file, read: () => readFile(location, relative, stats.ino) });
    if (stats.isSymbolicLink()) {
      const folder = path.dirname(location);
      const target = path.relative(folder, path.resolve(folder, await fs.readlink(location)));
      files.push({ ...file, link: true, read: async () => Buffer.from(target) });
    }
  }

  await addFolder(root, ".");
  return files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
}

/** Compares the inode, in case the file was replaced by a link after it was listed. */
async function readFile(location: string, relative: string, inode: number): Promise<Uint8Array> {
  const handle = await fs.open(location).catch(({ code }: NodeJS.ErrnoException) => {
    throw invalidSkill(problemIn(relative, cannotRead(code)));
  });
  try {
    if ((await handle.stat()).ino === inode) return await handle.readFile();
    throw invalidSkill(
      msg("file_replaced_while_read", "{file} was replaced while it was being read. Try again.", {
        file: relative,
      }),
    );
  } finally {
    await handle.close();
  }
}
