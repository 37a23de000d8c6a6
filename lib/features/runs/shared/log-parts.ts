// While a run is running, its log is a list of parts, so that each is written once. When it stops, the whole log is
// stored with the run, and a trigger deletes the parts.

import type { Db } from "@/lib/platform/database/database";

import type { RunStatus } from "../lifecycle/status";

/** What a running run has logged after its first `from` characters. */
export async function readLogParts(db: Db, runId: string, from = 0): Promise<string> {
  const parts = await db.logPart.findMany({
    where: { runId, endsAt: { gt: from } },
    orderBy: { endsAt: "asc" },
  });
  const text = parts.map((part) => part.text).join("");
  return text && text.slice(from - parts.at(-1)!.endsAt);
}

export async function withLiveLog<Run extends { id: string; status: RunStatus; log: string }>(
  db: Db,
  run: Run,
): Promise<Run> {
  return run.status === "running" ? { ...run, log: await readLogParts(db, run.id) } : run;
}
