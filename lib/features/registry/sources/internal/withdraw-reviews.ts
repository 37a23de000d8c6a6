import { notify } from "@/lib/features/notifications/shared/notify";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import type { JobAudit } from "@/lib/platform/jobs/job";
import { msg } from "@/lib/platform/messages/message";

import { reviewLink } from "../../publishing/shared/notify-reviewers";
import { skillPageUrl } from "../../shared/skill-page";
import { lockSkills } from "../../shared/versions";
import type { StoredSource } from "../shared/source-view";

/**
 * Withdraws the versions in review that a source no longer has, since approving one would release what was reverted
 * or replaced there. `digests` are of the skills that the source has now.
 */
export async function withdrawReviews(
  tx: Db,
  { id: sourceId, namespace, location }: StoredSource,
  digests: Set<string>,
): Promise<JobAudit[]> {
  const waiting = await tx.version.findMany({
    where: { state: "in_review", skill: { sourceId } },
    select: { id: true, skillId: true, digest: true },
  });
  const dropped = waiting.filter(({ digest }) => !digests.has(digest));
  if (dropped.length === 0) return [];
  await lockSkills(
    tx,
    dropped.map(({ skillId }) => skillId),
  );
  const withdrawn = await tx.version.updateManyAndReturn({
    where: { id: { in: dropped.map(({ id }) => id) }, state: "in_review" },
    data: { state: "withdrawn" },
    select: { skillId: true, number: true, publisherId: true },
  });
  for (const { skillId, number } of withdrawn) await resolveNotifications(tx, reviewLink(skillId, number));
  for (const [publisherId, versions] of groupBy(withdrawn, (version) => version.publisherId)) {
    const { skillId, number } = versions[0]!;
    const isOne = versions.length === 1;
    await notify(tx, publisherId ? [publisherId] : [], {
      namespace,
      title: isOne
        ? msg("review_withdrawn_one", "{version} was withdrawn from review", {
            version: `${skillId}@${number}`,
          })
        : msg("review_withdrawn_many", "{count, number} versions were withdrawn from review", {
            count: versions.length,
          }),
      body: msg("review_withdrawn_cause", "The files were reverted or replaced in {location}.", { location }),
      link: isOne ? skillPageUrl(skillId, "versions") : `/settings/sources/${sourceId}`,
    });
  }
  return withdrawn.map(({ skillId, number }) => ({
    action: "versions.withdraw",
    target: `${skillId}@${number}`,
    skill: skillId,
    namespace,
    before: { status: "in_review" },
    after: { status: "withdrawn", source: sourceId },
  }));
}
