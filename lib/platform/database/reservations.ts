// Shares a limit among all processes, for work that is under way and has no row of its own.

import { setTimeout as sleep } from "node:timers/promises";

import { newId } from "@/lib/platform/ids";
import { logFault } from "@/lib/platform/log";

import { database, type Db, Prisma, takeLock } from "./database";

/** What a dead process reserved is free again after this long. */
const EXPIRY_SECONDS = 30;
const RENEW_MS = 10_000;
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [50, 1000];

const EXPIRY = Prisma.sql`clock_timestamp() + ${EXPIRY_SECONDS} * interval '1 second'`;

/** SQL for the amount of `subject` that is reserved now. */
export function reservedOf(subject: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    SELECT coalesce(sum(amount), 0)::float FROM reservations
    WHERE subject = ${subject} AND expires_at > clock_timestamp())`;
}

interface Reservation {
  subject: string;
  amount: number;
  /** Asked under the subject's `takeLock`, until it answers true or throws. */
  hasRoom: (tx: Db) => Promise<boolean>;
  signal: AbortSignal;
}

/** Waits for room, and holds it while `work` runs. If `signal` ends the wait, this throws its reason. */
export async function withReservation<Result>(
  reservation: Reservation,
  work: () => Promise<Result>,
): Promise<Result> {
  const { signal } = reservation;
  const id = newId("lease");
  for (let wait = FIRST_WAIT_MS; !(await reserve(id, reservation)); wait *= 2) {
    await sleep(Math.min(wait, LONGEST_WAIT_MS), null, { signal }).catch(() => signal.throwIfAborted());
  }
  const renew = () => database().$executeRaw`UPDATE reservations SET expires_at = ${EXPIRY} WHERE id = ${id}`;
  const renewing = setInterval(() => void renew().catch(logFault), RENEW_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(renewing);
    await database().reservation.deleteMany({ where: { id } }).catch(logFault);
  }
}

function reserve(id: string, { subject, amount, hasRoom }: Reservation): Promise<boolean> {
  return database().$transaction(async (tx) => {
    await takeLock(tx, subject);
    if (!(await hasRoom(tx))) return false;
    await tx.$executeRaw`
      WITH expired AS (DELETE FROM reservations WHERE subject = ${subject} AND expires_at < clock_timestamp())
      INSERT INTO reservations (id, subject, amount, expires_at) VALUES (${id}, ${subject}, ${amount}, ${EXPIRY})`;
    return true;
  });
}
