import { z } from "zod";

import type { Delivery } from "@/lib/platform/database/database";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

/** How long a finished delivery stays in the log. */
export const DAYS_KEPT = 30;

export const deliveryStatus = z.enum(["pending", "sent", "failed", "discarded"]);

export const deliveryView = z.object({
  /** Also its `webhook-id`. */
  id: z.string(),
  receiverId: z.string(),
  to: z.string(),
  kind: z.string(),
  title: messageView,
  status: deliveryStatus,
  attempts: z.number(),
  cause: messageView.nullable(),
  dueAt: z.date().nullable(),
  createdAt: z.date(),
});

export type DeliveryView = z.output<typeof deliveryView>;

export function toDeliveryView(delivery: Delivery): z.input<typeof deliveryView> {
  return { ...delivery, title: readMessage(delivery.title), cause: readMessage(delivery.cause) };
}
