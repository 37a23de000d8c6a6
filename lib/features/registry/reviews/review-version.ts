import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import { Refusal } from "@/lib/platform/errors/errors";
import { decision, rejectionHasReason } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg, verbatim } from "@/lib/platform/messages/message";

import { endOlderCanary } from "../canaries/shared/canary-lifecycle";
import {
  findLiveNumber,
  isHeldAsPrerelease,
  listReleases,
  setCurrentVersions,
  shouldGoLive,
  versionToExceed,
} from "../internal/current-version";
import { isAuthor, reviewObstacle } from "../internal/review-rule";
import { reviewLink } from "../publishing/shared/notify-reviewers";
import { lockAndFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";
import { versionChange } from "../shared/skill-view";
import { statusOf } from "../shared/versions";

export const reviewVersion = defineMutation({
  name: "versions.review",
  summary: "Approve or reject a version that waits for review.",
  route: "POST /skills/{skill}/versions/{version}/review",
  permission: "versions.review",
  consoleOnly: true,
  input: z.object({ skill: skillId, version: versionNumber, ...decision }).check(rejectionHasReason),
  output: versionChange,
  target: ({ skill, version }) => `${skill}@${version}`,
  async handle({ skill, version: number, decision, reason = null }, { tx, authorize, person }) {
    const reference = `${skill}@${number}`;
    const version = await authorize(lockAndFindVersion(tx, skill, number));
    const obstacle = reviewObstacle(person, version);
    if (obstacle) throw obstacle;
    if (version.state === "withdrawn")
      throw new Refusal(
        "already_decided",
        msg("review_withdrawn", "{version} was withdrawn from review, because its source no longer has it.", {
          version: reference,
        }),
      );
    if (version.state !== "in_review")
      throw new Refusal(
        "already_decided",
        msg("review_not_pending", "{version} is not waiting for review.", { version: reference }),
      );

    const approved = decision === "approve";
    const live = await findLiveNumber(tx, skill);
    const held = version.held || (approved && isHeldAsPrerelease(version.number, live));
    const state = approved ? "ready" : "rejected";
    await tx.version.updateMany({
      where: { id: version.id },
      data: { state, held, reviewerId: person.id, reason },
    });
    const reviewed = { ...version, state, held } as const;
    const toExceed = versionToExceed(version.number, live, await listReleases(tx, skill), version.skill);
    const isLive = shouldGoLive(reviewed, version.skill, toExceed);
    if (isLive || (approved && !live))
      await setCurrentVersions(tx, { skill: version.skill, version: reviewed, isLive });
    if (isLive) await endOlderCanary(tx, skill, version.number);
    const status = isLive ? ("live" as const) : statusOf(reviewed, version.skill);
    const selfReviewed = isAuthor(person, version);
    const { publisherId, tokenMakerId } = version;
    const link = reviewLink(skill, version.number);
    await resolveNotifications(tx, link);
    const proposals = await tx.draft.findMany({
      where: { publishedVersionId: version.id, authorId: { not: person.id } },
      select: { authorId: true },
    });
    await notify(
      tx,
      [
        ...proposals.map(({ authorId }) => authorId).filter((id) => id !== publisherId),
        ...(publisherId && (tokenMakerId ?? publisherId) !== person.id
          ? [{ id: publisherId, tokenMakerId }]
          : []),
      ],
      {
        kind: "review_decided",
        namespace: version.skill.namespace,
        title: approved
          ? msg("version_approved_by", "{actor} approved {version}", {
              actor: person.name,
              version: reference,
            })
          : msg("version_rejected_by", "{actor} rejected {version}", {
              actor: person.name,
              version: reference,
            }),
        body: reason ? verbatim(reason) : null,
        link,
      },
    );
    return {
      result: { skill, version: number, status },
      audit: {
        before: { status: "in_review" },
        after: { status, decision, reason, selfReviewed, digest: version.digest },
      },
    };
  },
});
