import { z } from "zod";

import { portableName } from "@/lib/engine/bundle/portable";
import type { ResolvedSkill } from "@/lib/features/registry/collections/shared/resolve-collections";
import { RECALL_CAUSES, recallOf } from "@/lib/features/registry/shared/recall";
import { canSeeSkill } from "@/lib/features/registry/shared/skill-id";
import { risk } from "@/lib/features/registry/shared/skill-view";
import { effectiveRisk, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { messageView } from "@/lib/platform/messages/message-view";

const exactVersion = z.object({
  skill: z.string(),
  version: z.string(),
  digest: z.string(),
  versionId: z.string().describe("Differs on another server, even for the same files"),
});

const plannedVersion = exactVersion.extend({
  folder: z.string(),
  risk,
  needs: z.array(z.string()),
  deprecated: z.boolean(),
  replacement: z.string().nullable(),
});

export const installPlan = z.object({
  wanted: z
    .array(z.object({ skill: z.string().nullable(), problem: messageView.nullable() }))
    .describe("The ID for each of `wanted`, in order"),
  collections: z
    .array(z.object({ id: z.string(), askedAs: z.string().nullable(), members: z.array(z.string()) }))
    .describe("One that is missing or hidden is left out"),
  skills: z.array(plannedVersion).describe("What was wanted, the collections' members, and what they need"),
  leftOut: z.array(z.object({ skill: z.string(), reason: messageView })),
  copies: z
    .array(
      exactVersion.extend({
        recall: z
          .object({ cause: z.enum(RECALL_CAUSES), reason: messageView, note: z.string().nullable() })
          .nullable(),
      }),
    )
    .describe("The held and locked versions that this server has and you may see"),
  replacements: z.array(plannedVersion).describe("The live versions of recalled skills, and what they need"),
});

type Plan = z.input<typeof installPlan>;

export function describeCopies(versions: StoredVersion[]): Plan["copies"] {
  return versions.map((version) => {
    const { id, skillId, number, digest, reason } = version;
    const recall = recallOf(version);
    return {
      skill: skillId,
      version: number,
      digest,
      versionId: id,
      recall: recall && { ...recall, note: recall.cause === "yanked" ? reason : null },
    };
  });
}

export async function describeVersions(
  db: Db,
  person: Person,
  skills: ResolvedSkill[],
): Promise<Plan["skills"]> {
  if (skills.length === 0) return [];
  const rows = await db.version.findMany({
    where: { id: { in: skills.map(({ versionId }) => versionId) } },
    select: {
      id: true,
      risk: true,
      requires: true,
      skill: { select: { treatAsHighRisk: true, replacementId: true } },
    },
  });
  const byId = new Map(rows.map((row) => [row.id, row]));
  return skills.map(({ skillId, version, digest, versionId }) => {
    const row = byId.get(versionId)!;
    const { replacementId } = row.skill;
    return {
      skill: skillId,
      version,
      digest,
      versionId,
      folder: portableName(skillId),
      risk: effectiveRisk(row, row.skill),
      needs: row.requires,
      deprecated: replacementId !== null,
      replacement: replacementId && canSeeSkill(person, replacementId) ? replacementId : null,
    };
  });
}
