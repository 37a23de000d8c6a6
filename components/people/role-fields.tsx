"use client";

import { Checkbox, Field } from "@/components/ui/field";
import { capitalize } from "@/components/ui/format";
import { type Role, ROLE_SUMMARIES, ROLES } from "@/lib/kernel/roles";

export function RoleCheckboxes({
  legend = "Roles",
  held,
  roles = ROLES,
  error,
}: {
  legend?: string;
  held: Role[];
  roles?: readonly Role[];
  error?: string;
}) {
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
          hint={ROLE_SUMMARIES[role]}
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
  onChange,
}: {
  scopes: Scopes;
  onChange?: (scope: string | null) => void;
}) {
  return (
    <Field
      label="Where"
      hint="A private namespace is seen only by those with a role in it, and by instance admins and auditors."
    >
      {(control) => (
        <select {...control} name="namespace" onChange={(event) => onChange?.(event.target.value || null)}>
          {scopes.map((scope) => (
            <option key={scope} value={scope ?? ""}>
              {scope === null ? "Across the instance" : `In ${scope}`}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
