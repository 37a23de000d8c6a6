import type { ConnectionFormat, ConnectionKind } from "@/lib/engine/capabilities/connection";
import type { WebhookFormat } from "@/lib/features/notifications/shared/receivers";
import { type Message, phrase, verbatim } from "@/lib/platform/messages/message";

export const KIND_LABELS: Record<ConnectionKind, Message> = {
  postgres: verbatim("Postgres"),
  mysql: phrase("MySQL or MariaDB"),
  smtp: phrase("Mail server"),
  webhook: phrase("Webhook"),
};

const CHAT_LABELS = {
  slack: verbatim("Slack"),
  feishu: phrase("Feishu or Lark"),
  dingtalk: phrase("DingTalk"),
  wecom: phrase("WeCom"),
};

export const CONNECTION_FORMAT_LABELS: Record<ConnectionFormat, Message> = {
  ...CHAT_LABELS,
  plain: phrase("Plain JSON"),
};

export const WEBHOOK_FORMAT_LABELS: Record<WebhookFormat, Message> = {
  ...CHAT_LABELS,
  standard: verbatim("JSON"),
};
