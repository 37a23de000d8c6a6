import type { RunLog } from "./run-log";

/** Why the run's secrets forbid keeping this file, or null. A file that is kept without a full search gets a notice. */
export async function secretObstacle(path: string, bytes: Uint8Array, log: RunLog): Promise<string | null> {
  const result = log.mask.text(path) === path ? await log.mask.searchFile(bytes) : "found";
  if (result === "found") return "it holds a secret.";
  if (result === "too_large") return "it unpacks to more than can be checked for secrets.";
  if (result === "unreadable")
    log.notice(
      `${JSON.stringify(path.slice(0, 200))} was not fully checked for secrets, because it is encrypted, damaged or compressed in an unsupported format.`,
    );
  return null;
}
