"use client";

import { type ComponentProps, use } from "react";

import { Checkbox, SelectField } from "@/components/ui/field";
import { FieldErrors } from "@/components/ui/field";
import { capitalize } from "@/components/ui/format";
import { type Role, ROLE_SUMMARIES, ROLES } from "@/lib/platform/kernel/roles";
import { inEnglish } from "@/lib/platform/messages/translator";

export function RoleCheckboxes({
  legend = "Roles",
  held,
  roles = ROLES,
}: {
  legend?: string;
  held: Role[];
  roles?: readonly Role[];
}) {
  const { roles: error } = use(FieldErrors);
  return (
    <fieldset className="space-y-2">
      <legend className="font-medium">{legend}</legend>
      {roles.map((role) => (
        <Checkbox
          key={role}
          name="roles"
          value={role}
          defaultChecked={held.includes(role)}
          label={capitalize(role)}
          hint={inEnglish(ROLE_SUMMARIES[role])}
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
  return (
    <SelectField
      label="Where"
      name="namespace"
      choices={scopes.map((scope) => (scope === null ? ["", "Across the instance"] : [scope, `In ${scope}`]))}
      {...select}
    />
  );
}
