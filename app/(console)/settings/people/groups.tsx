import { useT } from "#use-t";
import { SettingsPage } from "@/app/(console)/settings/settings-page";
import { getT } from "@/components/language/get-t";
import { GroupDialog } from "@/components/people/group-dialog";
import { PeopleTabs } from "@/components/people/people-tabs";
import { RoleBadges } from "@/components/people/role-badges";
import { Badge } from "@/components/ui/badge";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Empty } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { type GroupView, listGroups } from "@/lib/features/identity/groups/list-groups";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { deleteGroupAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";
import type { Query } from "@/lib/surfaces/web/search-params";

const MAX_OPEN_MEMBERS = 5;

export async function Groups({ me, query }: { me: Person; query: Query }) {
  const t = await getT();
  const { items, nextCursor } = await load(listGroups, { cursor: query.cursor });
  const mayEdit = can(me, "people.manage", null);
  const scopes = [null, ...namespacesWhere(me, "people.manage")];
  return (
    <SettingsPage
      current="people"
      lead={t(
        "Use groups to manage access for a team. A group can have roles, own skills and be allowed to run a skill.",
      )}
      action={mayEdit && <GroupDialog scopes={scopes} />}
    >
      <PeopleTabs current="groups" seesGroups />
      <Table
        rows={items}
        empty={
          <Empty title={t("No groups")}>
            {t("An instance admin can create a group to manage a team's access in one place.")}
          </Empty>
        }
        rowKey={(group) => group.name}
        columns={[
          { heading: t("Group and roles"), grows: true, cell: (group) => <GroupSummary {...group} /> },
        ]}
        actions={(group) =>
          mayEdit && (
            <div className="flex gap-2 max-sm:flex-col">
              <GroupDialog group={group} scopes={scopes} />
              <ConfirmDialog
                trigger={t("Delete")}
                title={t("Delete {name}?", { name: group.name })}
                submit={t("Delete group")}
                description={t(
                  "Members will lose the roles that this group gives them. You can't delete a group that owns a skill, is listed as allowed to run a skill, or is named in an approval policy.",
                )}
                action={deleteGroupAction}
                input={{ name: group.name }}
              />
            </div>
          )
        }
      />
      <Pager path="/settings/people" query={query} nextCursor={nextCursor} />
    </SettingsPage>
  );
}

function GroupSummary({ name, issuerGroup, roles, members }: GroupView) {
  const t = useT();
  return (
    <div className="grid grid-cols-1 items-center gap-x-4 gap-y-1 wrap-anywhere sm:grid-cols-2">
      <div>
        <p className="font-medium">{name}</p>
        <div className="text-xs text-muted">
          {issuerGroup && <p>{t("Synced from {group} through single sign-on", { group: issuerGroup })}</p>}
          {members.length === 0 ? (
            <p>{t("No members")}</p>
          ) : (
            <details open={members.length <= MAX_OPEN_MEMBERS}>
              <summary>
                {t("{count, plural, one {# member} other {# members}}", { count: members.length })}
              </summary>
              <ul>
                {members.map(({ email, disabled, warning }) => (
                  <li key={email}>
                    {email} {disabled && <Badge tone="bad">{t("Disabled")}</Badge>}{" "}
                    {warning && <Badge tone="warn">{t("Unverified")}</Badge>}
                  </li>
                ))}
              </ul>
            </details>
          )}
        </div>
      </div>
      <RoleBadges grants={roles} />
    </div>
  );
}
