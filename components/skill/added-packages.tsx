import { useT } from "#use-t";
import { List, Section } from "@/components/ui/layout";
import type { AddedPackage } from "@/lib/engine/bundle/manifest/manifest";

import { AddPackage, type PackageTarget, RemovePackage } from "./add-package";

const ECOSYSTEMS = { python: "Python", npm: "npm" };

/** `target` is set if the user may change the packages. */
export function AddedPackages({ packages, target }: { packages: AddedPackage[]; target?: PackageTarget }) {
  const t = useT();
  return (
    <Section title={t("Added packages")} aside={target && <AddPackage {...target} />}>
      {packages.length === 0 ? (
        <p className="text-muted">{t("Add a package that the skill needs but doesn't declare.")}</p>
      ) : (
        <List>
          {packages.map((added) => (
            <li
              key={added.ecosystem + added.spec}
              className="flex flex-wrap items-center gap-x-3 px-3 py-2 wrap-anywhere"
            >
              <span className="font-mono text-xs font-medium">{added.spec}</span>
              <span className="flex-1 text-muted">{ECOSYSTEMS[added.ecosystem]}</span>
              {target && <RemovePackage {...target} added={added} />}
            </li>
          ))}
        </List>
      )}
    </Section>
  );
}
