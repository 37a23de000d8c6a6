import { chunk } from "es-toolkit";
import { LRUCache } from "lru-cache";
import { z } from "zod";

import { estimateTokens } from "@/lib/engine/model/estimate-tokens";
import type { Db, Prisma } from "@/lib/platform/database/database";

/** An estimate of the tokens that a skill takes in an agent's context. */
export const contextSize = z.object({
  always: z.number().describe("Estimated tokens in every conversation: the name and the description"),
  onUse: z.number().describe("Estimated tokens once the skill is used: the instructions"),
});

export type ContextSize = z.output<typeof contextSize>;

const MEASURED = {
  name: true,
  description: true,
  whenToUse: true,
  instructions: true,
  userOnly: true,
  digest: true,
} as const;
const BATCH_SIZE = 100;

/** By content digest. A collection may have thousands of skills, whose instructions would be slow to read each time. */
const sizes = new LRUCache<string, ContextSize>({ max: 20_000 });

export function contextSizeOf(version: Prisma.VersionGetPayload<{ select: typeof MEASURED }>): ContextSize {
  const { name, description, whenToUse, instructions, userOnly, digest } = version;
  const size = sizes.get(digest) ?? {
    // A skill that only a person may ask for is not described to the model.
    always: userOnly ? 0 : estimateTokens([name, description, whenToUse].filter(Boolean).join("\n")),
    onUse: estimateTokens(instructions),
  };
  // `userOnly` is still to be filled in for an old version.
  if (userOnly !== null) sizes.set(digest, size);
  return size;
}

/** Each version's size, by its skill's id. */
export async function readContextSizes(
  db: Db,
  versions: { skillId: string; versionId: string; digest: string }[],
): Promise<Record<string, ContextSize>> {
  const found = new Map(versions.map(({ digest }) => [digest, sizes.get(digest)]));
  for (const batch of chunk(
    versions.filter(({ digest }) => !found.get(digest)),
    BATCH_SIZE,
  )) {
    const where = { id: { in: batch.map(({ versionId }) => versionId) } };
    for (const version of await db.version.findMany({ where, select: MEASURED }))
      found.set(version.digest, contextSizeOf(version));
  }
  return Object.fromEntries(versions.map(({ skillId, digest }) => [skillId, found.get(digest)!]));
}
