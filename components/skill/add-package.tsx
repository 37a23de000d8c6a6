"use client";

import { useRouter } from "next/navigation";

import { useT } from "#use-t";
import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { MissingImport } from "@/lib/engine/bundle/check/finding";
import type { AddedPackage } from "@/lib/engine/bundle/manifest/manifest";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { addPackageAction, removePackageAction } from "@/lib/surfaces/web/actions";

export interface PackageTarget {
  skill: string;
  version: string;
}

function useOpenRevision() {
  const router = useRouter();
  return ({ skill, version }: PackageTarget) => router.push(skillPageUrl(skill, "findings", { version }));
}

/** The name is never filled in for a Python import, because a package of the same name may be a stranger's. */
export function AddPackage({ missing, ...target }: PackageTarget & { missing?: MissingImport }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Add package")}
      title={missing ? t("Add a package for {name}", { name: missing.name }) : t("Add package")}
      look={{ small: true }}
      description={t(
        "This publishes a revision with the same files, which is reviewed like any other version. Later versions keep the package, including synced versions.",
      )}
      action={addPackageAction}
      toInput={({ text }) => ({
        ...target,
        ecosystem:
          missing?.ecosystem ?? (text("ecosystem") === "npm" ? ("npm" as const) : ("python" as const)),
        package: text("package"),
        provides: missing?.name,
      })}
      fields={["package"]}
      submit={t("Add package")}
      onDone={useOpenRevision()}
    >
      {!missing && (
        <SelectField
          label={t("Programming language")}
          name="ecosystem"
          choices={[
            ["python", "Python"],
            ["npm", "JavaScript (npm)"],
          ]}
        />
      )}
      <TextField
        label={t("Package")}
        name="package"
        required
        defaultValue={missing?.ecosystem === "npm" ? missing.name : ""}
        hint={t(
          "A name with an optional version, such as acme-sdk>=2 for Python or acme-sdk@^2 for npm. Only add packages that you trust, because their code runs with this skill's permissions.",
        )}
      />
    </FormDialog>
  );
}

export function RemovePackage({
  added: { ecosystem, spec },
  ...target
}: PackageTarget & { added: AddedPackage }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Remove package")}
      title={t("Remove {name}", { name: spec })}
      look={{ small: true, variant: "quiet" }}
      description={t(
        "This publishes a revision without the package, which is reviewed like any other version.",
      )}
      action={removePackageAction}
      toInput={() => ({ ...target, ecosystem, package: spec })}
      submit={t("Remove package")}
      onDone={useOpenRevision()}
    />
  );
}
