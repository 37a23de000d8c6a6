"use client";

import { type ComponentProps, use } from "react";

import { useT } from "#use-t";
import { Checkbox, SelectField } from "@/components/ui/field";
import { FieldErrors } from "@/components/ui/field";
import { type Role, ROLE_NAMES, ROLE_SUMMARIES, ROLES } from "@/lib/platform/kernel/roles";

export function RoleCheckboxes({
  legend,
  held,
  roles = ROLES,
}: {
  legend?: string;
  held: Role[];
  roles?: readonly Role[];
}) {
  const t = useT();
  const { roles: error } = use(FieldErrors);
  return (
    <fieldset className="space-y-2">
      <legend className="font-medium">{legend ?? t("Roles")}</legend>
      {roles.map((role) => (
        <Checkbox
          key={role}
          name="roles"
          value={role}
          defaultChecked={held.includes(role)}
          label={t(ROLE_NAMES[role])}
          hint={t(ROLE_SUMMARIES[role])}
        />
      ))}
      {error && (
        <p role="alert" className="text-xs font-medium text-bad">
          {error}
        </p>
      )}
    </fieldset>
  );
}

/** The scopes in which someone may give roles. Null is the whole instance. */
export type Scopes = (string | null)[];

export function ScopeSelect({
  scopes,
  ...select
}: { scopes: Scopes; hint: string } & ComponentProps<"select">) {
  const t = useT();
  return (
    <SelectField
      label={t("Scope")}
      name="namespace"
      choices={scopes.map((scope) =>
        scope === null ? ["", t("Entire instance")] : [scope, t("Namespace {name}", { name: scope })],
      )}
      {...select}
    />
  );
}
