import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { Refusal } from "@/lib/platform/errors/errors";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { type Failure, failure } from "./failure";
import { noticeFile } from "./file-notices";
import type { RunLog } from "./run-log";
import { secretObstacle } from "./secret-obstacle";

export interface RunFile {
  path: string;
  bytes: Uint8Array;
}

export type SandboxFile = RunFile & { executable: boolean };

/** The files that a finished run left in its folder. Links are never followed, because this runs outside the jail. */
export async function collectArtifacts(
  folder: string,
  inputs: RunFile[],
  log: RunLog,
  /** Files that need no second reading. */
  unchanged?: Map<string, Uint8Array>,
): Promise<RunFile[] | Failure> {
  const tooMuch = failure(
    "output_limit",
    msg("artifacts_too_large", "The run's files exceed the limit of {files} files or {size}.", {
      files: LIMITS.runFiles,
      size: formatBytes(LIMITS.runFileBytes),
    }),
  );
  const listed = await listFolder(folder).catch((error: unknown) => (error instanceof Refusal ? null : []));
  // The listing has composed accents, and a workspace keeps a name as it was written.
  const given = new Map(inputs.map((file) => [file.path.normalize(), file.bytes]));
  if (!listed || listed.length > LIMITS.runFiles + inputs.length) return tooMuch;

  const artifacts: RunFile[] = [];
  let total = 0;
  for (const { path, size, link, read } of listed) {
    const original = given.get(path);
    if (original?.length !== size && total + size > LIMITS.runFileBytes) return tooMuch;
    if (link || /\p{Cc}/u.test(path) || Buffer.byteLength(path) > 1024) {
      noticeFile(log, path, "link");
      continue;
    }
    try {
      const bytes = unchanged?.get(path) ?? (await read());
      if (original && Buffer.compare(original, bytes) === 0) continue;
      const obstacle = await secretObstacle(path, bytes, log);
      if (obstacle) noticeFile(log, path, obstacle);
      else {
        total += size;
        artifacts.push({ path, bytes });
      }
    } catch {
      noticeFile(log, path, "unreadable");
    }
  }
  return total > LIMITS.runFileBytes || artifacts.length > LIMITS.runFiles ? tooMuch : artifacts;
}
