// A copy is a skill's folder on someone's machine, as the plugin's hook describes it.

import { z } from "zod";

import { INSTRUCTIONS_FILE } from "@/lib/engine/bundle/upload/listing";
import { findHeldVersions, heldCopy } from "@/lib/features/agents/shared/holdings";
import { loadObstacle, newestFirst, type VersionStanding } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";

export const copyOnDisk = z.object({
  // A damaged receipt must not get a skill past the check, as refusing the request would.
  installed: heldCopy.nullish().catch(null).describe("From its .skillyard-installed.json"),
  sha256: text(64).optional().describe("Of its SKILL.md"),
  edited: z.boolean().default(false).describe("Its SKILL.md has changed since it was installed"),
  inPlugin: z.boolean().default(false),
});

export type Copy = z.output<typeof copyOnDisk>;

export interface IdentifiedCopy extends Copy {
  /** Null if the catalog has no such skill, or the person can't see it. */
  version: (VersionStanding & { id: string; skillId: string }) | null;
  /** Several versions have this SKILL.md, and `version` is the one in the best standing. */
  isGuess?: boolean;
}

/** Goes by a copy's receipt or, failing that, by its SKILL.md. Never by its name, which anyone can choose. */
export async function identifyCopies(db: Db, person: Person, copies: Copy[]): Promise<IdentifiedCopy[]> {
  const withReceipt = copies.filter(({ installed }) => installed);
  const versions = await findHeldVersions(
    db,
    person,
    withReceipt.map(({ installed }) => installed!),
  );
  const identified: IdentifiedCopy[] = [];
  for (const copy of copies) {
    const version = versions[withReceipt.indexOf(copy)];
    if (version) {
      identified.push({ ...copy, version });
      continue;
    }
    const matches = copy.sha256 ? await findByInstructions(db, person, copy.sha256) : [];
    const best = matches.find((each) => !loadObstacle(each)) ?? matches[0] ?? null;
    identified.push({ ...copy, installed: null, edited: false, version: best, isGuess: matches.length > 1 });
  }
  return identified;
}

async function findByInstructions(db: Db, person: Person, hash: string) {
  const skill = { namespace: { in: [...person.rolesByNamespace.keys()] } };
  const files = await db.versionFile.findMany({
    where: { hash, version: { skill } },
    select: {
      path: true,
      version: { select: { id: true, skillId: true, number: true, state: true, skill: true } },
    },
    orderBy: { versionId: "asc" },
  });
  return newestFirst(files.filter(({ path }) => INSTRUCTIONS_FILE.test(path)).map(({ version }) => version));
}
