import { z } from "zod";

import { LIMITS } from "@/lib/base/limits";
import { decodeText } from "@/lib/base/text";
import { defineQuery } from "@/lib/kernel/operation";

import { skillId, versionNumber } from "./skill-id";
import { contentObstacle, readBlob } from "./stored-files";
import { unsafeFindVersion } from "./versions";

export const getFile = defineQuery({
  name: "files.get",
  summary: "Read one file of a version. Its text is null if it is not text, or is larger than 1 MiB.",
  route: "GET /skills/{skill}/versions/{version}/file",
  permission: "skills.read",
  input: z.object({
    skill: skillId,
    version: versionNumber,
    path: z
      .string()
      .max(1024)
      .refine((path) => !path.includes("\0")),
  }),
  output: z.object({ path: z.string(), size: z.number(), text: z.string().nullable() }),
  target: ({ skill, version, path }) => `${skill}@${version}/${path}`,
  async handle({ skill, version: number, path }, { db, authorize, person }) {
    const version = await authorize(unsafeFindVersion(db, `${skill}@${number}`));
    const obstacle = await contentObstacle(db, person, version);
    if (obstacle) throw obstacle;
    const { id: versionId, namespace } = version;
    const found = await db.versionFile.findUnique({ where: { versionId_path: { versionId, path } } });
    const file = await authorize(found && { ...found, namespace });
    if (file.size > LIMITS.manifestBytes) return { ...file, text: null };
    const content = decodeText(await readBlob(db, file.hash));
    return { ...file, text: content?.includes("\0") ? null : content };
  },
});
