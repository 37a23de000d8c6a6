import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { byLastItem, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { countUnreadOf, visibleNotifications } from "./internal/visible-notifications";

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
    const rows = await db.notification.findMany({
      where: visibleNotifications(person),
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      ...(cursor && { cursor: { id: cursor }, skip: 1 }),
      take: limit + 1,
    });
    const unread = await countUnreadOf(db, person);
    const items = rows.map((row) => ({ ...row, title: readMessage(row.title), body: readMessage(row.body) }));
    return { ...toPage(items, limit, (last) => last.id), unread };
  },
});
