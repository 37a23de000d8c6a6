import { notify } from "@/lib/features/notifications/shared/notify";
import { peopleWithPermission } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

import { reviewObstacle } from "../../internal/review-rule";
import type { VersionPlan } from "../internal/plan-version";
import type { PublishContext } from "../internal/publication";

/** Sends one notification for versions that were stored together, to everyone who may review any of them. */
export async function notifyReviewers(
  plans: VersionPlan[],
  { tx, namespace, publisher }: PublishContext,
): Promise<void> {
  const waiting = plans.flatMap(({ skill, version }) =>
    version?.state === "in_review"
      ? [{ ...version, publisherId: publisher?.id ?? null, skill: { ...skill, scope: namespace } }]
      : [],
  );
  const [only, other] = waiting;
  if (!only) return;
  const reviewers = (await peopleWithPermission(tx, "versions.review", namespace.name))
    .filter((person) => waiting.some((version) => !reviewObstacle(person, version)))
    .map(({ id }) => ({ id, permission: "versions.review" }) as const);
  await notify(tx, reviewers, {
    kind: "review_needed",
    namespace: namespace.name,
    title: other
      ? msg("versions_need_review", "{count, number} versions in {namespace} need review", {
          count: waiting.length,
          namespace: namespace.name,
        })
      : msg("version_needs_review", "{version} needs review", { version: `${only.skill.id}@${only.number}` }),
    link: other ? "/approvals" : reviewLink(only.skill.id, only.number),
  });
}

/** A review finds the notifications to clear by this link. */
export function reviewLink(skill: string, version: string): string {
  return `/skills/${skill}?version=${encodeURIComponent(version)}`;
}
