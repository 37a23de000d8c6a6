import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { AccountLanguage } from "@/components/language/language-select";
import { ChangePasswordForm, SignOutEverywhere } from "@/components/people/account-forms";
import { IssuerGroupList } from "@/components/people/issuer-group-list";
import { RoleBadges } from "@/components/people/role-badges";
import { SsoButton } from "@/components/people/sign-in-form";
import { DetailList, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { getAccount } from "@/lib/features/identity/get-account";
import { msg, phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Account"));

export default async function AccountPage() {
  const t = await getT();
  const account = await load(getAccount, {});
  const {
    name,
    email,
    emailVerified,
    roles,
    issuerGroups,
    groupRolesExpireAt,
    usesPassword,
    issuers,
    signIns,
  } = account;
  const { issuer } = readSettings();
  return (
    <SettingsPage current="account" lead={t("Your profile and sign-in settings.")}>
      <div className="max-w-md space-y-8">
        <DetailList
          details={{
            [t(msg("person_name", "Name"))]: name,
            [t("Email")]: email,
            [t("Roles")]: <RoleBadges grants={roles} />,
            [t("Groups")]: account.memberOf.toSorted().join(", "),
            [t("Single sign-on")]: issuers.join(", "),
          }}
        />
        <AccountLanguage chosen={account.language} />
        {!emailVerified && (
          <Notice tone="warn" title={t("Your email address is not verified")}>
            {t(
              "To verify your address, sign in with single sign-on or reset your password by email, if either is available on this server.",
            )}
          </Notice>
        )}
        {(groupRolesExpireAt || issuerGroups.length > 0) && (
          <Section title={t("Access from single sign-on")}>
            {groupRolesExpireAt && (
              <p className="text-muted">
                {t.rich(
                  "Your group memberships and roles from single sign-on expire {time}. They are renewed each time you sign in with single sign-on.",
                  { time: <Time at={groupRolesExpireAt} /> },
                )}
              </p>
            )}
            <IssuerGroupList groups={issuerGroups} />
            {issuer && <SsoButton name={issuer.name} next="/settings/account" />}
          </Section>
        )}
        <Section title={t("Password")}>
          {usesPassword ? (
            <ChangePasswordForm email={email} />
          ) : (
            <p className="text-muted">
              {t("You sign in with single sign-on, so you don't need a password.")}
            </p>
          )}
        </Section>
        <Section title={t("Sign-ins")}>
          <p className="text-muted">
            {t(
              "You are signed in on {count, plural, one {# browser} other {# browsers}}. Signing out doesn't affect your API tokens.",
              { count: signIns },
            )}
          </p>
          <SignOutEverywhere />
        </Section>
      </div>
    </SettingsPage>
  );
}
