import { pick } from "es-toolkit";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { checkNamespaces, subscription } from "./internal/subscription";
import { findReceiver, MAIL_SERVER, receiverView } from "./shared/receivers";

export const updateWebhook = defineMutation({
  name: "receivers.updateWebhook",
  summary: "Change a webhook's name, kinds, namespaces or language.",
  route: "PATCH /webhooks/{id}",
  permission: "settings.manage",
  consoleOnly: true,
  input: subscription.partial().extend({ id }),
  output: receiverView,
  async handle({ id, ...changes }, { tx, authorize }) {
    const before = await authorize(id === MAIL_SERVER ? null : findReceiver(tx, id));
    await checkNamespaces(tx, changes.namespaces ?? []);
    const audited = (webhook: typeof result) => pick(webhook, subscription.keyof().options);
    const result = await tx.receiver.update({ where: { id }, data: changes });
    return { result, audit: { before: audited(before), after: audited(result) } };
  },
});
