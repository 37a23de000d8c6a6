import { type Db, takeLock } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { DAY_MS } from "@/lib/platform/kernel/days";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import type { StoredDraft } from "../../drafts/shared/draft-access";

/** Why this draft can't be proposed or reopened now; null if it can. Each opening notifies other people. */
export async function openingObstacle(tx: Db, proposer: Person, draft: StoredDraft): Promise<Refusal | null> {
  const skill = draft.baseVersion?.skill;
  if (skill?.archivedAt)
    return new Refusal("conflict", msg("skill_archived", "{skill} is archived.", { skill: skill.id }));
  await takeLock(tx, `proposals of ${proposer.id}`);
  const opened = await tx.proposalEvent.count({
    where: {
      actorId: proposer.id,
      kind: { in: ["proposed", "reopened"] },
      at: { gt: new Date(Date.now() - DAY_MS) },
    },
  });
  if (opened < LIMITS.proposalsPerDay) return null;
  return new Refusal(
    "conflict",
    msg("too_many_proposals", "You have reached the limit of {max} proposals in 24 hours.", {
      max: LIMITS.proposalsPerDay,
    }),
  );
}
