// Measures a run's total disk use. The kernel limits only each file, and a quota or a mount would need privileges.

import type { Stats } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { type Failure, failure } from "../failure";

const INTERVAL_MS = 100;
/** For a run that only waits, of which a worker may hold a hundred. */
const IDLE_INTERVAL_MS = 2000;
/** A run that has written less than this is not blamed for a full disk. */
const NEGLIGIBLE_BYTES = 20_000_000;

export const fileTooLarge = () =>
  failure(
    "disk_limit",
    msg("run_file_too_large", "The run wrote a file larger than the limit of {limit} per file.", {
      limit: formatBytes(LIMITS.runFileBytes),
    }),
    "large_file",
  );

/** Resolves to a failure when the run exceeds a disk limit, or to null once `stopped` is aborted. */
export async function watchDisk(
  folders: string[],
  { listProcesses, lastRanAt }: { listProcesses: () => number[]; lastRanAt: () => number },
  stopped: AbortSignal,
): Promise<Failure | null> {
  let [pauseMs, startedAt] = [INTERVAL_MS, -Infinity];
  while (await sleep(pauseMs, true, { signal: stopped }).catch(() => false)) {
    if (lastRanAt() < startedAt && performance.now() < startedAt + IDLE_INTERVAL_MS) continue;
    startedAt = performance.now();
    const limitFailure = await checkDiskLimits(folders, listProcesses()).catch(() =>
      // Otherwise an unreadable folder would hide whatever is written to it.
      failure(
        "disk_limit",
        msg(
          "run_folder_unreadable",
          "The run created a folder that can't be read, so its disk use can't be measured.",
        ),
      ),
    );
    if (limitFailure) return limitFailure;
    pauseMs = Math.max(INTERVAL_MS, performance.now() - startedAt);
  }
  return null;
}

async function checkDiskLimits(folders: string[], processes: number[]): Promise<Failure | null> {
  // By inode, so that a file counts once even if it is moved or opened twice meanwhile.
  const sizes = new Map<number, number>();
  const count = ({ ino, blocks }: Stats) => sizes.set(ino, blocks * 512);
  // A temporary file is often deleted as soon as it is open.
  for (const { stats } of await listOpenFiles(processes)) if (stats.nlink === 0) count(stats);

  const waiting = [...folders];
  for (let folder = waiting.pop(); folder; folder = waiting.pop()) {
    const names = (await fs.readdir(folder).catch(ignoreIfGone)) ?? [];
    if (sizes.size + names.length > LIMITS.runDiskFiles)
      return failure(
        "disk_limit",
        msg("run_too_many_files", "The run had more than {max, number} files on disk at once.", {
          max: LIMITS.runDiskFiles,
        }),
      );
    for (const name of names) {
      const location = path.join(folder, name);
      const stats = await fs.lstat(location).catch(ignoreIfGone);
      if (stats) count(stats);
      if (stats?.isDirectory()) waiting.push(location);
    }
  }

  const used = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  if (used > LIMITS.runDiskBytes)
    return failure(
      "disk_limit",
      msg("run_disk_limit", "The run used more than the limit of {limit} of disk space.", {
        limit: formatBytes(LIMITS.runDiskBytes),
      }),
    );
  if (used < NEGLIGIBLE_BYTES) return null;
  const { bavail, bsize } = await fs.statfs(folders[0]!);
  return used > bavail * bsize
    ? failure(
        "disk_limit",
        msg(
          "worker_disk_low",
          "The run used {used} of disk space, more than the worker has left for other runs.",
          { used: formatBytes(used) },
        ),
      )
    : null;
}

function ignoreIfGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}

/** The regular files that these processes hold open. None on macOS, which has no /proc. */
export async function listOpenFiles(processes: number[]): Promise<{ location: string; stats: Stats }[]> {
  const files = [];
  for (const pid of processes) {
    for (const descriptor of await fs.readdir(`/proc/${pid}/fd`).catch(() => [])) {
      const link = `/proc/${pid}/fd/${descriptor}`;
      const stats = await fs.stat(link).catch(() => null);
      if (stats?.isFile()) files.push({ location: await fs.readlink(link).catch(() => ""), stats });
    }
  }
  return files;
}
