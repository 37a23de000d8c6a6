import { getT, pageTitle } from "@/components/language/get-t";
import { ClaimForm, JoinForm } from "@/components/people/join-form";
import { SignInOptions } from "@/components/people/sign-in-options";
import { PublicPage } from "@/components/shell/public-page";
import { getInvitation } from "@/lib/features/identity/invitations/get-invitation";
import { ROLE_NAMES } from "@/lib/platform/kernel/roles";
import { allOf, phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { currentActor, load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Join Skillyard"));

export default async function JoinPage({ params }: { params: Promise<{ secret: string }> }) {
  const t = await getT();
  const { secret } = await params;
  const { email, hasAccount, ...invitation } = await load(getInvitation, { secret });
  const { allowsPasswords } = readSettings();
  const roles = allOf(invitation.roles.map((role) => ROLE_NAMES[role]));
  const offer = invitation.namespace
    ? t("You've been invited to join {namespace} as {roles}.", { roles, namespace: invitation.namespace })
    : t("You've been invited to join as {roles}.", { roles });
  if (!hasAccount)
    return (
      <PublicPage
        title={email ? t("Set up your account") : t("Create the first admin account")}
        lead={email ? offer : t("You'll use this account to manage Skillyard and invite other people.")}
      >
        <JoinForm secret={secret} email={email} takesPassword={allowsPasswords} />
      </PublicPage>
    );

  const actor = await currentActor();
  if (actor.kind === "person" && actor.email === email)
    return (
      <PublicPage title={t("Your invitation")} lead={t("{offer} You'll keep your current roles.", { offer })}>
        <ClaimForm secret={secret} />
      </PublicPage>
    );
  return (
    <PublicPage
      title={t("Sign in to accept the invitation")}
      lead={t("{offer} An account already exists for {email}.", { offer, email: email! })}
    >
      <SignInOptions next={`/join/${secret}`} />
    </PublicPage>
  );
}
