import semver from "semver";
import { z } from "zod";

import { Refusal } from "@/lib/base/errors";
import { text } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";

import { skillId, versionNumber } from "./skill-id";
import { versionChange } from "./skill-view";
import { lockSkill, newestFirst, setCurrent, statusOf, unsafeFindVersion } from "./versions";

export const yankVersion = defineMutation({
  name: "versions.yank",
  summary: "Withdraw a version for good. If it was live, the one before it takes over.",
  route: "POST /skills/{skill}/versions/{version}/yank",
  permission: "skills.publish",
  input: z.object({ skill: skillId, version: versionNumber, reason: text(2000).min(1) }),
  output: versionChange,
  target: ({ skill, version }) => `${skill}@${version}`,
  async handle({ skill, version: number, reason }, { tx, authorize }) {
    await lockSkill(tx, skill);
    const version = await authorize(unsafeFindVersion(tx, `${skill}@${number}`));
    const status = statusOf(version, version.skill);
    if (status === "yanked" || status === "rejected")
      throw new Refusal("conflict", `${skill}@${number} is ${status} already.`);
    await tx.version.updateMany({ where: { id: version.id }, data: { state: "yanked", reason } });

    if (status === "live") {
      const ready = await tx.version.findMany({
        where: { skillId: skill, state: "ready", held: false },
        select: { id: true, number: true },
      });
      // Never a newer one: someone rolled back from it.
      const previous = newestFirst(ready).find((other) => semver.lt(other.number, number));
      await setCurrent(tx, previous?.id ?? version.id, { isLive: previous !== undefined });
    }
    return {
      result: { skill, version: number, status: "yanked" as const },
      audit: { before: { status }, after: { status: "yanked", reason } },
    };
  },
});
