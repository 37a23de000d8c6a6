import { z } from "zod";

import { databaseNow } from "@/lib/platform/database/database";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { readMessage } from "@/lib/platform/messages/stored";

import { deliveryView, toDeliveryView } from "./shared/delivery-view";

export const retryDelivery = defineMutation({
  name: "deliveries.retry",
  summary: "Retry a failed or pending delivery now.",
  route: "POST /deliveries/{id}/retry",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ id }),
  output: deliveryView,
  async handle({ id }, { tx, authorize }) {
    await authorize({ namespace: null });
    const { count } = await tx.delivery.updateMany({
      where: { id, status: { in: ["pending", "failed"] } },
      data: { status: "pending", dueAt: await databaseNow(tx) },
    });
    const result = await tx.delivery.findUnique({ where: { id } });
    if (!result) throw new Refusal("not_found", notFound(id));
    if (count === 0)
      throw new Refusal(
        "conflict",
        result.status === "sent"
          ? msg("delivery_already_sent", "This notification was already sent.")
          : msg("delivery_discarded", "This notification was discarded. {cause}", {
              cause: readMessage(result.cause) ?? "",
            }),
      );
    return { result: toDeliveryView(result), audit: { after: { to: result.to } } };
  },
});
