import { uniq } from "es-toolkit";

import { collectionIdOf } from "@/lib/features/registry/collections/shared/collection-id";
import {
  resolveCollections,
  type ResolvedSkill,
  resolveSkills,
} from "@/lib/features/registry/collections/shared/resolve-collections";
import { recallOf } from "@/lib/features/registry/shared/recall";
import { namespaceOf, slugOf } from "@/lib/features/registry/shared/skill-id";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

/**
 * A place has one version of each skill. A skill that was asked for itself keeps its own pin. Otherwise a required
 * collection decides, and then the first collection by ID.
 */
export async function chooseVersions(
  db: Db,
  person: Person,
  references: string[],
  { collections: asked, required }: { collections: string[]; required: boolean },
) {
  const found =
    asked.length > 0 || required
      ? await resolveCollections(db, person, { ids: asked, orRequired: required })
      : [];
  const chosen = new Map(references.map((reference) => [reference.split("@")[0]!, reference]));
  const byPriority = found.toSorted((a, b) => Number(b.isRequired) - Number(a.isRequired));
  for (const { skillId, version } of byPriority.flatMap(({ skills }) => skills.filter(isMember)))
    if (!chosen.has(skillId)) chosen.set(skillId, `${skillId}@${version}`);

  const { skills, leftOut } = await resolveSkills(db, person, [...chosen.values()]);
  const leftOutMembers = found.flatMap((each) => each.leftOut.filter(isMember));
  const idOf = (given: string) =>
    collectionIdOf({ namespace: namespaceOf(given), name: slugOf(given) ?? "" });
  const askedAs = new Map(asked.map((given) => [idOf(given), given]));
  return {
    skills,
    leftOut: [...leftOut, ...leftOutMembers.filter(({ skillId }) => !chosen.has(skillId))],
    collections: found.map(({ id, skills, leftOut }) => ({
      id,
      askedAs: askedAs.get(id) ?? null,
      members: [...skills, ...leftOut].filter(isMember).map(({ skillId }) => skillId),
    })),
  };
}

const isMember = ({ neededBy }: { neededBy: string | null }) => neededBy === null;

/** The live versions of the skills whose copies are recalled, with the skills that they need. */
export async function chooseReplacements(
  db: Db,
  person: Person,
  copies: StoredVersion[],
): Promise<ResolvedSkill[]> {
  const ids = uniq(copies.filter(recallOf).map(({ skillId }) => skillId));
  return ids.length > 0 ? (await resolveSkills(db, person, ids)).skills : [];
}
