import { z } from "zod";

import { Refusal } from "@/lib/base/errors";
import { decision, rejectionHasReason } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";
import { notify } from "@/lib/notifications/notify";

import { reviewObstacle } from "./review-rule";
import { skillId, versionNumber } from "./skill-id";
import { versionChange } from "./skill-view";
import { lockSkill, releaseIfDue, unsafeFindVersion } from "./versions";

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
    await lockSkill(tx, skill);
    const reference = `${skill}@${number}`;
    const version = await authorize(unsafeFindVersion(tx, reference));
    const obstacle = reviewObstacle(person, version);
    if (obstacle) throw obstacle;
    if (version.state !== "in_review")
      throw new Refusal("already_decided", `${reference} is not waiting for review.`);

    const approved = decision === "approve";
    await tx.version.updateMany({
      where: { id: version.id },
      data: { state: approved ? "ready" : "rejected", reviewerId: person.id, reason },
    });
    const status = approved ? await releaseIfDue(tx, version.id) : ("rejected" as const);
    const selfReviewed = version.publisherId === person.id;
    if (version.publisherId && !selfReviewed) {
      const title = `${person.name} ${approved ? "approved" : "rejected"} ${reference}`;
      await notify(tx, [version.publisherId], {
        title,
        body: reason,
        link: `/skills/${skill}?version=${number}`,
      });
    }
    return {
      result: { skill, version: number, status },
      audit: {
        before: { status: "in_review" },
        after: { status, decision, reason, selfReviewed, digest: version.digest },
      },
    };
  },
});
