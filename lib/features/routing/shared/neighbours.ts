// A skill's nearest skills, by the conflict report's score.

import { uniq } from "es-toolkit";
import { z } from "zod";

import type { ComparedSkill } from "@/lib/engine/matching/likeness";
import { passagesOf } from "@/lib/engine/matching/meaning";
import { findOverlaps, otherIn, type Overlap } from "@/lib/engine/matching/overlap";
import {
  type CatalogEntry,
  type CatalogView,
  currentCatalog,
  withInstructions,
} from "@/lib/features/registry/shared/catalog";
import type { Db } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Actor, Person } from "@/lib/platform/kernel/actor";
import type { Message } from "@/lib/platform/messages/message";

import { comparisonOf, readSurroundings } from "../internal/compare-skills";
import { countUncovered, findConflicts } from "./conflict-report";
import { Ranker } from "./ranker";

const MAX_NEIGHBOURS = 3;
const MIN_SCORE = 0.25;
/** A larger upload gets no neighbours: nobody reads every line, and the conflict report has the same pairs. */
const MAX_RESULTS = 20;

export const neighbourView = z.object({ skill: z.string(), likeness: z.number() });

type Neighbour = z.output<typeof neighbourView>;

const toNeighbour = (skill: string, score: number) => ({ skill, likeness: Math.round(100 * score) / 100 });

/** From the report if it is up to date and has the skill, and otherwise worked out now. */
export async function neighboursOf(
  db: Db,
  reader: Person,
  view: CatalogView,
  entry: CatalogEntry,
): Promise<Neighbour[]> {
  const namespaces = namespacesWhere(reader, "skills.read");
  if (!entry.isOffered || (await countUncovered(db, namespaces)) > 0)
    return (await findNeighbours(view, [entry])).get(entry.id)!;
  const pairs = await findConflicts(
    db,
    { namespaces, involving: [entry.id], minScore: MIN_SCORE },
    MAX_NEIGHBOURS,
  );
  return pairs.map(({ skills: [a, b], score }) => toNeighbour(a === entry.id ? b : a, score));
}

/** An upload's results, with the neighbours that its publisher can see. */
export async function withNeighbours<Result extends { skill: string; status: string } | { error: Message }>(
  results: Result[],
  publisher: Actor,
) {
  if (publisher.kind !== "person" || results.length > MAX_RESULTS) return results;
  const catalog = await currentCatalog();
  const entries = results.map((result) =>
    "skill" in result && result.status !== "unchanged" ? catalog.entries.get(result.skill) : undefined,
  );
  const view = catalog.offered(namespacesWhere(publisher, "skills.read"));
  const found = await findNeighbours(view, uniq(entries.filter((entry) => entry !== undefined)));
  return results.map((result, at) => {
    const neighbours = found.get(entries[at]?.id ?? "") ?? [];
    return neighbours.length > 0 ? { ...result, neighbours } : result;
  });
}

/** The score that a pair would get if one of its skills were worded like this. */
export async function scoreDraft(
  view: CatalogView,
  reworded: CatalogEntry,
  other: CatalogEntry,
): Promise<number> {
  const [text] = await withInstructions([reworded]);
  const draft = { ...reworded, slot: view.index.add(text!) };
  const [found] = await findOverlaps(await prepare(view, [draft], draft), [draft], {
    readSurroundings,
    also: other,
  });
  return found!.overlaps.find(({ pair }) => pair.includes(other))!.score;
}

async function findNeighbours(view: CatalogView, entries: CatalogEntry[]): Promise<Map<string, Neighbour[]>> {
  if (entries.length === 0) return new Map();
  const found = await findOverlaps(await prepare(view, entries), entries, { readSurroundings });
  return new Map(found.map(({ skill, overlaps }) => [skill.id, nearestAmong(skill, overlaps)]));
}

/** `overlaps` are the skill's own, highest first. */
export function nearestAmong<Skill extends ComparedSkill>(
  skill: Skill,
  overlaps: Overlap<Skill>[],
): Neighbour[] {
  return overlaps
    .filter(({ score }) => score >= MIN_SCORE)
    .slice(0, MAX_NEIGHBOURS)
    .map((overlap) => toNeighbour(otherIn(overlap, skill).id, overlap.score));
}

/** Embeds the skills that have no vector yet. Those that the model doesn't finish in time are compared by words. */
async function prepare(view: CatalogView, entries: CatalogEntry[], draft?: CatalogEntry) {
  const [ranker, unstored] = [await Ranker.of(view), new Map<number, Float32Array>()];
  await ranker.withModel(async (vectors, signal) => {
    for (const skill of await withInstructions(entries.filter(({ slot }) => !vectors.of(slot))))
      unstored.set(skill.slot, vectors.combine(await vectors.embed(passagesOf(skill), signal)));
  });
  return comparisonOf(view, ranker.vectors, { draft, unstored });
}
