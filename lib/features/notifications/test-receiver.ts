import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { reservePost } from "./internal/rate-limits";
import { sendMessage } from "./internal/send";
import { deliveryView, toDeliveryView } from "./shared/delivery-view";
import { findReceiver, MAIL_SERVER } from "./shared/receivers";

export const testReceiver = defineMutation({
  name: "receivers.try",
  summary: "Send a test to a webhook, or to yourself through the mail server, and return the result.",
  route: "POST /receivers/{id}/test",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({ id }),
  output: deliveryView,
  async prepare({ id }, context) {
    const receiver = await context.authorize(findReceiver(context.db, id));
    const delay = await reservePost(receiver);
    if (delay > 0)
      throw new Refusal(
        "rate_limited",
        msg(
          "webhook_rate_limited",
          "This webhook has reached its rate limit. Try again in {seconds, plural, one {# second} other {# seconds}}.",
          { seconds: Math.ceil(delay / 1000) },
        ),
      );
    const message = {
      id: newId("msg"),
      to: id === MAIL_SERVER ? context.person.email : receiver.name,
      kind: "test",
      namespace: null,
      title: writeMessage(msg("test_notification", "This is a test notification")),
      language: id === MAIL_SERVER ? translatorOf(context.actor).language : receiver.language,
      link: "/settings/notifications",
      createdAt: new Date(),
    };
    return { message, failure: await sendMessage(receiver, message) };
  },
  async handle({ id }, { tx, prepared: { message, failure } }) {
    const status = failure ? "failed" : "sent";
    const result = await tx.delivery.create({
      data: {
        ...message,
        receiverId: id,
        status,
        attempts: 1,
        cause: writeMessage(failure?.cause),
        dueAt: null,
      },
    });
    return { result: toDeliveryView(result), audit: { after: { to: message.to, status } } };
  },
});
