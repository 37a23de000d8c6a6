import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { countUnreadOf } from "./internal/visible-notifications";

/** For the sidebar. */
export const countUnread = defineQuery({
  name: "notifications.countUnread",
  summary: "Count your unread notifications.",
  permission: "signedIn",
  input: z.object({}),
  output: z.object({ unread: z.number() }),
  handle: async (_, { db, person }) => ({ unread: await countUnreadOf(db, person) }),
});
