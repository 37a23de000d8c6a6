import { useT } from "#use-t";
import { Section } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";

export function ApprovedPackages({ packages = [] }: Pick<Preview, "packages">) {
  const t = useT();
  const versions = [...new Set(packages.flatMap((each) => each.versions))];
  if (versions.length === 0) return null;
  return (
    <Section title={t("Packages")} aside={t("Approval covers only these versions")}>
      <div className="font-mono text-xs wrap-anywhere">
        <LongText text={versions.join(", ")} />
      </div>
    </Section>
  );
}
