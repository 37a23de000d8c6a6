import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import type { Json } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import { textContent } from "./content/content";
import { recipients } from "./recipients";
import { type CallContext, parseCallArgs } from "./request";

const message = z.object({
  to: recipients,
  text: z
    .string()
    .trim()
    .min(1)
    .max(10_000)
    .refine(
      (text) => !/[\0\p{Cs}]/u.test(text),
      issue(msg("call_text_invalid", "Contains a character that is not valid text.")),
    ),
});

/** Checks that every recipient is a member, and returns a function that delivers the message. */
export type Inbox = (to: string[], text: string) => Promise<() => Promise<void>>;

export function callInbox(args: unknown, { submit }: CallContext, inbox: Inbox): Promise<Json> {
  const { to, text } = parseCallArgs(message, args);
  return submit({
    capability: "inbox.send",
    targets: to,
    detail: text,
    content: () => [textContent("body", "text", text)],
    dryRunReply: { to },
    async prepare() {
      const deliver = await inbox(to, text);
      return async (receipt) => {
        receipt.settle("unknown");
        await deliver();
        receipt.settle("delivered");
        return { to };
      };
    },
  });
}
