import { z } from "zod";

import type { Manifest } from "@/lib/bundle/manifest";
import { defineQuery } from "@/lib/kernel/operation";

import { skillSettings } from "./configure-skill";
import { restrictionObstacle, runnersView } from "./restrict-runners";
import { skillReference } from "./skill-id";
import { risk, skillView, versionStatus } from "./skill-view";
import { effectiveRisk, manifestOf, newestFirst, statusOf, unsafeFindVersion } from "./versions";

const versionView = z.object({
  version: z.string(),
  digest: z.string(),
  status: versionStatus,
  risk,
  publisher: z.string().nullable(),
  publishedAt: z.date(),
  reviewer: z.string().nullable(),
  reason: z.string().nullable(),
});

const skillDetail = skillView.extend({
  digest: z.string(),
  triggers: z.array(z.string()),
  instructions: z.string(),
  manifest: z.custom<Manifest>(),
  files: z.array(z.object({ path: z.string(), size: z.number(), executable: z.boolean() })),
  versions: z.array(versionView),
  runners: runnersView,
  settings: skillSettings,
  /** Why the caller may not change `runners`. */
  cannotRestrict: z.string().nullable(),
});

export type SkillDetail = z.output<typeof skillDetail>;

export const getSkill = defineQuery({
  name: "skills.get",
  summary: "Read a skill, as its live version or a named one describes it, with all its versions.",
  route: "GET /skills/{skill}",
  permission: "skills.read",
  input: z.object({ skill: skillReference }),
  output: skillDetail,
  target: (input) => input.skill,
  async handle(input, { db, authorize, person }) {
    const version = await authorize(unsafeFindVersion(db, input.skill));
    const { skill } = version;
    const name = { select: { name: true } };
    const {
      instructions,
      files,
      skill: related,
    } = await db.version.findUniqueOrThrow({
      where: { id: version.id },
      select: {
        instructions: true,
        files: { orderBy: { path: "asc" } },
        skill: {
          select: {
            owner: name,
            versions: {
              omit: { instructions: true, manifest: true },
              include: { publisher: name, reviewer: name },
            },
          },
        },
      },
    });

    return {
      ...version,
      id: skill.id,
      version: version.number,
      status: statusOf(version, skill),
      risk: effectiveRisk(version, skill),
      owner: related.owner?.name ?? null,
      manifest: manifestOf(version),
      instructions,
      files,
      versions: newestFirst(related.versions).map((each) => ({
        ...each,
        version: each.number,
        status: statusOf(each, skill),
        risk: effectiveRisk(each, skill),
        publisher: each.publisher?.name ?? null,
        reviewer: each.reviewer?.name ?? null,
      })),
      runners: { people: skill.runnerEmails, roles: skill.runnerRoles },
      settings: skill,
      cannotRestrict: restrictionObstacle(person, skill)?.message ?? null,
    };
  },
});
