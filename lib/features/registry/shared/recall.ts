import type { Message } from "@/lib/platform/messages/message";

import { isBelowMinimum, loadObstacle, type VersionStanding } from "./versions";

export const RECALL_CAUSES = ["archived", "yanked", "below_minimum"] as const;

export interface Recall {
  cause: (typeof RECALL_CAUSES)[number];
  reason: Message;
}

/** Why installed copies of this version must be replaced or removed; null if they may stay. */
export function recallOf(version: VersionStanding): Recall | null {
  const cause = causeOf(version);
  return cause && { cause, reason: loadObstacle(version)!.reason };
}

function causeOf({ skill, number, state }: VersionStanding): Recall["cause"] | null {
  if (skill.archivedAt) return "archived";
  if (state === "yanked") return "yanked";
  return state === "ready" && isBelowMinimum(number, skill) ? "below_minimum" : null;
}
