import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/platform/kernel/paging";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { receiverView } from "./shared/receivers";

const listedReceiver = receiverView.extend({
  /** The latest delivery that was attempted, or null if there is none. Its cause is null unless it failed. */
  lastDelivery: z.object({ cause: messageView.nullable() }).nullable(),
});

export type ListedReceiver = z.output<typeof listedReceiver>;

export const listReceivers = defineQuery({
  name: "receivers.list",
  summary: "List the mail server and the webhooks that notifications go to.",
  route: "GET /receivers",
  permission: "health.read",
  input: z.object(byOffset),
  output: pageOf(listedReceiver),
  async handle(paging, { db, authorize }) {
    await authorize({ namespace: null });
    const receivers = await db.receiver.findMany({ orderBy: [{ name: "asc" }, { id: "asc" }] });
    const newest = await db.$queryRaw<{ id: string; cause: string | null }[]>`
      SELECT DISTINCT ON (receiver_id) receiver_id AS id, cause FROM deliveries
      WHERE attempts > 0 AND status <> 'discarded' ORDER BY receiver_id, created_at DESC`;
    const lastOf = new Map(newest.map(({ id, cause }) => [id, { cause: readMessage(cause) }]));
    const listed = receivers.map((receiver) => ({
      ...receiver,

      lastDelivery: lastOf.get(receiver.id) ?? null,
    }));
    return sliceToPage(listed, paging);
  },
});
