// An agent that runs with no terminal can't warn its user, and would silently stop getting updates and recalls.

import { notify } from "@/lib/features/notifications/shared/notify";
import { defineJob } from "@/lib/platform/jobs/job";
import { msg, phrase } from "@/lib/platform/messages/message";

export const notifyOfExpiringTokens = defineJob({
  name: "tokens.notifyOfExpiry",
  summary: phrase("Notify the owners of API tokens that are in use and expire within a week."),
  everySeconds: 3600,
  // An app renews its own OAuth grant.
  due: (db) => db.$queryRaw<{ id: string }[]>`
    SELECT id FROM api_tokens
    WHERE NOT is_expiry_notified AND revoked_at IS NULL AND client_id IS NULL
      AND expires_at BETWEEN now() AND now() + interval '7 days'
      AND expires_at > created_at + interval '7 days 1 hour' AND last_used_at > now() - interval '30 days'`,
  async handle({ id }, { tx }) {
    const [token] = await tx.apiToken.updateManyAndReturn({
      where: { id, isExpiryNotified: false },
      data: { isExpiryNotified: true },
    });
    if (!token) return;
    await notify(tx, [{ id: token.userId, tokenMakerId: token.makerId }], {
      kind: "token_expiring",
      namespace: null,
      title: msg("token_expiring", "The API token “{name}” expires within a week", { name: token.name }),
      body: msg(
        "token_expiring_advice",
        "Create a new token to replace it. For an agent with the Skillyard plugin, run the command from Connect again, or it will stop getting updates and recalls.",
      ),
      link: "/settings/tokens",
    });
  },
});
