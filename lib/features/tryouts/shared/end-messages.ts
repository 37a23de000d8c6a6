import type { Db, Prisma } from "@/lib/platform/database/database";
import { type Message, msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

export const IS_ACTIVE = { status: { in: ["queued", "running"] } } satisfies Prisma.TryoutMessageWhereInput;

export const WORKER_STOPPED = msg(
  "try_worker_stopped",
  "The worker stopped before the model had finished. Send the message again.",
);

/** Ends the messages that haven't ended yet, and returns their number. A worker that has one then drops it. */
export async function endMessages(
  db: Db,
  where: Prisma.TryoutMessageWhereInput,
  status: "failed" | "cancelled",
  reason?: Message,
): Promise<number> {
  const { count } = await db.tryoutMessage.updateMany({
    where: { ...where, ...IS_ACTIVE },
    data: { status, reason: writeMessage(reason), finishedAt: new Date() },
  });
  return count;
}
