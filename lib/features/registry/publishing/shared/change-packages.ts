import { z } from "zod";

import type { AddedPackage } from "@/lib/engine/bundle/manifest/manifest";
import { withoutRevision } from "@/lib/engine/bundle/naming/version-number";
import { ECOSYSTEMS, nameOf } from "@/lib/engine/packages/table";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { type Message, msg } from "@/lib/platform/messages/message";

import { lockAndFindVersion } from "../../shared/find-version";
import { skillId, versionNumber } from "../../shared/skill-id";
import { manifestOf, newestFirst, type StoredVersion } from "../../shared/versions";
import { type prepareEdit, publishEdit } from "./edits";

export const packageChange = z.object({
  skill: skillId,
  version: versionNumber,
  ecosystem: z.enum(ECOSYSTEMS).default("python"),
});

/** A version's added packages, except the one that `spec` names. */
export function otherAddedPackages(
  version: StoredVersion,
  { ecosystem, spec }: Omit<AddedPackage, "provides">,
): AddedPackage[] {
  return (manifestOf(version).needs.addedPackages ?? []).filter(
    (each) => each.ecosystem !== ecosystem || nameOf(ecosystem, each.spec) !== nameOf(ecosystem, spec),
  );
}

/** Publishes a revision of the live or the newest version, with the same files and these added packages. */
export async function publishPackages(
  tx: Db,
  publisher: Person,
  { base: { skillId: id, number }, bundle }: Awaited<ReturnType<typeof prepareEdit>>,
  { addedPackages, changelog }: { addedPackages: AddedPackage[]; changelog: Message },
) {
  const base = (await lockAndFindVersion(tx, id, number))!;
  const usable = await tx.version.findMany({
    where: { skillId: id, state: { in: ["ready", "in_review"] } },
    select: { number: true },
  });
  const isLive = base.skill.isLive && base.skill.currentVersionId === base.id;
  // A revision of an older version would bring its files back, and a second revision would lose the first one's packages.
  const revisions = usable.filter((each) => withoutRevision(each.number) === withoutRevision(number));
  const newest = newestFirst(isLive ? revisions : usable)[0]?.number;
  if (newest !== number)
    throw new Refusal(
      "conflict",
      newest
        ? msg(
            "packages_version_outdated",
            "Change the packages of version {version} instead, which is newer or still in use.",
            { version: newest },
          )
        : msg("packages_no_usable_version", "{skill} has no usable version. Publish a new one.", {
            skill: id,
          }),
    );
  const hold = base.state === "ready" ? !isLive : base.held;
  return publishEdit(
    tx,
    publisher,
    { base, bundle },
    // A changelog is its publisher's own text, so it is written in their language.
    { addedPackages, changelog: translatorOf(publisher)(changelog), hold, mayReviseLive: true },
  );
}
