import { newId } from "@/lib/base/ids";
import type { Transaction } from "@/lib/infra/database";

interface Notice {
  title: string;
  body?: string | null;
  /** A page of the console. */
  link?: string | null;
}

/** Commits with the change that it tells of, so that it is sent exactly once. */
export async function notify(tx: Transaction, userIds: string[], notice: Notice): Promise<void> {
  await tx.notification.createMany({
    data: userIds.map((userId) => ({ id: newId("note"), userId, ...notice })),
  });
}
