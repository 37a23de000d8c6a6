import { z } from "zod";

import { Refusal } from "@/lib/base/errors";
import { defineMutation } from "@/lib/kernel/operation";

import { skillId, versionNumber } from "./skill-id";
import { versionChange } from "./skill-view";
import { lockSkill, setCurrent, unsafeFindVersion } from "./versions";

export const releaseVersion = defineMutation({
  name: "versions.release",
  summary: "Make a version the live one: a held version, or an earlier one to roll back.",
  route: "PUT /skills/{skill}/release",
  permission: "skills.publish",
  input: z.object({ skill: skillId, version: versionNumber }),
  output: versionChange,
  target: ({ skill, version }) => `${skill}@${version}`,
  async handle({ skill, version: number }, { tx, authorize }) {
    await lockSkill(tx, skill);
    const version = await authorize(unsafeFindVersion(tx, `${skill}@${number}`));
    if (version.state !== "ready") {
      throw new Refusal(
        "conflict",
        `${skill}@${number} is ${version.state.replace("_", " ")}, so it can't be released.`,
      );
    }
    const before = version.skill.isLive ? await unsafeFindVersion(tx, skill) : null;
    await tx.version.updateMany({ where: { id: version.id }, data: { held: false } });
    await setCurrent(tx, version.id, { isLive: true });
    return {
      result: { skill, version: number, status: "live" as const },
      audit: { before: { live: before?.number ?? null }, after: { live: number } },
    };
  },
});
