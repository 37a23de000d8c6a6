import type { Db } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
import { can } from "@/lib/platform/kernel/access";
import { loadPeople } from "@/lib/platform/kernel/people";
import type { Permission } from "@/lib/platform/kernel/roles";
import { SERVICE_ACCOUNTS } from "@/lib/platform/kernel/service-accounts";
import { type Message, msg, paragraphs } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";
import { DEFAULT_LANGUAGE } from "@/lib/platform/messages/translator";

import { contactsOf } from "../internal/service-account-contacts";
import type { NotificationKind } from "./kinds";
import { isSubscribed, MAIL_SERVER } from "./receivers";

/** Someone to notify, if they hold this permission in the notification's namespace. */
export interface Recipient {
  id: string;
  /** By default, they only need to be able to see the namespace. */
  permission?: Permission;
  /** If the recipient is a service account: the maker of the token concerned, who is notified in its place. */
  tokenMakerId?: string | null;
}

interface NewNotification {
  /** Null if it is about the whole instance and names no skill. */
  namespace: string | null;
  title: Message;
  /** Never leaves the console, so it may hold a reason, an error or what an agent wrote. */
  body?: Message | null;
  /** A page of the console. */
  link?: string | null;
}

/** A notification that has a kind also goes out by email and webhook, as its title and its link. */
interface OutgoingNotification extends NewNotification {
  kind: NotificationKind;
  link: string;
  /** The title for webhooks, if `title` addresses the reader as "you". */
  sharedTitle?: Message;
}

/**
 * Stores a notification and its deliveries in the transaction of the change. A worker sends the deliveries later.
 * Call it once for an event, even with no recipients: each call is one message to a webhook.
 */
export async function notify(
  tx: Db,
  recipients: (string | Recipient)[],
  notification: OutgoingNotification | (NewNotification & { kind?: never }),
): Promise<void> {
  const { people, forwarded } = await replaceServiceAccounts(tx, recipients);
  const allowed = await filterAllowed(tx, people, notification.namespace);
  const { link, namespace } = notification;
  await tx.notification.createMany({
    data: Array.from(allowed.keys(), (userId) => {
      const account = forwarded.get(userId);
      const { title, body } = account ? asForwarded(notification, account) : notification;
      return {
        id: newId("note"),
        userId,
        link,
        namespace,
        title: writeMessage(title),
        body: writeMessage(body),
      };
    }),
  });
  if (notification.kind) await queueDeliveries(tx, allowed, forwarded, notification);
}

/** Nobody reads a service account's notifications. `forwarded` has the account's name for each person who gets them. */
async function replaceServiceAccounts(tx: Db, recipients: (string | Recipient)[]) {
  const given = recipients.map((each): Recipient => (typeof each === "string" ? { id: each } : each));
  const where = { ...SERVICE_ACCOUNTS, id: { in: given.map(({ id }) => id) } };
  const accounts =
    given.length > 0 ? await tx.user.findMany({ where, select: { id: true, name: true } }) : [];
  const people = given.filter(({ id }) => !accounts.some((account) => account.id === id));
  const forwarded = new Map<string, string>();
  for (const account of accounts) {
    const { permission, tokenMakerId } = given.find(({ id }) => id === account.id)!;
    for (const id of await contactsOf(tx, account.id, tokenMakerId)) {
      if (people.some((person) => person.id === id)) continue;
      people.push({ id, permission });
      forwarded.set(id, account.name);
    }
  }
  return { people, forwarded };
}

function asForwarded(
  { title, sharedTitle, body }: NewNotification & { sharedTitle?: Message },
  account: string,
) {
  const note = msg("notified_on_behalf", "You receive this notification on behalf of {account}.", {
    account,
  });
  return { title: sharedTitle ?? title, body: body ? paragraphs(body, note) : note };
}

/** The ids of the recipients who may be notified now, each with the permission that they need. */
async function filterAllowed(
  tx: Db,
  recipients: Recipient[],
  namespace: NewNotification["namespace"],
): Promise<Map<string, Permission>> {
  const needed = new Map<string, Permission>(
    recipients.map(({ id, permission = "skills.read" }) => [id, permission]),
  );
  if (!namespace || needed.size === 0) return needed;
  const people = await loadPeople(tx, { id: { in: [...needed.keys()] } });
  return new Map(
    people
      .filter((person) => can(person, needed.get(person.id)!, namespace))
      .map(({ id }) => [id, needed.get(id)!]),
  );
}

async function queueDeliveries(
  tx: Db,
  allowed: Map<string, Permission>,
  forwarded: Map<string, string>,
  notification: OutgoingNotification,
): Promise<void> {
  const { kind, namespace, link, title, sharedTitle = title } = notification;
  const addressed: {
    receiverId: string;
    to: string;
    title: Message;
    language: string;
    permission?: Permission;
  }[] = [];
  for (const receiver of await tx.receiver.findMany()) {
    if (receiver.id === MAIL_SERVER) {
      const people = await tx.user.findMany({
        where: { id: { in: [...allowed.keys()] }, disabledAt: null, NOT: { mutedKinds: { has: kind } } },
        select: { id: true, email: true, language: true, browserLanguage: true },
      });
      for (const { id, email, language, browserLanguage } of people)
        addressed.push({
          receiverId: receiver.id,
          to: email,
          language: language ?? browserLanguage ?? DEFAULT_LANGUAGE,
          title: forwarded.has(id) ? sharedTitle : title,
          permission: allowed.get(id),
        });
    } else if (receiver.kinds.includes(kind) && (await isSubscribed(tx, receiver, namespace))) {
      addressed.push({
        receiverId: receiver.id,
        to: receiver.name,
        title: sharedTitle,
        language: receiver.language,
      });
    }
  }
  if (addressed.length === 0) return;
  await tx.delivery.createMany({
    data: addressed.map((each) => ({
      ...each,
      id: newId("msg"),
      title: writeMessage(each.title),
      kind,
      namespace,
      link,
    })),
  });
}
