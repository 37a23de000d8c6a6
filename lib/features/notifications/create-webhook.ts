import { randomBytes } from "node:crypto";

import { z } from "zod";

import { chatFormatOf, detectChatFormat } from "@/lib/engine/capabilities/web/chat-formats";
import { invalidInput } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { languageTag, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { checkNamespaces, subscription } from "./internal/subscription";
import { KIND_NAMES } from "./shared/kinds";
import { receiverView, encryptCredentials, WEBHOOK_FORMATS } from "./shared/receivers";

export const createWebhook = defineMutation({
  name: "receivers.createWebhook",
  summary: "Add a webhook for notifications. Its signing secret is shown only once.",
  route: "POST /webhooks",
  permission: "settings.manage",
  consoleOnly: true,
  input: z.object({
    name: subscription.shape.name,
    kinds: subscription.shape.kinds.default(KIND_NAMES),
    namespaces: subscription.shape.namespaces.default([]),
    language: languageTag
      .optional()
      .describe("The language of its messages. By default, the language of whoever adds it"),
    format: z
      .enum(WEBHOOK_FORMATS)
      .optional()
      .describe("By default its address tells, or else it is standard"),
    url: text(4000).min(1),
    botSecret: text(500).optional(),
  }),
  output: receiverView.extend({ signingSecret: z.string() }),
  target: (input) => input.name,
  async handle({ url, botSecret, ...given }, { tx, actor, authorize }) {
    await authorize({ namespace: null });
    await checkNamespaces(tx, given.namespaces);
    const address = URL.parse(url);
    const format = given.format ?? (address && detectChatFormat(address)) ?? ("standard" as const);
    if (botSecret && !chatFormatOf(format)?.sign)
      throw invalidInput([
        {
          field: "botSecret",
          message: msg("bot_secret_not_supported", "A signing secret is only for Feishu and DingTalk bots."),
        },
      ]);
    const webhook = { ...given, format, language: given.language ?? translatorOf(actor).language };
    const id = newId("hook");
    const signingSecret = `whsec_${randomBytes(32).toString("base64")}`;
    const encrypted = await encryptCredentials(id, { url, signingSecret, botSecret });
    const created = await tx.receiver.create({ data: { id, ...webhook, ...encrypted } });
    return {
      result: { ...created, signingSecret },
      audit: { target: id, after: { ...webhook, host: encrypted.host } },
    };
  },
});
