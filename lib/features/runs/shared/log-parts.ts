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
  if (run.status !== "running") return run;
  const log = await readLogParts(db, run.id);
  if (log) return { ...run, log };
  // It may have stopped since it was read, which deletes the parts.
  const stopped = await db.run.findFirst({
    where: { id: run.id, status: { not: "running" } },
    select: { log: true },
  });
  return { ...run, log: stopped?.log ?? "" };
}
