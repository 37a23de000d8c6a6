import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { findReceiver, receiverView } from "./shared/receivers";

export const removeReceiver = defineMutation({
  name: "receivers.remove",
  summary: "Remove a webhook or the mail server. Pending deliveries are discarded.",
  route: "DELETE /receivers/{id}",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ id }),
  output: receiverView,
  async handle({ id }, { tx, authorize }) {
    const receiver = await authorize(findReceiver(tx, id));
    await tx.receiver.deleteMany({ where: { id } });
    // Its pending deliveries become due, so that a worker fails them and the delivery log says why.
    await tx.delivery.updateMany({
      where: { receiverId: id, status: "pending" },
      data: { dueAt: new Date() },
    });
    return { result: receiver, audit: { before: { name: receiver.name, host: receiver.host } } };
  },
});
