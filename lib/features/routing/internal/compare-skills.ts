// Connects the comparison of skills to the catalog and the database.

import { z } from "zod";

import { Comparison } from "@/lib/engine/matching/likeness";
import type { Surroundings } from "@/lib/engine/matching/overlap";
import {
  type CatalogEntry,
  type CatalogView,
  withInstructions,
} from "@/lib/features/registry/shared/catalog";
import { database } from "@/lib/platform/database/database";
import { readStored } from "@/lib/platform/json/stored-json";

import type { SkillVectors } from "../shared/skill-vectors";

const storedSurroundings = z.object({ crowding: z.number(), near: z.record(z.string(), z.number()) });

interface Changes {
  /** Takes the place of the skill with its id. */
  draft?: CatalogEntry;
  /** By slot, the vectors that no worker has stored. */
  unstored?: Map<number, Float32Array>;
}

export function comparisonOf(
  { index, entries }: CatalogView,
  vectors: SkillVectors | null,
  { draft, unstored }: Changes = {},
): Comparison<CatalogEntry> {
  const space = vectors?.space;
  return new Comparison({
    index,
    skills: Array.from(entries.values(), (entry) => (entry.id === draft?.id ? draft : entry)),
    withInstructions,
    meaning: space && { space, vectorOf: (slot) => vectors.of(slot) ?? unstored?.get(slot) },
  });
}

/** Leaves out the skills that the report hasn't compared yet. */
export async function readSurroundings(skills: string[]): Promise<Map<string, Surroundings>> {
  const rows = await database().$queryRaw<{ id: string; surroundings: string }[]>`
    SELECT skill_id AS id, surroundings FROM compared_skills WHERE skill_id = ANY(${skills}) AND surroundings IS NOT NULL`;
  return new Map(rows.map(({ id, surroundings }) => [id, readStored(storedSurroundings, surroundings)]));
}
