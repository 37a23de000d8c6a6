import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Content, hashChunks } from "@/lib/platform/files/content";
import { type ContentStore, SpoolError } from "@/lib/platform/files/spool";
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

/** A file of a run's working folder, which may be large. */
export interface WorkFile {
  path: string;
  content: Content;
}

export type SandboxFile = RunFile & { executable: boolean };

/** The files that a finished run left in its folder. Links are never followed, because this runs outside the jail. */
export async function collectArtifacts(
  folder: string,
  inputs: WorkFile[],
  { log, spool }: { log: RunLog; spool: ContentStore },
  /** Files that need no second reading. */
  unchanged?: Map<string, Content>,
): Promise<WorkFile[] | Failure> {
  const tooMuch = failure(
    "output_limit",
    msg("artifacts_too_large", "The run's files exceed the limit of {files} files or {size}.", {
      files: LIMITS.runFiles,
      size: formatBytes(LIMITS.runFileBytes),
    }),
  );
  const listed = await listFolder(folder).catch((error: unknown) => (error instanceof Refusal ? null : []));
  // The listing has composed accents, and a workspace keeps a name as it was written.
  const given = new Map(inputs.map((file) => [file.path.normalize(), file.content]));
  if (!listed || listed.length > LIMITS.runFiles + inputs.length) return tooMuch;

  const artifacts: WorkFile[] = [];
  let total = 0;
  for (const { path, size, link, stream } of listed) {
    const original = given.get(path);
    if (original?.size !== size && total + size > LIMITS.runFileBytes) return tooMuch;
    if (link || /\p{Cc}/u.test(path) || Buffer.byteLength(path) > 1024) {
      noticeFile(log, path, "link");
      continue;
    }
    if (original && unchanged?.get(path) === original) continue;
    try {
      if (original?.size === size && original.hash === (await hashChunks(stream!()))) continue;
      const content = await spool.add(stream!());
      const obstacle = await secretObstacle(path, content, log);
      if (obstacle) noticeFile(log, path, obstacle);
      else {
        total += size;
        artifacts.push({ path, content });
      }
    } catch (error) {
      if (error instanceof SpoolError) throw error;
      noticeFile(log, path, "unreadable");
    }
  }
  return total > LIMITS.runFileBytes || artifacts.length > LIMITS.runFiles ? tooMuch : artifacts;
}
