// The body of a notification in each webhook format.

import { CHAT_FORMATS, escapeForSlack } from "@/lib/engine/capabilities/web/chat-formats";
import type { JsonObject } from "@/lib/platform/json/json";
import { msg, phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import type { WebhookFormat } from "../shared/receivers";

interface Content {
  t: Translator;
  kind: string;
  namespace: string | null;
  /** Already sanitized. */
  title: string;
  /** An absolute URL in the console. */
  url: string;
  createdAt: Date;
}

// Every chat message holds "Skillyard", for a bot that takes only messages with a keyword.
const OPEN = phrase("Open in Skillyard");
const withLink = ({ t, title, url }: Content) =>
  t(msg("chat_notification", "{title}\nOpen in Skillyard: {url}", { title, url }));

export const WEBHOOK_BODIES: Record<WebhookFormat, (content: Content) => JsonObject> = {
  standard: ({ kind, createdAt, namespace, title, url }) => ({
    type: kind,
    timestamp: createdAt.toISOString(),
    data: { namespace, title, url },
  }),
  slack: ({ t, title, url }) => ({
    // Shown where blocks can't be, as on a lock screen.
    text: escapeForSlack(title),
    blocks: [
      { type: "section", text: { type: "plain_text", text: escapeForSlack(title), emoji: false } },
      {
        type: "section",
        text: { type: "mrkdwn", text: `<${escapeForSlack(url)}|${escapeForSlack(t(OPEN))}>` },
      },
    ] as JsonObject[],
    unfurl_links: false,
  }),
  feishu({ t, title, url }) {
    const content: JsonObject[][] = [
      [{ tag: "text", text: title }],
      [{ tag: "a", text: t(OPEN), href: url }],
    ];
    return { msg_type: "post", content: { post: { zh_cn: { title: "Skillyard", content } } } };
  },
  dingtalk: (content) => CHAT_FORMATS.dingtalk.textMessage(withLink(content)),
  wecom: (content) => CHAT_FORMATS.wecom.textMessage(withLink(content)),
};
