// Added packages belong to a version, so they are reviewed, released and rolled back with it. Each new version inherits them.

import { withoutProvidedImports } from "@/lib/engine/bundle/check/dependencies";
import type { AddedPackage } from "@/lib/engine/bundle/manifest/manifest";
import { isAddedFor } from "@/lib/engine/packages/table";
import type { Db } from "@/lib/platform/database/database";

import { manifestOf } from "../../shared/versions";
import type { CheckedBundle } from "./read-and-check";

export function withAddedPackages(
  bundle: CheckedBundle,
  addedPackages: AddedPackage[] | undefined,
): CheckedBundle {
  if (!addedPackages) return bundle;
  const { manifest, findings } = bundle;
  return {
    ...bundle,
    manifest: { ...manifest, needs: { ...manifest.needs, addedPackages } },
    findings: withoutProvidedImports(findings, ({ ecosystem, name }) =>
      addedPackages.some((added) => isAddedFor(added, ecosystem, name)),
    ),
  };
}

/** The added packages of a skill's last version that wasn't turned down, and their authors if nobody has reviewed them. */
export async function findInheritedPackages(db: Db, skillId: string) {
  const last = await db.version.findFirst({
    where: { skillId, state: { in: ["ready", "in_review", "withdrawn"] } },
    orderBy: { publishedAt: "desc" },
    select: { manifest: true, state: true, authorEmails: true },
  });
  const packages = last && manifestOf(last).needs.addedPackages;
  return packages ? { packages, authorEmails: last.state === "ready" ? [] : last.authorEmails } : null;
}
