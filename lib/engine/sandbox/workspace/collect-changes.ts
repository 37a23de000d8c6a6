import fs from "node:fs/promises";
import path from "node:path";

import { sumBy } from "es-toolkit";
import pLimit from "p-limit";

import { isIgnoredPath } from "@/lib/engine/bundle/upload/source-file";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import type { RunFile } from "../artifacts";
import { type Failure, failure } from "../failure";
import { type FileNotice, noticeFile } from "../file-notices";
import type { RunLog } from "../run-log";
import { secretObstacle } from "../secret-obstacle";
import { isFolderEntry } from "./lay-over";

export interface WorkspaceChanges {
  written: RunFile[];
  removed: string[];
}

interface Listed {
  path: string;
  size: number;
}

const MAX_PATH_BYTES = 1024;
const CONCURRENCY = 16;

/** Null if a workspace may hold these entries. */
export function workspaceLimitFailure(entries: Listed[]): Failure | null {
  if (entries.length <= LIMITS.workspaceFiles && sumBy(entries, ({ size }) => size) <= LIMITS.workspaceBytes)
    return null;
  return failure(
    "output_limit",
    msg(
      "workspace_too_large",
      "The workspace would exceed the limit of {files, number} files or {size}. The run's changes to the workspace were not saved.",
      { files: LIMITS.workspaceFiles, size: formatBytes(LIMITS.workspaceBytes) },
    ),
    "full_workspace",
  );
}

/** How a finished run's folder differs from `before`. Links are never followed, because this runs outside the jail. */
export async function collectChanges(
  folder: string,
  before: RunFile[],
  log: RunLog,
  /** Files that need no second reading. */
  unchanged = new Map<string, Uint8Array>(),
): Promise<WorkspaceChanges | Failure> {
  const skip = (name: string, kind: FileNotice) => noticeFile(log, name, kind);
  const listed = await listEntries(folder, "", unchanged, skip);
  const tooLarge = workspaceLimitFailure(listed);
  if (tooLarge) return tooLarge;

  const unmatched = new Map(before.map((file) => [file.path, file.bytes]));
  const written: RunFile[] = [];
  await pLimit(CONCURRENCY).map(listed, async (entry) => {
    const name = entry.path;
    const bytes = isFolderEntry(entry)
      ? new Uint8Array()
      : (unchanged.get(name) ?? (await readFile(path.join(folder, name))));
    const original = unmatched.get(name);
    if (!bytes) skip(name, "unreadable");
    else if (original && Buffer.compare(original, bytes) === 0) unmatched.delete(name);
    else {
      const obstacle = await secretObstacle(name, bytes, log);
      if (obstacle) skip(name, obstacle);
      else written.push({ path: name, bytes });
    }
  });
  // What is left has been deleted or replaced.
  return { written, removed: [...unmatched.keys()] };
}

const readFile = (location: string) =>
  fs.readFile(location, { flag: fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW }).catch(() => null);

/** Unlike an upload's listing, this keeps empty folders, and names exactly as they were written. */
async function listEntries(
  root: string,
  prefix: string,
  unchanged: Map<string, Uint8Array>,
  skip: (name: string, kind: FileNotice) => void,
): Promise<Listed[]> {
  const entries: Listed[] = [];
  for (const name of await fs.readdir(path.join(root, prefix)).catch(() => [])) {
    const relative = prefix + name;
    const known = unchanged.get(relative);
    // A name that is not UTF-8 is listed with replacement characters, and so is not found.
    const stats = known ? null : await fs.lstat(path.join(root, relative)).catch(() => null);
    const canBeStored = !/\p{Cc}/u.test(name) && Buffer.byteLength(relative) <= MAX_PATH_BYTES;
    if (isIgnoredPath(name)) skip(relative, "ignored");
    else if (known) entries.push({ path: relative, size: known.length });
    else if (canBeStored && stats?.isFile()) entries.push({ path: relative, size: stats.size });
    else if (canBeStored && stats?.isDirectory()) {
      const inside = await listEntries(root, `${relative}/`, unchanged, skip);
      entries.push(...(inside.length > 0 ? inside : [{ path: `${relative}/`, size: 0 }]));
    } else skip(relative, "link");
  }
  return entries;
}
