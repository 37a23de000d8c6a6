import { z } from "zod";

import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { installObstacle } from "@/lib/features/registry/shared/versions";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { exportView } from "@/lib/platform/kernel/table-export";
import { LIMITS } from "@/lib/platform/limits";

import { findHeldVersions } from "../shared/holdings";
import { streamVersions } from "./internal/stream-versions";

export const downloadInstalls = defineQuery({
  name: "installs.download",
  summary:
    "Get several versions' files as one stream of JSON lines. Each version's files come in parts, as `{path, executable, base64}`, and then its `{skill, version}`.",
  route: "POST /installs/download",
  permission: "skills.read",
  input: z.object({
    skills: z
      .array(z.object({ skill: skillId, version: versionNumber }))
      .min(1)
      .max(LIMITS.installedSkills),
  }),
  output: exportView,
  async handle({ skills }, { db, person, authorize }) {
    const versions = [];
    for (const [at, found] of (await findHeldVersions(db, person, skills)).entries()) {
      const { skill, version: number } = skills[at]!;
      const version = await authorize(
        found && { ...found, namespace: found.skill.namespace },
        `${skill}@${number}`,
      );
      const obstacle = installObstacle(version);
      if (obstacle) throw obstacle;
      versions.push(version);
    }
    return { fileName: "skills.jsonl", mediaType: "application/jsonl", text: streamVersions(db, versions) };
  },
});
