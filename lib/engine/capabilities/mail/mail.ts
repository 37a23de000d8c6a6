import type { SendMailOptions } from "nodemailer";
import PostalMime from "postal-mime";
import { z } from "zod";

import { CallError } from "@/lib/engine/sandbox/channel";
import type { Json } from "@/lib/platform/json/json";
import { formatBytes } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { senderAddressOf } from "../connection";
import { recipients } from "../recipients";
import { type CallContext, type CapabilityRequest, parseCallArgs } from "../request";
import { composedMailContent, rawMailContent } from "./mail-content";
import { prepareSmtp } from "./smtp";

const bytes = z.string().transform((base64) => Buffer.from(base64, "base64"));
const composedMail = z.object({
  to: recipients,
  subject: z.string().max(1000),
  text: z.string(),
  attachments: z.array(z.object({ name: z.string().max(255), base64: bytes })).max(100),
});
const rawMail = z.object({ to: recipients, base64: bytes });

export function callMail(args: unknown, context: CallContext): Promise<Json> {
  const { to, subject, text, attachments: files } = parseCallArgs(composedMail, args);
  const attachments = files.map(({ name, base64 }) => ({ filename: name, content: base64 }));
  return submitMail(
    to,
    (from) => ({ from, to, subject, text, attachments }),
    {
      detail: describeMail({ subject, text, attachments }),
      content: () => composedMailContent(subject, text, attachments),
    },
    context,
  );
}

/** Sends a complete MIME message from smtplib. Only `to` decides the recipients, not the message's headers. */
export async function callRawMail(args: unknown, context: CallContext): Promise<Json> {
  const { to, base64: message } = parseCallArgs(rawMail, args);
  const email = await PostalMime.parse(message).catch(() => {
    throw new CallError("invalid_input", msg("mail_unreadable", "The message is not a valid email."));
  });
  const { from, subject, text, html, attachments } = email;
  const detail = describeMail({
    subject,
    text: [text?.trimEnd(), html && `As HTML:\n${html}`].filter(Boolean).join("\n\n"),
    attachments,
  });
  const compose = (sender: string) => ({
    raw: from ? message : Buffer.concat([Buffer.from(`From: ${sender}\r\n`), message]),
  });
  return submitMail(
    to,
    compose,
    {
      detail: from ? `From: ${from.name} <${from.address}>\n${detail}` : detail,
      content: () => rawMailContent(email),
    },
    context,
  );
}

function describeMail(mail: {
  subject?: string;
  text?: string;
  attachments: { filename: string | null; content: ArrayBuffer | Uint8Array | string }[];
}): string {
  const attached = mail.attachments.map(
    ({ filename, content }) =>
      `Attached: ${filename ?? "a file"} (${formatBytes(Buffer.byteLength(content))})`,
  );
  return [`Subject: ${mail.subject ?? ""}`, ...attached, "", mail.text?.trimEnd() ?? ""].join("\n");
}

function submitMail(
  to: string[],
  compose: (sender: string) => SendMailOptions,
  description: Pick<CapabilityRequest, "detail" | "content">,
  { stopped, submit }: CallContext,
) {
  return submit({
    capability: "smtp.send",
    targets: to,
    ...description,
    through: { service: "smtp", name: null },
    dryRunReply: { to, refused: [] },
    async prepare(connection) {
      const send = await prepareSmtp(connection, stopped);
      const from = senderAddressOf(connection);
      return async (receipt) => {
        await send({ ...compose(from), envelope: { from, to } }, receipt);
        return {
          to: to.filter((address) => !(address in receipt.refusals)),
          refused: Object.keys(receipt.refusals),
        };
      };
    },
  });
}
