import type { Db } from "@/lib/platform/database/database";
import { msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

const RESOLVED = msg("request_not_pending", "The request is no longer pending.");

/** Once a request has been dealt with, its notifications are marked as read, and those not yet sent are discarded. */
export async function resolveNotifications(tx: Db, link: string): Promise<void> {
  // A locked notification is already being marked as read.
  await tx.$executeRaw`
    WITH discarded AS (
      UPDATE deliveries SET status = 'discarded', due_at = NULL, cause = ${writeMessage(RESOLVED)}
      WHERE link = ${link} AND status IN ('pending', 'failed')
        AND kind IN ('approval_needed', 'approval_expiring', 'review_needed', 'proposal_opened')
    )
    UPDATE notifications SET read_at = now()
    WHERE id IN (SELECT id FROM notifications WHERE link = ${link} AND read_at IS NULL FOR NO KEY UPDATE SKIP LOCKED)`;
}
