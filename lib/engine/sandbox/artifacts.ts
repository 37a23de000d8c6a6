import { listFolder } from "@/lib/engine/bundle/upload/folder";
import { messageOf, Refusal } from "@/lib/platform/errors/errors";
import { formatBytes, LIMITS } from "@/lib/platform/limits";

import { type Failure, failure } from "./failure";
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
    `The run left more than ${LIMITS.runFiles} files or ${formatBytes(LIMITS.runFileBytes)}, which is the limit.`,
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
    try {
      if (link || /\p{Cc}/u.test(path) || Buffer.byteLength(path) > 1024)
        throw new Error("it is a link, or its name can't be stored.");
      const bytes = unchanged?.get(path) ?? (await read());
      if (original && Buffer.compare(original, bytes) === 0) continue;
      const obstacle = await secretObstacle(path, bytes, log);
      if (obstacle) throw new Error(obstacle);
      total += size;
      artifacts.push({ path, bytes });
    } catch (error) {
      log.notice(`${JSON.stringify(log.mask.text(path).slice(0, 200))} was not kept: ${messageOf(error)}`);
    }
  }
  return total > LIMITS.runFileBytes || artifacts.length > LIMITS.runFiles ? tooMuch : artifacts;
}
