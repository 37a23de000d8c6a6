"use client";

import { useT } from "#use-t";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { Role } from "@/lib/platform/kernel/roles";
import { createServiceAccountAction } from "@/lib/surfaces/web/actions";

import { RoleCheckboxes, type Scopes, ScopeSelect } from "./role-fields";

export function ServiceAccountDialog({ scopes }: { scopes: Scopes }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("New service account")}
      look={{ variant: "primary" }}
      description={t(
        "A service account can't sign in, approve runs or review versions, regardless of its roles.",
      )}
      action={createServiceAccountAction}
      toInput={({ text, all }) => ({
        name: text("name"),
        namespace: text("namespace") || null,
        roles: all<Role>("roles"),
      })}
      fields={["name", "roles"]}
      submit={t("Create service account")}
    >
      <TextField label={t("Name")} name="name" hint={t("Use lower-case letters, digits and hyphens.")} />
      <ScopeSelect scopes={scopes} hint={t("You can add roles in other namespaces later.")} />
      <RoleCheckboxes held={["operator"]} roles={["viewer", "operator", "publisher", "auditor"]} />
    </FormDialog>
  );
}
