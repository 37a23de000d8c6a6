import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byLastItem, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { deliveryStatus, deliveryView, toDeliveryView } from "./shared/delivery-view";

export const listDeliveries = defineQuery({
  name: "deliveries.list",
  summary: "List email and webhook deliveries, including pending ones, newest first.",
  route: "GET /deliveries",
  permission: "health.read",
  input: z.object({ receiver: id.optional(), status: deliveryStatus.optional(), ...byLastItem(/^msg_\w+$/) }),
  output: pageOf(deliveryView),
  async handle({ receiver, status, limit, cursor }, { db, authorize }) {
    await authorize({ namespace: null });
    const rows = await db.delivery.findMany({
      // The cursor's row is left out by its id, since its status may have changed.
      where: { receiverId: receiver, status, id: { not: cursor } },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      ...(cursor && { cursor: { id: cursor } }),
      take: limit + 1,
    });
    return toPage(rows.map(toDeliveryView), limit, (last) => last.id);
  },
});
