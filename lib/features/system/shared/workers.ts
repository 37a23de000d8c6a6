import { type Machine, machineSchema } from "@/lib/engine/sandbox/machine";
import { databaseNow, type Db, Prisma, queryPlain } from "@/lib/platform/database/database";

/** A worker that has sent no heartbeat for this long counts as dead. */
const HEARTBEAT_TIMEOUT_MS = 30_000;

export async function recordHeartbeat(db: Db, id: string, { programs, ...machine }: Machine): Promise<void> {
  const seenAt = await databaseNow(db);
  const { count } = await db.worker.updateMany({ where: { id }, data: { seenAt } });
  if (count === 0) await db.worker.createMany({ data: { id, machine, programs, seenAt } });
  await db.worker.deleteMany({
    where: { seenAt: { lt: new Date(seenAt.getTime() - HEARTBEAT_TIMEOUT_MS) } },
  });
}

export async function recordMachine(db: Db, id: string, { programs, ...machine }: Machine): Promise<void> {
  await db.worker.updateMany({ where: { id }, data: { machine, programs } });
}

export async function removeWorker(db: Db, id: string): Promise<void> {
  await db.worker.deleteMany({ where: { id } });
}

/** One for each live worker. A machine has thousands of programs, so only those that are asked about are listed. */
export async function liveMachines(db: Db, programs: string[] = []): Promise<Machine[]> {
  const rows = await queryPlain<{ machine: object; programs: string[] }[]>(
    db,
    Prisma.sql`
    SELECT machine, ARRAY(SELECT name FROM unnest(${programs}::text[]) AS name WHERE name = ANY(programs)) AS programs
    FROM workers WHERE seen_at > now() - ${HEARTBEAT_TIMEOUT_MS} * interval '1 millisecond' ORDER BY id`,
  );
  return rows.map((row) => machineSchema.parse({ ...row.machine, programs: row.programs }));
}
