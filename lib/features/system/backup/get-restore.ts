import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { phrase } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { findRestoredBackup, restoredBackup } from "./internal/restored-backup";

const restoreView = restoredBackup.omit({ checksum: true }).extend({
  checks: z.array(z.object({ subject: messageView, advice: messageView, link: z.string() })),
});

export type RestoreView = z.output<typeof restoreView>;

export const getRestore = defineQuery({
  name: "instance.getRestore",
  summary:
    "Get the checklist for reopening a restored instance. The restore is null while the instance is open.",
  route: "GET /restore",
  permission: "settings.manage",
  input: z.object({}),
  output: z.object({ restore: restoreView.nullable() }),
  async handle(_, { db, authorize }) {
    await authorize({ namespace: null });
    const backup = await findRestoredBackup(db);
    return { restore: backup && { ...backup, checks: await listChecks(db) } };
  },
});

/** Lists each kind of thing in the backup that may have been revoked or removed since it was taken. */
async function listChecks(db: Db) {
  const unexpired = { expiresAt: { gt: new Date() } };
  const checks = [
    {
      count: await db.user.count({ where: { disabledAt: null } }),
      subject: phrase("{count, plural, one {# active account} other {# active accounts}}"),
      advice: phrase(
        "Disable users who have left, and remove any roles that were removed after the backup. Passwords and sessions were restored too, so reset any password that has leaked.",
      ),
      link: "/settings/people",
    },
    {
      count: await db.apiToken.count({ where: { revokedAt: null, OR: [{ expiresAt: null }, unexpired] } }),
      subject: phrase("{count, plural, one {# API token} other {# API tokens}}"),
      advice: phrase("Revoke any that were revoked after the backup."),
      link: "/settings/tokens?all=true",
    },
    {
      count: await db.invitation.count({ where: { ...unexpired, inviterId: { not: null } } }),
      subject: phrase("{count, plural, one {# invitation} other {# invitations}}"),
      advice: phrase("Revoke any that were accepted or revoked after the backup."),
      link: "/settings/people",
    },
    {
      count: await db.shareLink.count({ where: unexpired }),
      subject: phrase("{count, plural, one {# share link} other {# share links}}"),
      advice: phrase("Revoke any that were revoked after the backup."),
      link: "/connect?client=share",
    },
    {
      count: await db.skill.count(),
      subject: phrase("{count, plural, one {# skill} other {# skills}}"),
      advice: phrase("Yank, roll back, archive or restrict any that were found unsafe after the backup."),
      link: "/skills",
    },
    {
      count: await db.namespace.count(),
      subject: phrase("{count, plural, one {# namespace} other {# namespaces}}"),
      advice: phrase("Check the visibility and the review and approval rules of each."),
      link: "/settings/namespaces",
    },
    {
      count: await db.connection.count(),
      subject: phrase("{count, plural, one {# connection} other {# connections}}"),
      advice: phrase("Update or remove any that changed after the backup."),
      link: "/settings/connections",
    },
    {
      count: await db.secret.count(),
      subject: phrase("{count, plural, one {# secret} other {# secrets}}"),
      advice: phrase("Update or remove any that changed after the backup."),
      link: "/settings/secrets",
    },
    {
      count: await db.source.count(),
      subject: phrase("{count, plural, one {# source} other {# sources}}"),
      advice: phrase(
        "Remove any that were removed after the backup. The rest will sync when the instance reopens.",
      ),
      link: "/settings/sources",
    },
    {
      count: await db.mirror.count(),
      subject: phrase("{count, plural, one {# mirror} other {# mirrors}}"),
      advice: phrase(
        "Remove any that were removed after the backup, and check the collections of the rest. They will push when the instance reopens.",
      ),
      link: "/settings/sources",
    },
    {
      count: await db.receiver.count(),
      subject: phrase(
        "{count, plural, one {# notification destination} other {# notification destinations}}",
      ),
      advice: phrase("Check the mail server and webhooks."),
      link: "/settings/notifications",
    },
  ];
  return checks
    .filter(({ count }) => count > 0)
    .map(({ count, subject, advice, link }) => ({
      subject: { ...subject, params: { count } },
      advice,
      link,
    }));
}
