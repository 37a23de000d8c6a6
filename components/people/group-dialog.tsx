"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Checkbox, SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import type { GroupView } from "@/lib/features/identity/groups/list-groups";
import type { HeldRole } from "@/lib/platform/kernel/actor";
import { ROLE_NAMES, ROLE_SUMMARIES, ROLES } from "@/lib/platform/kernel/roles";
import { setGroupAction } from "@/lib/surfaces/web/actions";

import { readAddresses } from "./read-addresses";
import { RoleBadges } from "./role-badges";
import { type Scopes, ScopeSelect } from "./role-fields";

interface Props {
  /** Left out to create one. */
  group?: GroupView;
  scopes: Scopes;
}

export function GroupDialog({ group, scopes }: Props) {
  const t = useT();
  return (
    <Dialog
      trigger={group ? t("Edit") : t("Create group")}
      small={Boolean(group)}
      variant={group ? undefined : "primary"}
      title={group ? t("Edit group {name}", { name: group.name }) : t("Create group")}
      description={t("Changes take effect on each member's next request, and also apply to their tokens.")}
    >
      {(close) => <GroupForm group={group} scopes={scopes} close={close} />}
    </Dialog>
  );
}

const warningsOf = ({ members }: GroupView) => members.flatMap(({ warning }) => warning ?? []);

function GroupForm({ group, scopes, close }: Props & { close: () => void }) {
  const t = useT();
  const [isByHand, setIsByHand] = useState(!group?.issuerGroup);
  const [roles, setRoles] = useState<HeldRole[]>(group?.roles ?? []);
  return (
    <ActionForm
      action={setGroupAction}
      toInput={({ text }) => ({
        name: group?.name ?? text("name"),
        createOnly: !group,
        roles,
        ...(isByHand
          ? { issuerGroup: null, members: readAddresses(text("members")) }
          : { issuerGroup: text("issuerGroup") }),
      })}
      fields={["name", "members", "issuerGroup"]}
      submit={group ? t("Save group") : t("Create group")}
      onDone={(saved) => warningsOf(saved).length === 0 && close()}
      result={(saved) => (
        <div className="space-y-3">
          <Notice tone="warn" title={t("Saved. This group has unverified accounts")}>
            {warningsOf(saved).map((warning) => (
              <p key={warning}>{warning}</p>
            ))}
          </Notice>
          <Button onClick={close}>{t("Done")}</Button>
        </div>
      )}
    >
      {group?.roles.some(({ role, namespace }) => role === "admin" && namespace === null) && (
        <Notice tone="warn" title={t("Members of this group are instance admins")}>
          {t(
            "If someone is no longer an instance admin, the service account tokens they created are suspended.",
          )}
        </Notice>
      )}
      {!group && (
        <TextField
          label={t("Name")}
          name="name"
          hint={t("For example, finance-team. The name can't be changed later.")}
        />
      )}
      <SelectField
        label={t("Membership")}
        choices={[
          ["hand", t("Managed manually")],
          ["issuer", t("Synced from single sign-on")],
        ]}
        value={isByHand ? "hand" : "issuer"}
        onChange={(event) => setIsByHand(event.target.value === "hand")}
      />
      {/* Both stay mounted, so that switching keeps what was typed. */}
      <div hidden={!isByHand}>
        <TextAreaField
          label={t("Members")}
          name="members"
          hint={t("Email addresses of existing accounts, one per line.")}
          rows={3}
          defaultValue={group?.members.map(({ email }) => email).join("\n")}
        />
      </div>
      <div hidden={isByHand}>
        <TextField
          label={t("Provider group")}
          name="issuerGroup"
          hint={t(
            "The group's name or ID, exactly as your sign-in provider sends it. Its users replace any current members.",
          )}
          defaultValue={group?.issuerGroup ?? ""}
        />
      </div>
      <GroupRoles scopes={scopes} roles={roles} onChange={setRoles} />
    </ActionForm>
  );
}

function GroupRoles({
  scopes,
  roles,
  onChange,
}: {
  scopes: Scopes;
  roles: HeldRole[];
  onChange: (roles: HeldRole[]) => void;
}) {
  const t = useT();
  const [namespace, setNamespace] = useState(roles[0]?.namespace ?? null);
  return (
    <fieldset className="space-y-2">
      <legend className="font-medium">{t("Roles")}</legend>
      <RoleBadges grants={roles} />
      <ScopeSelect
        scopes={scopes}
        hint={t("Roles that you selected in other scopes are kept.")}
        value={namespace ?? ""}
        onChange={(event) => setNamespace(event.target.value || null)}
      />
      <div className="grid grid-cols-1 gap-2 sm:grid-cols-2">
        {ROLES.map((role) => {
          const others = roles.filter((grant) => grant.role !== role || grant.namespace !== namespace);
          return (
            <Checkbox
              key={role}
              label={t(ROLE_NAMES[role])}
              hint={t(ROLE_SUMMARIES[role])}
              checked={others.length < roles.length}
              onChange={(event) => onChange(event.target.checked ? [...others, { role, namespace }] : others)}
            />
          );
        })}
      </div>
    </fieldset>
  );
}
