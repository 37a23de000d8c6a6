"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { HeldRole } from "@/lib/platform/kernel/actor";
import type { Role } from "@/lib/platform/kernel/roles";
import { setRolesAction } from "@/lib/surfaces/web/actions";

import { IssuerGroupList } from "./issuer-group-list";
import { RoleBadges } from "./role-badges";
import { RoleCheckboxes, type Scopes, ScopeSelect } from "./role-fields";
import { ServiceTokenWarning } from "./service-token-warning";

interface Props {
  person: {
    name: string;
    email: string;
    warning: string | null;
    serviceTokens: number;
    issuerGroups: string[];
    roles: (HeldRole & { fromGroup: boolean; groupName: string | null })[];
  };
  scopes: Scopes;
}

export function RolesDialog(props: Props) {
  const t = useT();
  return (
    <Dialog
      trigger={t("Roles")}
      small
      title={t("Roles for {name}", { name: props.person.name })}
      description={t("Changes take effect on the user's next request, and also apply to their tokens.")}
    >
      {(close) => <RolesForm {...props} close={close} />}
    </Dialog>
  );
}

function RolesForm({ person, scopes, close }: Props & { close: () => void }) {
  const t = useT();
  const withRoles = scopes.filter((scope) => person.roles.some((grant) => grant.namespace === scope));
  const [namespace, setNamespace] = useState([...withRoles, ...scopes][0] ?? null);
  const here = person.roles.filter((grant) => grant.namespace === namespace);
  const held = here.filter((grant) => !grant.fromGroup).map((grant) => grant.role);
  const byGroup = here.filter((grant) => grant.fromGroup);
  return (
    <ActionForm
      action={setRolesAction}
      toInput={({ all }) => ({ email: person.email, namespace, roles: all<Role>("roles") })}
      onDone={close}
      submit={t("Save")}
    >
      {person.warning && (
        <Notice tone="warn" title={t("Unverified account")}>
          {person.warning}
        </Notice>
      )}
      {namespace === null && <ServiceTokenWarning name={person.name} count={person.serviceTokens} />}
      <ScopeSelect
        scopes={scopes}
        hint={t("Saving changes only the roles in this scope.")}
        value={namespace ?? ""}
        onChange={(event) => setNamespace(event.target.value || null)}
      />
      <RoleCheckboxes key={namespace} held={held} />
      {byGroup.length > 0 && (
        <div className="space-y-1">
          <p className="text-xs text-muted">
            {t(
              "This user also has these roles through a group. To change them, edit the group in Skillyard or at your sign-in provider.",
            )}
          </p>
          <RoleBadges grants={byGroup} />
        </div>
      )}
      {person.issuerGroups.length > 0 && <IssuerGroupList groups={person.issuerGroups} />}
    </ActionForm>
  );
}
