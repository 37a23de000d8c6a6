import { useT } from "#use-t";
import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { InviteDialog } from "@/components/people/invite-dialog";
import { PeopleTabs } from "@/components/people/people-tabs";
import { RoleBadges } from "@/components/people/role-badges";
import type { Scopes } from "@/components/people/role-fields";
import { RolesDialog } from "@/components/people/roles-dialog";
import { ServiceAccountDialog } from "@/components/people/service-account-dialog";
import { ServiceTokenWarning } from "@/components/people/service-token-warning";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Empty, Section } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listInvitations } from "@/lib/features/identity/invitations/list-invitations";
import { listPeople } from "@/lib/features/identity/list-people";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";
import { LIMITS } from "@/lib/platform/limits";
import { msg, phrase } from "@/lib/platform/messages/message";
import { setDisabledAction, withdrawInvitationAction } from "@/lib/surfaces/web/actions";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

import { Groups } from "./groups";

export const generateMetadata = pageTitle(phrase("People"));

export default async function PeoplePage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [me, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  if (query.groups === "true") return <Groups me={me} query={query} />;
  const serviceAccounts = query.serviceAccounts === "true";
  const people = await load(listPeople, { serviceAccounts, cursor: query.cursor });
  const managesAll = can(me, "people.manage", null);
  const scopes = [...(managesAll ? [null] : []), ...namespacesWhere(me, "people.manage")];

  return (
    <SettingsPage
      current="people"
      lead={
        serviceAccounts
          ? t(
              "Use service accounts for agents and CI jobs. A service account has roles and API tokens, but can't sign in.",
            )
          : t(
              "Manage people and their roles. A person can have several roles, each for the entire instance or for one namespace.",
            )
      }
      action={
        serviceAccounts
          ? managesAll && <ServiceAccountDialog scopes={scopes} />
          : scopes.length > 0 && <InviteDialog scopes={scopes} />
      }
    >
      <PeopleTabs
        current={serviceAccounts ? "serviceAccounts" : "people"}
        seesGroups={can(me, "people.read", null)}
      />
      <Table
        rows={people.items}
        empty={
          serviceAccounts && (
            <Empty title={t("No service accounts")}>
              {t(
                "An instance admin can create a service account, so that an agent or CI job doesn't need to use a person's account.",
              )}
            </Empty>
          )
        }
        rowKey={(person) => person.email}
        columns={[
          {
            heading: serviceAccounts ? t("Service account and roles") : t("Person and roles"),
            grows: true,
            cell: ({ name, email, disabled, emailVerified, roles, groupRolesExpireAt }) => (
              <div className="grid grid-cols-1 items-center gap-x-4 gap-y-1 sm:grid-cols-2">
                <div>
                  <p className="font-medium">
                    {name} {email === me.email && <Badge tone="accent">{t("You")}</Badge>}
                    {disabled && <Badge tone="bad">{t("Disabled")}</Badge>}{" "}
                    {!emailVerified && <Badge tone="warn">{t("Unverified")}</Badge>}
                  </p>
                  <p className="text-xs text-muted">{email}</p>
                </div>
                <div className="space-y-1">
                  <RoleBadges grants={roles} />
                  {groupRolesExpireAt && (
                    <p className="text-xs text-muted">
                      {t.rich("Access from single sign-on expires {time}", {
                        time: <Time at={groupRolesExpireAt} />,
                      })}
                    </p>
                  )}
                </div>
              </div>
            ),
          },
        ]}
        actions={(person) => (
          <div className="flex gap-2 max-sm:flex-col">
            {scopes.length > 0 && <RolesDialog person={person} scopes={scopes} />}
            {can(me, "people.read", null) && (
              <ButtonLink small href={withQuery("/settings/tokens", { owner: person.email })}>
                {t(msg("api_tokens_button", "Tokens"))}
              </ButtonLink>
            )}
            {managesAll && person.email !== me.email && <DisableOrEnable {...person} />}
          </div>
        )}
      />
      <Pager path="/settings/people" query={query} nextCursor={people.nextCursor} />
      {!serviceAccounts && <OpenInvitations scopes={scopes} />}
    </SettingsPage>
  );
}

function DisableOrEnable({
  name,
  email,
  disabled,
  serviceTokens,
}: {
  name: string;
  email: string;
  disabled: boolean;
  serviceTokens: number;
}) {
  const t = useT();
  return disabled ? (
    <ActionButton small action={setDisabledAction} input={{ email, disabled: false }}>
      {t("Enable")}
    </ActionButton>
  ) : (
    <ConfirmDialog
      trigger={t("Disable")}
      title={t("Disable {name}?", { name })}
      submit={t("Disable account")}
      description={
        isServiceAccount({ email })
          ? t(
              "This stops the account's tokens and schedules, and cancels its unfinished runs. You can enable it again, but cancelled runs stay cancelled.",
            )
          : t(
              "This signs the user out, stops their tokens and schedules, and cancels their unfinished runs. You can enable the user again, but cancelled runs stay cancelled.",
            )
      }
      action={setDisabledAction}
      input={{ email, disabled: true }}
    >
      <ServiceTokenWarning name={name} count={serviceTokens} />
    </ConfirmDialog>
  );
}

const NOT_SENT = { tone: "bad", label: phrase("Email failed. Send a new invitation") } as const;
const DELIVERY_BADGES = {
  pending: { tone: "warn", label: phrase("Email pending") },
  sent: { tone: "good", label: phrase("Email sent") },
  failed: NOT_SENT,
  discarded: NOT_SENT,
} as const;

async function OpenInvitations({ scopes }: { scopes: Scopes }) {
  const t = await getT();
  const { items } = await load(listInvitations, { limit: LIMITS.pageSize });
  if (items.length === 0) return null;
  return (
    <Section title={t("Pending invitations")}>
      <Table
        rows={items}
        rowKey={(invitation) => invitation.id}
        columns={[
          {
            heading: t("Invitee"),
            grows: true,
            cell: ({ email, roles, namespace, delivery }) => (
              <div className="flex flex-wrap gap-x-3 gap-y-1">
                {email} <RoleBadges grants={roles.map((role) => ({ role, namespace }))} />
                {delivery && (
                  <Badge tone={DELIVERY_BADGES[delivery].tone}>{t(DELIVERY_BADGES[delivery].label)}</Badge>
                )}
              </div>
            ),
          },
          { heading: t("Expires"), secondary: true, cell: ({ expiresAt }) => <Time at={expiresAt} /> },
        ]}
        actions={({ id, namespace }) =>
          scopes.includes(namespace) && (
            <ActionButton small action={withdrawInvitationAction} input={{ id }}>
              {t("Withdraw")}
            </ActionButton>
          )
        }
      />
    </Section>
  );
}
