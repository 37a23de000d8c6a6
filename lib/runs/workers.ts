import type { Language } from "@/lib/bundle/executor";
import { databaseNow, type Transaction } from "@/lib/infra/database";
import type { Obstacle, SandboxReport } from "@/lib/sandbox/self-test";

const SILENCE_MS = 30_000;

export async function announceWorker(db: Transaction, id: string, sandbox: SandboxReport): Promise<void> {
  const seenAt = await databaseNow(db);
  await db.worker.upsert({ where: { id }, create: { id, sandbox, seenAt }, update: { seenAt } });
  await db.worker.deleteMany({ where: { seenAt: { lt: new Date(seenAt.getTime() - SILENCE_MS) } } });
}

export async function retireWorker(db: Transaction, id: string): Promise<void> {
  await db.worker.deleteMany({ where: { id } });
}

export async function reportsOfLiveWorkers(db: Transaction): Promise<SandboxReport[]> {
  const rows = await db.$queryRaw<{ sandbox: SandboxReport }[]>`
    SELECT sandbox FROM workers WHERE seen_at > now() - ${SILENCE_MS} * interval '1 millisecond'`;
  return rows.map((row) => row.sandbox);
}

/** What keeps every worker from a language. With no worker at all nothing is known, and runs wait in the queue. */
export function obstacleTo(language: Language, reports: SandboxReport[]): Obstacle | null {
  return reports.every((report) => report[language]) ? (reports[0]?.[language] ?? null) : null;
}
