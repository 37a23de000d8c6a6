import { z } from "zod";

import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import { Refusal } from "@/lib/platform/errors/errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg, sentences } from "@/lib/platform/messages/message";

import { findCanary, rollBackCanary } from "../canaries/shared/canary-lifecycle";
import { findLiveNumber, setCurrentVersions } from "../internal/current-version";
import { findBrokenByYank } from "../internal/dependents";
import { actorName, notifyDependents, notifyOfChange } from "../internal/notify-of-change";
import { lockReplacements } from "../internal/redirects";
import { reviewLink } from "../publishing/shared/notify-reviewers";
import { lockAndFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";
import { versionChange } from "../shared/skill-view";
import { statusOf } from "../shared/versions";

export const yankVersion = defineMutation({
  name: "versions.yank",
  summary:
    "Yank a version permanently. If it was live, the one before it takes over. If that leaves a deprecated skill with no replacement, this says what will break, unless `force` is set.",
  route: "POST /skills/{skill}/versions/{version}/yank",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    version: versionNumber,
    reason: text(2000).min(1),
    force: z.boolean().default(false),
  }),
  output: versionChange.extend({ live: z.string().nullable() }),
  target: ({ skill, version }) => `${skill}@${version}`,
  async handle({ skill, version: number, reason, force }, { tx, authorize, actor, person }) {
    await lockReplacements(tx);
    const version = await authorize(lockAndFindVersion(tx, skill, number));
    const status = statusOf(version, version.skill);
    if (status === "yanked" || status === "rejected" || status === "withdrawn")
      throw new Refusal(
        "conflict",
        msg(
          "version_already_removed",
          "{status, select, yanked {{version} has already been yanked.} rejected {{version} has already been rejected.} other {{version} has already been withdrawn.}}",
          { status, version: `${skill}@${number}` },
        ),
      );
    const { skills: broken, dependents, successor } = await findBrokenByYank(tx, person, version);
    // A yank is often urgent, so only a redirect blocks it: the deprecation promised callers a working replacement.
    const isReplacement = broken.some(
      ({ replacementId, namespace }) => replacementId === skill && person.rolesByNamespace.has(namespace),
    );
    if (isReplacement && !force)
      throw new Refusal(
        "conflict",
        msg("yank_needs_force", "{problem} Set force to yank it anyway.", {
          problem: sentences(
            msg(
              "yank_breaks_redirects",
              "{skill} would have no version left to handle the calls redirected to it.",
              { skill },
            ),
            ...dependents.map((each) => each.reason),
          ),
        }),
      );

    await tx.version.updateMany({ where: { id: version.id }, data: { state: "yanked", reason } });
    await tx.taskPin.deleteMany({ where: { versionId: version.id } });
    const canary = await findCanary(tx, skill);
    if (canary && (status === "live" || canary.versionId === version.id))
      await rollBackCanary(tx, actor, version.skill, canary, reason);

    if (status === "live")
      await setCurrentVersions(tx, {
        skill: version.skill,
        version: successor ?? version,
        isLive: !!successor,
      });
    if (status === "in_review") await resolveNotifications(tx, reviewLink(skill, version.number));

    await notifyOfChange(tx, actor, version.skill, {
      title: msg("version_yanked_by", "{actor} yanked {version}", {
        actor: actorName(actor),
        version: `${skill}@${version.number}`,
      }),
      reason,
      publisherId: version.publisherId,
    });
    await notifyDependents(tx, broken, "yanked");
    return {
      result: { skill, version: number, status: "yanked" as const, live: await findLiveNumber(tx, skill) },
      audit: { before: { status }, after: { status: "yanked", reason } },
    };
  },
});
