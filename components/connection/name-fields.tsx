import { SelectField, TextField } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/use-action";
import type { Named } from "@/lib/connections/names";

export function NameFields({
  namespaces,
  field,
  error,
}: {
  namespaces: string[];
  field: string;
  error?: string;
}) {
  return (
    <>
      <SelectField label="Namespace" name="namespace" choices={namespaces.map((name) => [name, name])} />
      <TextField
        label="Name"
        name="name"
        autoComplete="off"
        hint={`As its skills have it under ${field}. One of that name that is there already is replaced.`}
        error={error}
      />
    </>
  );
}

export function namedBy({ text }: FormValues, replacing?: Named): Named {
  return { namespace: replacing?.namespace ?? text("namespace"), name: replacing?.name ?? text("name") };
}
