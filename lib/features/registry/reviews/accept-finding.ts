import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { reviewObstacle } from "../internal/review-rule";
import { lockAndFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";
import { findingsOf } from "../shared/versions";

export const acceptFinding = defineMutation({
  name: "findings.accept",
  summary:
    "Accept a finding for every version in which its lines are unchanged, or withdraw that acceptance.",
  route: "PUT /skills/{skill}/versions/{version}/findings/{fingerprint}",
  permission: "versions.review",
  consoleOnly: true,
  input: z.object({
    skill: skillId,
    version: versionNumber,
    fingerprint: z
      .string()
      .regex(/^\w{1,64}$/, issue(msg("fingerprint_invalid", "Must be a finding's fingerprint."))),
    accepted: z.boolean(),
    reason: text(2000).optional(),
  }),
  output: z.object({ fingerprint: z.string(), accepted: z.boolean() }),
  target: ({ skill, version }) => `${skill}@${version}`,
  async handle(
    { skill: skillId, version: number, fingerprint, accepted, reason },
    { tx, authorize, person },
  ) {
    const version = await authorize(lockAndFindVersion(tx, skillId, number));
    const obstacle = reviewObstacle(person, version);
    if (obstacle) throw obstacle;
    const stored = await tx.version.findUniqueOrThrow({
      where: { id: version.id },
      select: { findings: true },
    });
    const finding = findingsOf(stored).find((each) => each.fingerprint === fingerprint);
    if (!finding)
      throw new Refusal(
        "not_found",
        msg("finding_not_found", "{skill}@{version} doesn't have this finding. Reload the page.", {
          skill: skillId,
          version: number,
        }),
      );

    const { count } = accepted
      ? await tx.findingAcceptance.createMany({
          data: { skillId, fingerprint, reviewerId: person.id, reason: reason || null },
          skipDuplicates: true,
        })
      : await tx.findingAcceptance.deleteMany({ where: { skillId, fingerprint } });
    const { rule, file, line } = finding;
    return {
      result: { fingerprint, accepted },
      audit: count > 0 ? { after: { accepted, rule, file, line, reason: reason || null } } : null,
    };
  },
});
