import { z } from "zod";

import { contentObstacle } from "@/lib/features/registry/shared/stored-files";
import { withSkill } from "@/lib/features/registry/shared/versions";
import type { Db, Prisma } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { flag, number } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { withVersions } from "./internal/stored-evaluation";
import { authorizeTarget, nameOfTarget, namesOneTarget, targetFields } from "./internal/target";
import { evaluationView, viewEvaluations } from "./shared/evaluation-view";

export const listEvaluations = defineQuery({
  name: "evaluations.list",
  summary: "List the evaluations of a draft, or of all of a skill's versions, newest first.",
  route: "GET /evaluations",
  permission: "runs.readOwn",
  input: z
    .object({
      ...targetFields,
      current: flag.default(false).describe("Only those that ran on the files that it has now"),
      cursor: byOffset.cursor,
      limit: number.int().min(1).max(50).default(10),
    })
    .check(namesOneTarget),
  output: pageOf(evaluationView),
  target: nameOfTarget,
  async handle({ current, cursor, limit, ...input }, context) {
    const { db, person } = context;
    const target = await authorizeTarget(db, context, input);
    const rows = await db.evaluation.findMany({
      where: {
        ...(target.draft ? { draftId: target.draft.id } : { version: { skillId: target.skillId } }),
        ...(current && { digest: target.digest }),
        AND: await whereReadable(db, person, target.skillId),
      },
      orderBy: [{ createdAt: "desc" }, { id: "asc" }],
      skip: cursor,
      take: limit + 1,
      ...withVersions,
    });
    const { items, nextCursor } = toPage(rows, limit, () => cursor + limit);
    return { items: await viewEvaluations(db, person, target, items), nextCursor };
  },
});

/** Of a skill whose files a person can read, only a version that isn't ready may be hidden from them. */
async function whereReadable(
  db: Db,
  person: Person,
  skillId?: string,
): Promise<Prisma.EvaluationWhereInput[]> {
  if (!skillId) return [];
  const evaluated = [{ evaluations: { some: {} } }, { evaluationsAsLive: { some: {} } }];
  const versions = await db.version.findMany({
    where: { skillId, state: { not: "ready" }, OR: evaluated },
    ...withSkill,
  });
  const hidden = [];
  for (const version of versions) if (await contentObstacle(db, person, version)) hidden.push(version.id);
  return [
    { OR: [{ versionId: null }, { versionId: { notIn: hidden } }] },
    { OR: [{ liveVersionId: null }, { liveVersionId: { notIn: hidden } }] },
  ];
}
