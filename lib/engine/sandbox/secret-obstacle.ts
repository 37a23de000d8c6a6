import type { Content } from "@/lib/platform/files/content";

import { type FileNotice, noticeFile } from "./file-notices";
import type { RunLog } from "./run-log";

/** Why the run's secrets forbid keeping this file, or null. A file that is kept without a full search gets a notice. */
export async function secretObstacle(
  path: string,
  content: Content,
  log: RunLog,
): Promise<FileNotice | null> {
  const result = log.mask.text(path) === path ? await log.mask.searchFile(content) : "found";
  if (result === "found") return "secret";
  if (result === "too_large") return "tooLarge";
  if (result === "unsupported") return "unsupported";
  if (result === "unreadable") noticeFile(log, path, "unchecked");
  return null;
}
