// A workspace can hold thousands of small files. For those, a trip to Node's thread pool costs ten times as much as the
// system call, so these functions use synchronous calls, and yield often enough for other runs to keep their leases.

import fs from "node:fs";
import path from "node:path";

import { chunksOf, type Content, inMemory } from "@/lib/platform/files/content";
import { createYielder } from "@/lib/platform/yielder";

import type { RunFile, WorkFile } from "./artifacts";
import { isFolderEntry } from "./workspace/lay-over";

const SLOW_TO_DELETE_BYTES = 1_000_000;

export async function writeFiles(
  folder: string,
  files: ((RunFile | WorkFile) & { executable?: boolean })[],
): Promise<void> {
  const [made, pause] = [new Set<string>(), createYielder()];
  for (const file of files) {
    await pause();
    const location = path.join(folder, file.path);
    const parent = isFolderEntry(file) ? location : path.dirname(location);
    if (!made.has(parent)) fs.mkdirSync(parent, { recursive: true });
    made.add(parent);
    if (isFolderEntry(file)) continue;
    const descriptor = fs.openSync(location, "w", file.executable ? 0o755 : 0o644);
    try {
      for (const chunk of chunksOf("content" in file ? file.content : inMemory(file.bytes))) {
        fs.writeFileSync(descriptor, chunk);
        await pause();
      }
    } finally {
      fs.closeSync(descriptor);
    }
  }
}

/** Links are not followed. */
export function removeFolder(folder: string): Promise<void> {
  // Node's own way is slower, but copes with what a skill may leave, such as a name that isn't UTF-8.
  return removeQuickly(folder).catch(() => fs.promises.rm(folder, { recursive: true, force: true }));
}

async function removeQuickly(folder: string, pause = createYielder()): Promise<void> {
  for (const name of fs.readdirSync(folder)) {
    await pause();
    const location = path.join(folder, name);
    const stats = fs.lstatSync(location);
    if (stats.isDirectory()) await removeQuickly(location, pause);
    else if (stats.size > SLOW_TO_DELETE_BYTES) await fs.promises.unlink(location);
    else fs.unlinkSync(location);
  }
  fs.rmdirSync(folder);
}

/** The contents, by path, of those files that a finished run left as they were. */
export async function findUnchanged(folder: string, files: WorkFile[]): Promise<Map<string, Content>> {
  const [unchanged, pause] = [new Map<string, Content>(), createYielder()];
  for (const { path: name, content } of files) {
    await pause();
    if (await hasContent(path.join(folder, name), content, pause).catch(() => false))
      unchanged.set(name, content);
  }
  return unchanged;
}

async function hasContent(location: string, content: Content, pause: () => Promise<void>): Promise<boolean> {
  const stats = fs.lstatSync(location);
  if (!stats.isFile() || stats.size !== content.size) return false;
  const descriptor = fs.openSync(location, "r");
  try {
    for (const chunk of chunksOf(content)) {
      const found = Buffer.allocUnsafe(chunk.length);
      if (fs.readSync(descriptor, found) < chunk.length || !found.equals(chunk)) return false;
      await pause();
    }
    return true;
  } finally {
    fs.closeSync(descriptor);
  }
}
