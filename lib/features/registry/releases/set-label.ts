import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";

import { lockAndFindVersion, unsafeFindVersion } from "../shared/find-version";
import { labelName, skillId, versionNumber } from "../shared/skill-id";
import { loadObstacle } from "../shared/versions";

export const setLabel = defineMutation({
  name: "labels.set",
  summary: "Point a label at a version or, with null, remove it.",
  route: "PUT /skills/{skill}/labels/{label}",
  permission: "skills.publish",
  input: z.object({ skill: skillId, label: labelName, version: versionNumber.nullable() }),
  output: z.object({ label: z.string(), version: z.string().nullable() }),
  async handle({ skill: skillId, label: name, version: asked }, { tx, authorize }) {
    const version = await authorize(
      lockAndFindVersion(tx, skillId, asked),
      asked ? `${skillId}@${asked}` : skillId,
    );
    const obstacle = asked && loadObstacle(version);
    if (obstacle) throw obstacle;
    const before = await unsafeFindVersion(tx, `${skillId}@${name}`);
    await tx.label.deleteMany({ where: { skillId, name } });
    if (asked) await tx.label.create({ data: { skillId, name, versionId: version.id } });
    const after = { label: name, version: asked && version.number };
    return { result: after, audit: { before: { label: name, version: before?.number ?? null }, after } };
  },
});
