import type { ConnectionFormat, ConnectionKind } from "@/lib/engine/capabilities/connection";
import type { WebhookFormat } from "@/lib/features/notifications/shared/receivers";

export const KIND_LABELS: Record<ConnectionKind, string> = {
  postgres: "Postgres",
  mysql: "MySQL or MariaDB",
  smtp: "Mail server",
  webhook: "Webhook",
};

const CHAT_LABELS = { slack: "Slack", feishu: "Feishu or Lark", dingtalk: "DingTalk", wecom: "WeCom" };

export const CONNECTION_FORMAT_LABELS: Record<ConnectionFormat, string> = {
  ...CHAT_LABELS,
  plain: "Plain JSON",
};

export const WEBHOOK_FORMAT_LABELS: Record<WebhookFormat, string> = { ...CHAT_LABELS, standard: "JSON" };
