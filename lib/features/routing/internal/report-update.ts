// Works out what must change in the conflict report. Nothing that happens in one namespace may alter the pairs
// between two others, since their readers may not know of it.

import { countBy } from "es-toolkit";

import type { Comparison } from "@/lib/engine/matching/likeness";
import { findOverlaps, keyOf, otherIn, type Overlap } from "@/lib/engine/matching/overlap";
import { type CatalogEntry, currentCatalog } from "@/lib/features/registry/shared/catalog";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { addToGroup } from "@/lib/platform/group-by";

import { loadVectors } from "../shared/skill-vectors";
import { comparisonOf, readSurroundings } from "./compare-skills";

/** How rare a word is changes as a namespace grows. A skill is compared again once its size is off by this share. */
const MAX_DRIFT = 0.05;
/** A skill that is left with fewer pairs than this in a namespace looks for others there. */
const FEW_PAIRS = 10;

type Seen = {
  id: string;
  stamp: string;
  model: string;
  awaited: string | null;
  digest: string | null;
  size: number;
};
type Pair = { firstId: string; secondId: string };

export async function planReportUpdate(
  db: Db,
  { hasModelFailed, signal }: { hasModelFailed: boolean; signal: AbortSignal },
) {
  const catalog = await currentCatalog();
  const [entries, view] = [catalog.entries, catalog.offered(null)];
  const loaded = await loadVectors(view);
  const vectors = loaded?.embedder.isInstalled ? loaded : null;
  await vectors?.catchUp(view, true);
  const model = vectors?.embedder.key ?? "";
  const sizes = countBy([...view.entries.values()], ({ namespace }) => namespace);
  const stateOf = ({ id, stamp, namespace, isOffered, indexed, slot, risk }: CatalogEntry) => {
    const awaitedVector = isOffered && vectors && !vectors.of(slot) ? indexed : null;
    const digest = isOffered ? digestOf([indexed, risk]) : null;
    return {
      skillId: id,
      stamp: BigInt(stamp),
      model,
      awaitedVector,
      digest,
      namespaceSize: sizes[namespace] ?? 0,
    };
  };

  const rows = await db.$queryRaw<Seen[]>`
    SELECT skill_id AS id, stamp::text, model, awaited_vector AS awaited, digest, namespace_size AS size FROM compared_skills`;
  const seen = new Map(rows.map((row) => [row.id, row]));
  const changed = new Map<CatalogEntry, ReturnType<typeof stateOf>>();
  const restamped: { id: string; stamp: string }[] = [];
  for (const entry of entries.values()) {
    // It was published a moment ago, so its vector comes with the next update.
    if (entry.isOffered && vectors && !vectors.of(entry.slot) && !hasModelFailed) continue;
    const last = seen.get(entry.id);
    const isOutdated =
      last?.model !== model ||
      (last.awaited !== null && vectors?.of(entry.slot) !== undefined) ||
      (entry.isOffered && Math.abs(sizes[entry.namespace]! - last.size) > MAX_DRIFT * last.size) ||
      (last.stamp !== entry.stamp && last.digest !== stateOf(entry).digest);
    if (isOutdated) changed.set(entry, stateOf(entry));
    else if (last.stamp !== entry.stamp) restamped.push({ id: entry.id, stamp: entry.stamp });
  }
  if (changed.size === 0) return { restamped, compared: [], conflicts: [] };

  const comparison = comparisonOf(view, vectors);
  const offered = [...changed.keys()].filter(({ isOffered }) => isOffered);
  const found = await findOverlaps(comparison, offered, { readSurroundings, signal });
  const surroundings = new Map(found.map((each) => [each.skill, each.surroundings]));
  const pairs = new Map(
    found.flatMap(({ overlaps }) => overlaps.map((each) => [keyOf(each), each] as const)),
  );
  const gaps = await findGaps(db, new Set(Array.from(changed.keys(), ({ id }) => id)), pairs);
  const fillers = await fillGaps(comparison, gaps, entries, signal);
  return {
    restamped,
    compared: Array.from(changed, ([entry, state]) => ({
      ...state,
      surroundings: entry.isOffered ? JSON.stringify(surroundings.get(entry)) : null,
    })),
    conflicts: [...pairs.values(), ...fillers].map(({ pair: [a, b], ...scored }) => ({
      firstId: a.id,
      secondId: b.id,
      ...scored,
    })),
  };
}

/**
 * The unchanged skills that lose most of their pairs in a namespace, each with those namespaces. When all but two of
 * fifty copies are archived, the last two may never have been paired with each other.
 */
async function findGaps(db: Db, changed: Set<string>, kept: Map<string, unknown>) {
  const pairsOf = async (ids: string[]) => {
    const pairs = await db.$queryRaw<Pair[]>`
      SELECT first_id AS "firstId", second_id AS "secondId" FROM conflicts WHERE first_id = ANY(${ids}) OR second_id = ANY(${ids})`;
    return pairs.flatMap(({ firstId, secondId }) => {
      const isLost = (changed.has(firstId) || changed.has(secondId)) && !kept.has(`${firstId} ${secondId}`);
      return [
        { skill: firstId, namespace: namespaceOf(secondId), isLost },
        { skill: secondId, namespace: namespaceOf(firstId), isLost },
      ].filter(({ skill }) => !changed.has(skill));
    });
  };
  const placeOf = ({ skill, namespace }: { skill: string; namespace: string }) => `${skill} ${namespace}`;
  const lost = (await pairsOf([...changed])).filter(({ isLost }) => isLost);
  const theirs = await pairsOf([...new Set(lost.map(({ skill }) => skill))]);
  const left = countBy(
    theirs.filter(({ isLost }) => !isLost),
    placeOf,
  );
  const gaps = new Map<string, string[]>();
  for (const each of lost)
    if ((left[placeOf(each)] ?? 0) < FEW_PAIRS) addToGroup(gaps, each.skill, each.namespace);
  return gaps;
}

async function fillGaps(
  comparison: Comparison<CatalogEntry>,
  gaps: Map<string, string[]>,
  entries: Map<string, CatalogEntry>,
  signal: AbortSignal,
): Promise<Overlap<CatalogEntry>[]> {
  const skills = Array.from(gaps.keys(), (id) => entries.get(id)!);
  const found = await findOverlaps(comparison, skills, { readSurroundings, signal });
  return found.flatMap(({ skill, overlaps }) =>
    overlaps.filter((each) => gaps.get(skill.id)!.includes(otherIn(each, skill).namespace)),
  );
}
