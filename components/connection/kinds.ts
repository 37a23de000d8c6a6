import type { ConnectionKind } from "@/lib/capabilities/connection";

export const KIND_LABELS: Record<ConnectionKind, string> = {
  postgres: "Postgres",
  smtp: "Mail server",
  webhook: "Webhook",
};
