import { Webhook } from "standardwebhooks";

import { type Connection, readConnection, senderAddressOf } from "@/lib/engine/capabilities/connection";
import { prepareSmtp } from "@/lib/engine/capabilities/mail/smtp";
import { postToWebhook, secretsIn } from "@/lib/engine/capabilities/web/webhook-post";
import { CallError } from "@/lib/engine/sandbox/channel";
import { Mask } from "@/lib/engine/sandbox/mask";
import type { Delivery, Receiver } from "@/lib/platform/database/database";
import { translatorFor } from "@/lib/platform/messages/languages";
import { mapValues, type Message, msg } from "@/lib/platform/messages/message";
import { readMessage } from "@/lib/platform/messages/stored";
import { readSettings } from "@/lib/platform/settings/settings";
import { truncate, toStorableText } from "@/lib/platform/text/text";

import { type ReceiverCredentials, decryptCredentials, type WebhookFormat } from "../shared/receivers";
import { pauseReceiver } from "./rate-limits";
import { sanitizeTitle } from "./sanitize-title";
import { WEBHOOK_BODIES } from "./webhook-bodies";

const TIMEOUT_MS = 15_000;
const MAX_CAUSE_LENGTH = 300;

/** The text of an email that holds a secret. The secret is masked if the mail server's error quotes it. */
export interface EmailBody {
  text: Message;
  secret: string;
}

type Outgoing = Pick<
  Delivery,
  "id" | "to" | "language" | "kind" | "namespace" | "title" | "link" | "createdAt"
> & {
  email?: EmailBody;
};

export interface SendFailure {
  cause: Message;
  /** Retrying would not help. */
  isFinal?: boolean;
  /** How long the receiver asked us to wait. */
  waitSeconds?: number;
}

/** Makes one attempt, with the same checks on addresses as a skill's calls. Null if the receiver accepted it. */
export async function sendMessage(
  receiver: Receiver,
  message: Outgoing,
  stopping?: AbortSignal,
): Promise<SendFailure | null> {
  const credentials = await decryptCredentials(receiver);
  const connection = readConnection(credentials.url, { certificate: credentials.certificate });
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = AbortSignal.any(stopping ? [timeout, stopping] : [timeout]);
  const sending =
    receiver.format === "email"
      ? sendEmail(connection, message, signal)
      : post(receiver, credentials, message, signal);
  const failure = await sending.catch((error: unknown): SendFailure => {
    if (!(error instanceof CallError)) throw error;
    return {
      cause: timeout.aborted
        ? msg("delivery_timeout", "{host} didn't respond in time.", { host: connection.host })
        : error.reason,
    };
  });
  if (!failure) return null;

  const secrets = [
    ...secretsIn(connection.url),
    connection.password,
    credentials.botSecret ?? "",
    message.email?.secret ?? "",
  ];
  const mask = new Mask(secrets.filter(Boolean));
  const cause = mapValues(failure.cause, (text) =>
    toStorableText(truncate(mask.text(text), MAX_CAUSE_LENGTH)),
  );
  return { ...failure, cause };
}

function wordFor({ language, title }: Outgoing) {
  const t = translatorFor(language);
  return { t, title: sanitizeTitle(t(readMessage(title))) };
}

async function sendEmail(server: Connection, message: Outgoing, signal: AbortSignal): Promise<null> {
  const { url } = readSettings();
  const { t, title } = wordFor(message);
  const sendMail = await prepareSmtp(server, signal);
  await sendMail({
    from: senderAddressOf(server),
    to: message.to,
    subject: title,
    text: t(
      message.email?.text ??
        msg("notification_email", "{title}\n\n{link}\n\nManage your email notifications: {settings}\n", {
          title,
          link: url + message.link,
          settings: `${url}/settings/notifications`,
        }),
    ),
    messageId: `<${message.id}@${new URL(url).hostname}>`,
    // Prevents out-of-office replies.
    headers: { "Auto-Submitted": "auto-generated" },
  });
  return null;
}

async function post(
  receiver: Receiver,
  { url, signingSecret, botSecret }: ReceiverCredentials,
  message: Outgoing,
  signal: AbortSignal,
): Promise<SendFailure | null> {
  const format = receiver.format as WebhookFormat;
  const body = WEBHOOK_BODIES[format]({
    ...message,
    ...wordFor(message),
    url: readSettings().url + message.link,
  });
  const headersFor = (payload: string) => ({
    "Content-Type": "application/json; charset=utf-8",
    "User-Agent": "Skillyard",
    ...signatureHeaders(message.id, payload, signingSecret!),
  });
  const { status, text, isAccepted, isThrottled, waitSeconds } = await postToWebhook(
    { url: new URL(url), format, botSecret },
    body,
    { signal, headersFor },
  );
  if (isAccepted) return null;
  if (isThrottled) await pauseReceiver(receiver, waitSeconds);
  const answer = text.trim();
  const isRedirect = status >= 300 && status < 400;
  return {
    cause: isRedirect
      ? msg("delivery_redirected", "The webhook responded with {status}. Redirects are not followed.", {
          status,
        })
      : answer
        ? msg("delivery_refused_with_answer", "The webhook responded with {status}: {answer}", {
            status,
            answer,
          })
        : msg("delivery_refused", "The webhook responded with {status}.", { status }),
    isFinal: status === 410,
    waitSeconds,
  };
}

/** Follows the Standard Webhooks specification. Each retry has the same id and a new timestamp. */
function signatureHeaders(id: string, payload: string, secret: string): Record<string, string> {
  const now = new Date();
  return {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Webhook(secret).sign(id, now, payload),
  };
}
