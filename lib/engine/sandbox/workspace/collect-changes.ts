import fs from "node:fs/promises";
import path from "node:path";

import { sumBy } from "es-toolkit";

import { streamFile } from "@/lib/engine/bundle/upload/folder";
import { isIgnoredPath } from "@/lib/engine/bundle/upload/source-file";
import type { Content } from "@/lib/platform/files/content";
import { type ContentStore, SpoolError } from "@/lib/platform/files/spool";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import type { WorkFile } from "../artifacts";
import { type Failure, failure } from "../failure";
import { type FileNotice, noticeFile } from "../file-notices";
import type { RunLog } from "../run-log";
import { secretObstacle } from "../secret-obstacle";
import { isFolderEntry } from "./lay-over";

export interface WorkspaceChanges {
  written: WorkFile[];
  removed: string[];
}

interface Listed {
  path: string;
  size: number;
}

const MAX_PATH_BYTES = 1024;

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
  before: WorkFile[],
  { log, spool }: { log: RunLog; spool: ContentStore },
  /** Files that need no second reading. */
  unchanged = new Map<string, Content>(),
): Promise<WorkspaceChanges | Failure> {
  const skip = (name: string, kind: FileNotice) => noticeFile(log, name, kind);
  const listed = await listEntries(folder, "", unchanged, skip);
  const tooLarge = workspaceLimitFailure(listed);
  if (tooLarge) return tooLarge;

  const unmatched = new Map(before.map((file) => [file.path, file.content]));
  const written: WorkFile[] = [];
  for (const entry of listed) {
    const name = entry.path;
    const content = unchanged.get(name) ?? (await copyEntry(folder, entry, spool));
    if (!content) skip(name, "unreadable");
    else if (unmatched.get(name)?.hash === content.hash) unmatched.delete(name);
    else {
      const obstacle = await secretObstacle(name, content, log);
      if (obstacle) skip(name, obstacle);
      else written.push({ path: name, content });
    }
  }
  // What is left has been deleted or replaced.
  return { written, removed: [...unmatched.keys()] };
}

/** Null if it can't be read. */
function copyEntry(folder: string, entry: Listed, spool: ContentStore): Promise<Content | null> {
  const open = () => fs.open(path.join(folder, entry.path), fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
  return spool.add(isFolderEntry(entry) ? [] : streamFile(open, entry.size)).catch((error: unknown) => {
    if (error instanceof SpoolError) throw error;
    return null;
  });
}

/** Unlike an upload's listing, this keeps empty folders, and names exactly as they were written. */
async function listEntries(
  root: string,
  prefix: string,
  unchanged: Map<string, Content>,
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
    else if (known) entries.push({ path: relative, size: known.size });
    else if (canBeStored && stats?.isFile()) entries.push({ path: relative, size: stats.size });
    else if (canBeStored && stats?.isDirectory()) {
      const inside = await listEntries(root, `${relative}/`, unchanged, skip);
      entries.push(...(inside.length > 0 ? inside : [{ path: `${relative}/`, size: 0 }]));
    } else skip(relative, "link");
  }
  return entries;
}
