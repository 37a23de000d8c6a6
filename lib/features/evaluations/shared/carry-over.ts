import type { Db } from "@/lib/platform/database/database";

/** Gives a published draft's cases to its skill, and the evaluations of its last files to the new version. */
export async function carryOverEvaluations(
  tx: Db,
  draftId: string,
  skillId: string,
  number: string,
): Promise<void> {
  const { id, digest } = await tx.version.findUniqueOrThrow({
    where: { skillId_number: { skillId, number } },
    select: { id: true, digest: true },
  });
  await tx.evaluationCase.updateMany({ where: { draftId }, data: { draftId: null, skillId } });
  await tx.evaluation.updateMany({ where: { draftId, digest }, data: { draftId: null, versionId: id } });
}
