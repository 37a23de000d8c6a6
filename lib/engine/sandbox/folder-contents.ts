// A workspace can hold thousands of small files. For those, a trip to Node's thread pool costs ten times as much as the
// system call, so these functions use synchronous calls, and yield often enough for other runs to keep their leases.

import fs from "node:fs";
import path from "node:path";
import { setImmediate } from "node:timers/promises";

import { attempt } from "es-toolkit";

import type { RunFile } from "./artifacts";
import { isFolderEntry } from "./workspace/lay-over";

const SLICE_MS = 10;

async function forEachInSlices<Item>(items: Item[], handle: (item: Item) => void): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    handle(item);
    if (performance.now() - since < SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}

export function writeFiles(folder: string, files: (RunFile & { executable?: boolean })[]): Promise<void> {
  const made = new Set<string>();
  return forEachInSlices(files, (file) => {
    const location = path.join(folder, file.path);
    const parent = isFolderEntry(file) ? location : path.dirname(location);
    if (!made.has(parent)) fs.mkdirSync(parent, { recursive: true });
    made.add(parent);
    if (!isFolderEntry(file))
      fs.writeFileSync(location, file.bytes, { mode: file.executable ? 0o755 : 0o644 });
  });
}

/** `fs.rm` makes several calls for each entry, where one does. Links are not followed. */
export async function removeFolder(folder: string): Promise<void> {
  const entries = await fs.promises.readdir(folder, { withFileTypes: true });
  await Promise.all(
    entries.map((entry) =>
      (entry.isDirectory() ? removeFolder : fs.promises.unlink)(path.join(folder, entry.name)),
    ),
  );
  await fs.promises.rmdir(folder);
}

/** The contents, by path, of those files that a finished run left as they were. */
export async function findUnchanged(folder: string, files: RunFile[]): Promise<Map<string, Uint8Array>> {
  const unchanged = new Map<string, Uint8Array>();
  await forEachInSlices(files, ({ path: name, bytes }) => {
    const location = path.join(folder, name);
    const [, isSame] = attempt(() => {
      const stats = fs.lstatSync(location);
      return stats.isFile() && stats.size === bytes.length && fs.readFileSync(location).equals(bytes);
    });
    if (isSame) unchanged.set(name, bytes);
  });
  return unchanged;
}
