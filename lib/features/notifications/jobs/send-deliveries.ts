import { databaseNow, type Delivery, type Receiver, type Db } from "@/lib/platform/database/database";
import { defineJob, type JobItem, type PrepareContext } from "@/lib/platform/jobs/job";
import { can } from "@/lib/platform/kernel/access";
import { INSTANCE_ADMIN, loadPeople } from "@/lib/platform/kernel/people";
import type { Permission } from "@/lib/platform/kernel/roles";
import { logFault } from "@/lib/platform/log";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { reservePost } from "../internal/rate-limits";
import { type EmailBody, type SendFailure, sendMessage } from "../internal/send";
import { writeInvitationMail, writeResetMail } from "../shared/link-mails";
import { notify } from "../shared/notify";
import { isSubscribed, MAIL_SERVER } from "../shared/receivers";

const [MINUTE, HOUR] = [60, 3600];
/** The wait after each failed attempt, in seconds: about a day in all. */
const BACKOFF = [5, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 8 * HOUR, 8 * HOUR];

/** A delivery that is discarded should no longer be sent. It has not failed, so no admin is notified. */
type Unsent = SendFailure & { isDiscarded?: true };

const OVER_RATE_LIMIT: Unsent = {
  cause: msg("delivery_rate_limited", "The webhook has reached its rate limit."),
};

const discard = (cause: Message): Unsent => ({ cause, isFinal: true, isDiscarded: true });

/** Each item is a receiver, which gets its deliveries one at a time. So a slow receiver keeps only itself waiting. */
export const sendDeliveries = defineJob({
  name: "deliveries.send",
  summary: phrase("Send pending emails and webhook messages."),
  overlapAfterMs: 0,
  due: (db) => db.$queryRaw<JobItem[]>`
    SELECT DISTINCT receiver_id AS id FROM deliveries WHERE due_at <= clock_timestamp()`,
  async prepare({ id }, context) {
    const delivery = await context.withConnection(() => findNextDelivery(context.db, id));
    if (!delivery) return null;
    const failure = await attempt(delivery, context).catch((error: unknown): Unsent => {
      context.signal.throwIfAborted();
      logFault(error, { delivery: delivery.id });
      return { cause: msg("delivery_internal_error", "Sending failed. See the server log for the cause.") };
    });
    // Neither a rate limit nor a stopping worker uses up an attempt. The delivery stays due.
    if (failure === OVER_RATE_LIMIT || (failure && context.signal.aborted)) return null;
    return { delivery, failure };
  },
  async handle(_, { tx, prepared: { delivery, failure } }) {
    const wait = failure && secondsUntilRetry(delivery.attempts, failure);
    await tx.delivery.updateMany({
      // A delivery that was discarded during a failed attempt stays discarded.
      where: { id: delivery.id, ...(failure && { status: "pending" }) },
      data: {
        status: !failure ? "sent" : wait ? "pending" : failure.isDiscarded ? "discarded" : "failed",
        attempts: delivery.attempts + 1,
        cause: writeMessage(failure?.cause),
        dueAt: wait ? new Date((await databaseNow(tx)).getTime() + wait * 1000) : null,
      },
    });
    if (failure && !wait && !failure.isDiscarded) await notifyOfFailedDelivery(tx);
    return { hasMore: true };
  },
});

async function findNextDelivery(db: Db, receiverId: string): Promise<Delivery | null> {
  const [next] = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM deliveries WHERE receiver_id = ${receiverId} AND due_at <= clock_timestamp() ORDER BY due_at LIMIT 1`;
  return next ? db.delivery.findUnique({ where: next }) : null;
}

/** Returns null if the receiver accepted the delivery. */
async function attempt(
  delivery: Delivery,
  { db, signal, withConnection }: PrepareContext,
): Promise<Unsent | null> {
  const checked = await withConnection(() => checkDelivery(db, delivery));
  return "cause" in checked
    ? checked
    : sendMessage(checked.receiver, { ...delivery, email: checked.email }, signal);
}

/** Checks access again, since a day may have passed, and writes the body of an email that holds a secret link. */
async function checkDelivery(
  db: Db,
  delivery: Delivery,
): Promise<Unsent | { receiver: Receiver; email?: EmailBody }> {
  const { receiverId, namespace, to } = delivery;
  const receiver = await db.receiver.findUnique({ where: { id: receiverId } });
  if (!receiver)
    return {
      cause: msg("delivery_destination_removed", "The webhook or mail server was removed."),
      isFinal: true,
    };
  if (receiverId !== MAIL_SERVER) {
    if (!(await isSubscribed(db, receiver, namespace)))
      return discard(
        msg("delivery_unsubscribed", "This webhook is no longer subscribed to {namespace}.", {
          namespace: namespace ?? "",
        }),
      );
    return (await reservePost(receiver)) > 0 ? OVER_RATE_LIMIT : { receiver };
  }
  if (delivery.kind === "invitation") {
    const email = await writeInvitationMail(delivery.id);
    return email
      ? { receiver, email }
      : discard(msg("delivery_invitation_ended", "The invitation can no longer be accepted."));
  }
  const [person] = await loadPeople(db, { email: to });
  if (!person || (namespace && !can(person, delivery.permission as Permission, namespace)))
    return discard(msg("delivery_role_lost", "The recipient no longer has the required role."));
  if (delivery.kind !== "password_reset") return { receiver };
  const email = await writeResetMail(person.id, delivery.createdAt);
  return email
    ? { receiver, email }
    : {
        cause: msg("delivery_reset_expired", "The request has expired. The user can request a new link."),
        isFinal: true,
      };
}

/** Null means give up. The jitter keeps deliveries that failed together from being retried together. */
function secondsUntilRetry(
  earlierAttempts: number,
  { isFinal, waitSeconds = 0 }: SendFailure,
): number | null {
  const planned = BACKOFF[earlierAttempts];
  if (isFinal || !planned) return null;
  return Math.max(planned * (1 + Math.random() / 10), Math.min(waitSeconds, HOUR));
}

/** Notifies instance admins in the console only, except those who have not read the previous such notification. */
async function notifyOfFailedDelivery(tx: Db): Promise<void> {
  const link = "/settings/notifications?status=failed";
  const admins = await loadPeople(tx, {
    roles: { some: INSTANCE_ADMIN },
    notifications: { none: { link, readAt: null } },
  });
  await notify(tx, admins, {
    namespace: null,
    title: msg("delivery_failed", "A notification could not be delivered"),
    link,
  });
}
