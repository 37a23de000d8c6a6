import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { byLastItem, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

const notificationView = z.object({
  id: z.string(),
  title: messageView,
  body: messageView.nullable(),
  link: z.string().nullable(),
  createdAt: z.date(),
  readAt: z.date().nullable(),
});

export const listNotifications = defineQuery({
  name: "notifications.list",
  summary: "List your notifications, newest first.",
  route: "GET /notifications",
  permission: "signedIn",
  input: z.object(byLastItem(/^note_\w+$/)),
  output: pageOf(notificationView).extend({ unread: z.number() }),
  async handle({ limit, cursor }, { db, person }) {
    const visible = {
      userId: person.id,
      OR: [{ namespace: null }, { namespace: { in: [...person.rolesByNamespace.keys()] } }],
    };
    const rows = await db.notification.findMany({
      where: visible,
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      ...(cursor && { cursor: { id: cursor }, skip: 1 }),
      take: limit + 1,
    });
    const unread = await db.notification.count({ where: { ...visible, readAt: null } });
    const items = rows.map((row) => ({ ...row, title: readMessage(row.title), body: readMessage(row.body) }));
    return { ...toPage(items, limit, (last) => last.id), unread };
  },
});
