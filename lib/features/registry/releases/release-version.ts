import { z } from "zod";

import { compareVersions } from "@/lib/engine/bundle/naming/version-number";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findCanary, setCanary } from "../canaries/shared/canary-lifecycle";
import { deleteTaskPins, findLiveNumber, setCurrentVersions } from "../internal/current-version";
import { actorName, notifyOfChange } from "../internal/notify-of-change";
import { describeBrokenRedirects } from "../internal/redirects";
import { lockAndFindVersion, unsafeFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";
import { versionChange } from "../shared/skill-view";
import { loadObstacle, manifestOf } from "../shared/versions";

const canaryView = z.strictObject({ version: versionNumber, percent: z.number().min(0).max(100) });

export const releaseVersion = defineMutation({
  name: "versions.release",
  summary: "Set the live version and, optionally, a canary. Use this to promote a canary or to roll back.",
  route: "PUT /skills/{skill}/release",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    version: versionNumber,
    canary: canaryView.nullish(),
    /** The release that the caller last saw, so that a stale page can't undo a newer release. */
    expected: z.strictObject({ live: z.string().nullable(), canary: z.string().nullable() }).optional(),
    force: z
      .boolean()
      .default(false)
      .describe("Release it even if calls that are redirected to it would fail"),
  }),
  output: versionChange.extend({ canary: canaryView.nullable() }),
  target: ({ skill, version }) => `${skill}@${version}`,
  async handle(
    { skill: id, version: asked, canary: wanted, expected, force },
    { tx, authorize, actor, person },
  ) {
    const version = await authorize(lockAndFindVersion(tx, id, asked));
    const findVersion = (number: string) =>
      authorize(unsafeFindVersion(tx, `${id}@${number}`), `${id}@${number}`);
    const next = wanted ? { ...(await findVersion(wanted.version)), percent: wanted.percent } : null;
    const obstacle = loadObstacle(version) ?? (next && loadObstacle(next));
    if (obstacle) throw obstacle;
    if (next?.id === version.id)
      throw invalidInput([
        { field: "canary.version", message: msg("canary_is_live", "The canary can't be the live version.") },
      ]);

    const [wasLive, wasCanary] = [await findLiveNumber(tx, id), await findCanary(tx, id)];
    if (expected && (expected.live !== wasLive || expected.canary !== (wasCanary?.version.number ?? null))) {
      throw new Refusal(
        "conflict",
        wasLive
          ? msg(
              "release_changed",
              "The release has changed since you loaded it, and {version} is now live. Reload and try again.",
              { version: wasLive },
            )
          : msg(
              "release_changed_none_live",
              "The release has changed since you loaded it, and no version is live. Reload and try again.",
            ),
      );
    }
    const { number } = version;
    const breakage = !force && (await describeBrokenRedirects(tx, person, id, manifestOf(version)));
    if (breakage)
      throw new Refusal(
        "conflict",
        msg("release_needs_force", "{problem} Set force to release it anyway.", { problem: breakage }),
        [{ field: "force", message: breakage }],
      );
    if (wasLive !== number) await setCurrentVersions(tx, { skill: version.skill, version, isLive: true });
    await setCanary(tx, actor, version, next && { versionId: next.id, percent: next.percent });
    const canary = next && { version: next.number, percent: next.percent };

    // A task stays on its version after a promotion, and moves off a version that is rolled back.
    const isRollback = wasLive !== null && compareVersions(number, wasLive) < 0;
    if (isRollback)
      await notifyOfChange(tx, actor, version.skill, {
        title: msg("skill_rolled_back_by", "{actor} rolled back {skill} from {from} to {to}", {
          actor: actorName(actor),
          skill: id,
          from: wasLive,
          to: number,
        }),
      });
    const isBackedOut = (other: string) =>
      other === wasCanary?.version.number || (isRollback && compareVersions(other, number) > 0);
    await deleteTaskPins(tx, id, (other) => other !== number && other !== next?.number && isBackedOut(other));
    return {
      result: { skill: id, version: number, status: "live" as const, canary },
      audit: {
        before: {
          live: wasLive,
          canary: wasCanary && { version: wasCanary.version.number, percent: wasCanary.percent },
        },
        after: {
          live: number,
          canary: canary?.version ?? null,
          percent: canary?.percent ?? null,
          isRollback,
        },
      },
    };
  },
});
