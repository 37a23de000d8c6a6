"use client";

import { useRouter } from "next/navigation";

import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { MissingImport } from "@/lib/engine/bundle/check/dependencies";
import type { AddedPackage } from "@/lib/engine/bundle/manifest/manifest";
import { addPackageAction, removePackageAction } from "@/lib/surfaces/web/actions";

export interface PackageTarget {
  skill: string;
  version: string;
}

function useOpenRevision() {
  const router = useRouter();
  return ({ skill, version }: PackageTarget) =>
    router.push(`/skills/${skill}?${new URLSearchParams({ version, tab: "findings" })}`);
}

/** The name is never filled in for a Python import, because a package of the same name may be a stranger's. */
export function AddPackage({ missing, ...target }: PackageTarget & { missing?: MissingImport }) {
  return (
    <FormDialog
      trigger="Add package"
      title={missing ? `Add a package for ${missing.name}` : "Add package"}
      look={{ small: true }}
      description="This publishes a revision with the same files, which is reviewed like any other version. Later versions keep the package, including synced ones."
      action={addPackageAction}
      toInput={({ text }) => ({
        ...target,
        ecosystem:
          missing?.ecosystem ?? (text("ecosystem") === "npm" ? ("npm" as const) : ("python" as const)),
        package: text("package"),
        provides: missing?.name,
      })}
      fields={["package"]}
      submit="Add package"
      onDone={useOpenRevision()}
    >
      {!missing && (
        <SelectField
          label="Language"
          name="ecosystem"
          choices={[
            ["python", "Python"],
            ["npm", "JavaScript (npm)"],
          ]}
        />
      )}
      <TextField
        label="Package"
        name="package"
        required
        defaultValue={missing?.ecosystem === "npm" ? missing.name : ""}
        hint="A name with an optional version, such as acme-sdk>=2 for Python or acme-sdk@^2 for npm. Check that you trust the package: its code runs with this skill's permissions."
      />
    </FormDialog>
  );
}

export function RemovePackage({
  added: { ecosystem, spec },
  ...target
}: PackageTarget & { added: AddedPackage }) {
  return (
    <FormDialog
      trigger="Remove package"
      title={`Remove ${spec}`}
      look={{ small: true, variant: "quiet" }}
      description="This publishes a revision without the package, which is reviewed like any other version."
      action={removePackageAction}
      toInput={() => ({ ...target, ecosystem, package: spec })}
      submit="Remove package"
      onDone={useOpenRevision()}
    />
  );
}
