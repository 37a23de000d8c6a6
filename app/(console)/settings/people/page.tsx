import { SettingsPage } from "@/app/(console)/settings/settings-page";
import {
  createInvitationAction,
  setDisabledAction,
  setRolesAction,
  withdrawInvitationAction,
} from "@/app/actions";
import { InviteDialog } from "@/components/people/invite-dialog";
import { RoleBadges } from "@/components/people/role-badges";
import { RolesDialog } from "@/components/people/roles-dialog";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { LIMITS } from "@/lib/base/limits";
import { can, namespacesWhere } from "@/lib/kernel/access";
import { listInvitations } from "@/lib/people/list-invitations";
import { listPeople } from "@/lib/people/list-people";
import { currentPerson, load } from "@/lib/web/load";
import { readQuery, type SearchParams } from "@/lib/web/search-params";

export const metadata = { title: "People" };

export default async function PeoplePage({ searchParams }: { searchParams: SearchParams }) {
  const [me, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const people = await load(listPeople, { cursor: query.cursor });
  const invitations = await load(listInvitations, { limit: LIMITS.pageSize });
  const managesAll = can(me, "people.manage", null);
  const scopes = [...(managesAll ? [null] : []), ...namespacesWhere(me, "people.manage")];

  return (
    <SettingsPage
      current="people"
      lead="A person holds any number of roles, each across the instance or in one namespace."
      action={scopes.length > 0 && <InviteDialog scopes={scopes} invite={createInvitationAction} />}
    >
      <Table
        rows={people.items}
        rowKey={(person) => person.email}
        columns={[
          {
            heading: "Person and roles",
            grows: true,
            cell: ({ name, email, disabled, roles }) => (
              <div className="grid grid-cols-1 items-center gap-x-4 gap-y-1 sm:grid-cols-2">
                <div>
                  <p className="font-medium">
                    {name} {disabled && <Badge tone="bad">Disabled</Badge>}
                  </p>
                  <p className="text-xs text-muted">{email}</p>
                </div>
                <RoleBadges grants={roles} />
              </div>
            ),
          },
          {
            heading: "Actions",
            hideHeading: true,
            cell: (person) => (
              <div className="flex gap-2">
                {scopes.length > 0 && <RolesDialog person={person} scopes={scopes} save={setRolesAction} />}
                {managesAll && person.email !== me.email && (
                  <ActionButton
                    small
                    variant={person.disabled ? "secondary" : "danger"}
                    action={setDisabledAction}
                    input={{ email: person.email, disabled: !person.disabled }}
                  >
                    {person.disabled ? "Enable" : "Disable"}
                  </ActionButton>
                )}
              </div>
            ),
          },
        ]}
      />
      <Pager path="/settings/people" query={query} nextCursor={people.nextCursor} />
      {invitations.items.length > 0 && (
        <Section title="Open invitations">
          <Table
            rows={invitations.items}
            rowKey={(invitation) => invitation.id}
            columns={[
              {
                heading: "Invited",
                grows: true,
                cell: ({ email, roles, namespace }) => (
                  <div className="flex flex-wrap gap-x-3 gap-y-1">
                    {email} <RoleBadges grants={roles.map((role) => ({ role, namespace }))} />
                  </div>
                ),
              },
              { heading: "Expires", secondary: true, cell: ({ expiresAt }) => <Time at={expiresAt} /> },
              {
                heading: "Actions",
                hideHeading: true,
                cell: ({ id, namespace }) =>
                  scopes.includes(namespace) && (
                    <ActionButton small action={withdrawInvitationAction} input={{ id }}>
                      Withdraw
                    </ActionButton>
                  ),
              },
            ]}
          />
        </Section>
      )}
    </SettingsPage>
  );
}
