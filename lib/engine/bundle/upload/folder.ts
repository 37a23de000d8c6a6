import fs, { type FileHandle } from "node:fs/promises";
import path from "node:path";

import pLimit from "p-limit";

import { Refusal } from "@/lib/platform/errors/errors";
import { CHUNK_BYTES, type Chunks } from "@/lib/platform/files/content";
import { msg } from "@/lib/platform/messages/message";

import { invalidSkill, problemIn } from "../invalid-skill";
import { UploadCounter } from "./listing";
import { joinPath } from "./paths";
import { isIgnoredPath, type SourceFile, unreadableFile } from "./source-file";

const CONCURRENCY = 16;

const cannotRead = (code: string | undefined) =>
  msg("skill_file_unreadable", "This file can't be read ({code}).", { code: String(code) });

/** Only a regular file has `stream`. */
type FolderFile = SourceFile & { stream?: () => Chunks };

/** Lists every file under a folder, without following links. */
export async function listFolder(root: string): Promise<FolderFile[]> {
  const files: FolderFile[] = [];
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
    if (stats.isFile()) {
      const open = () => openFile(location, relative, stats.ino);
      const read = () => open().then((handle) => handle.readFile().finally(() => handle.close()));
      files.push({ ...file, read, stream: () => streamFile(open, stats.size) });
    }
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
async function openFile(location: string, relative: string, inode: number): Promise<FileHandle> {
  const handle = await fs.open(location).catch(({ code }: NodeJS.ErrnoException) => {
    throw invalidSkill(problemIn(relative, cannotRead(code)));
  });
  if ((await handle.stat()).ino === inode) return handle;
  await handle.close();
  throw invalidSkill(
    msg("file_replaced_while_read", "{file} was replaced while it was being read. Try again.", {
      file: relative,
    }),
  );
}

/** Reads at most `size` bytes, so that a file which still grows can't pass a limit. */
export async function* streamFile(open: () => Promise<FileHandle>, size: number): AsyncGenerator<Buffer> {
  const handle = await open();
  try {
    for (let left = size; left > 0;) {
      const { buffer, bytesRead } = await handle.read({
        buffer: Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES)),
      });
      if (bytesRead === 0) return;
      left -= bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await handle.close();
  }
}
