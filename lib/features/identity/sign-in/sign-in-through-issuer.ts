import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { type ErrorCode, Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { SINGLE_SIGN_ON } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { CLOSED_MESSAGE } from "@/lib/platform/kernel/closed";
import { email } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { INSTANCE_ADMIN, loadPeople } from "@/lib/platform/kernel/people";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";
import { log } from "@/lib/platform/log";
import { msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";
import { readSettings } from "@/lib/platform/settings/settings";

import { lockPeople } from "../internal/accounts";
import { accessForClaim, groupsFilledByIssuer, syncIssuerAccess } from "../internal/group-roles";
import { readClaims } from "../shared/claims";
import { issuerRefusal } from "../shared/issuer-refusals";
import { createSession } from "../shared/sessions";
import { verifyEmail } from "./internal/verify-email";

/** Short, because a user's groups are only read at sign-in. */
const ISSUER_SESSION_SECONDS = 24 * 3600;

const MAX_LOGGED_GROUPS = 200;

/** Advice for the server's log, by the code of the refusal. */
const HINTS: Partial<Record<ErrorCode, string>> = {
  forbidden: "Single sign-on was refused. Compare these groups with SKILLYARD_OIDC_ROLES.",
  unauthenticated:
    "Single sign-on gave no verified email address. If users can't choose their own address at the issuer, set SKILLYARD_OIDC_TRUST_EMAIL=on.",
  too_large:
    "The issuer left out a user's groups. In Entra ID, send only the groups that are assigned to the application. Or map groups by id, and add User.Read to SKILLYARD_OIDC_SCOPES.",
};

// Not trimmed: a subject is compared exactly.
const identifier = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,255}$/u);

export const signInThroughIssuer = defineMutation({
  name: "sessions.startThroughIssuer",
  summary: "Sign in someone for whom the OpenID Connect issuer has vouched. Only the server itself can.",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({
    idToken: z.looseObject({ iss: identifier, sub: identifier }),
    userInfo: z.looseObject({}).default({}),
  }),
  output: z.object({ sessionId: z.string() }),
  target: ({ idToken, userInfo }) => email.safeParse(idToken.email ?? userInfo.email).data ?? idToken.sub,
  async handle({ idToken, userInfo }, { tx, actor, authorize, ifRefused, annotate }) {
    const { issuer } = readSettings();
    if (actor.kind !== "system" || !issuer)
      throw new Refusal("forbidden", msg("sso_only", "Only single sign-on can do this."));
    await authorize({ namespace: null });
    await lockPeople(tx);
    const identity = { issuer: idToken.iss, subject: idToken.sub };
    const claims = readClaims(issuer, idToken, userInfo);
    const { groups } = claims;
    // Before there is an admin to read the audit log, the server's log is the only place to see what was sent.
    const sent = { groups: groups?.slice(0, MAX_LOGGED_GROUPS) ?? null };
    annotate({ after: sent });
    ifRefused(async ({ code, message, reason }) => {
      const hint = reason.key === CLOSED_MESSAGE.key ? message : HINTS[code];
      log.warn({ source: "sign-in", ...sent }, hint ?? "Single sign-on was refused.");
    });
    const access = await accessForClaim(tx, groups ?? []);
    const user =
      (await tx.user.findFirst({ where: { identities: { some: identity } } })) ??
      (await linkAccount(tx, identity, claims, { mayCreate: access.grants.length > 0 }));
    if (user.disabledAt) throw issuerRefusal("unavailable");
    const needsGroups = issuer.roles.length > 0 || (await groupsFilledByIssuer(tx)).length > 0;
    if (groups || !needsGroups) {
      await syncIssuerAccess(tx, actor, user.id, access);
      const renewed = {
        issuerGroups: groups ?? [],
        groupsConfirmedAt: await databaseNow(tx),
        warnedOfExpiry: false,
      };
      await tx.user.update({ where: { id: user.id }, data: renewed });
    } else await notifyOfOmittedGroups(tx, user);
    return {
      result: await createSession(tx, user.id, ISSUER_SESSION_SECONDS),
      audit: { by: user.email, target: user.email },
    };
  },
});

/** The user's roles stay, and still expire. Anyone who has this notification unread is skipped. */
async function notifyOfOmittedGroups(tx: Db, user: { id: string; email: string }): Promise<void> {
  const title = msg("sso_groups_omitted", "The sign-in provider didn't send the groups of {email}", {
    email: user.email,
  });
  const people = await loadPeople(tx, {
    OR: [{ id: user.id }, { roles: { some: INSTANCE_ADMIN } }],
    notifications: { none: { title: writeMessage(title), readAt: null } },
  });
  await notify(tx, people, {
    namespace: null,
    title,
    body: msg(
      "sso_groups_omitted_body",
      "The user is in too many groups, so their roles from groups were not renewed. To fix this, an admin can set Entra ID to send only the groups assigned to the application, or map groups by id and add User.Read to SKILLYARD_OIDC_SCOPES.",
    ),
  });
}

/** Links a new single sign-on identity to the account with its email address, creating the account if allowed. */
async function linkAccount(
  tx: Db,
  identity: { issuer: string; subject: string },
  { verifiedEmail: email, name, groups }: ReturnType<typeof readClaims>,
  { mayCreate }: { mayCreate: boolean },
) {
  // Even a new account needs a verified address, or it could take that address from its real owner.
  // Nobody can have verified a service account's address, whatever the issuer says.
  if (!email || isServiceAccount({ email })) throw issuerRefusal("unauthenticated");
  const existing = await tx.user.findUnique({
    where: { email },
    include: { identities: { where: { issuer: identity.issuer } } },
  });
  if (existing?.identities.length) throw issuerRefusal("conflict");
  if (!existing && !mayCreate) throw issuerRefusal(groups ? "forbidden" : "too_large");
  const user =
    existing ??
    (await tx.user.create({ data: { id: newId("usr"), email, name: name || email.split("@")[0]! } }));
  await tx.identity.create({ data: { ...identity, userId: user.id } });
  const endedCredentials = await verifyEmail(tx, user.id);
  await recordAudit(tx, SINGLE_SIGN_ON, "people.link", {
    target: email,
    after: { ...identity, isNew: !existing, endedCredentials },
  });
  return user;
}
