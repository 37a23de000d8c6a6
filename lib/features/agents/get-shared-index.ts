// The Agent Skills discovery index that `npx skills add` reads from a share link.

import { z } from "zod";

import { MAX_DESCRIPTION_LENGTH } from "@/lib/engine/bundle/manifest/sections";
import { portableName } from "@/lib/engine/bundle/portable";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { truncate } from "@/lib/platform/text/text";

import { ensureArchives, findValidShareLink, listSharedVersions } from "./internal/share-links";

const SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

export const getSharedIndex = defineQuery({
  name: "shareLinks.getIndex",
  summary: "List the skills in a share link.",
  permission: "anyone",
  input: z.object({ secret: text(100) }),
  output: z.object({
    $schema: z.string(),
    skills: z.array(
      z.object({
        name: z.string(),
        description: z.string(),
        type: z.literal("archive"),
        url: z.string(),
        digest: z.string(),
      }),
    ),
  }),
  async handle({ secret }, { db }) {
    const link = await findValidShareLink(db, secret);
    await db.shareLink.updateMany({ where: { id: link.id }, data: { lastUsedAt: new Date() } });
    const versions = await listSharedVersions(db, link);
    const hashes = await ensureArchives(db, versions);
    const skills = versions.map(({ id, skillId, description }) => ({
      name: portableName(skillId),
      description: truncate(description, MAX_DESCRIPTION_LENGTH),
      type: "archive" as const,
      url: `${portableName(skillId)}.zip`,
      digest: `sha256:${hashes.get(id)}`,
    }));
    return { $schema: SCHEMA, skills };
  },
});
