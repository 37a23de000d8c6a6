// Where a skill that isn't published would stand: its nearest skills, and which skill each of its examples would reach.

import { LRUCache } from "lru-cache";

import { findTopSkill } from "@/lib/engine/matching/golden";
import { type ComparedSkill, Comparison } from "@/lib/engine/matching/likeness";
import { findOverlaps } from "@/lib/engine/matching/overlap";
import { INDEXED_LENGTH, type SkillIndex, type SkillText, topSlots } from "@/lib/engine/matching/skill-index";
import { type CatalogEntry, currentCatalog, withInstructions } from "@/lib/features/registry/shared/catalog";
import { digestOf } from "@/lib/platform/digest";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";
import { createYielder } from "@/lib/platform/yielder";

import { readSurroundings } from "../internal/compare-skills";
import { nearestAmong } from "./neighbours";
import { Ranker } from "./ranker";

const MAX_EXAMPLES = 20;

type Unpublished = SkillText & Pick<ComparedSkill, "id" | "namespace" | "risk">;

/** Wording that was indexed lately isn't added again. The catalog drops what is added when it rebuilds its index. */
const recentSlots = new WeakMap<SkillIndex, LRUCache<string, number>>();

function slotOf(index: SkillIndex, text: Unpublished): number {
  const slots = recentSlots.get(index) ?? new LRUCache<string, number>({ max: 200 });
  recentSlots.set(index, slots);
  const key = digestOf({ ...text });
  if (!slots.has(key)) slots.set(key, index.add(text));
  return slots.get(key)!;
}

/** The embedding model, which may cost money, is asked only with `byMeaning`. */
export async function previewRouting(reader: Person, skill: Unpublished, byMeaning: boolean) {
  const view = (await currentCatalog()).offered(namespacesWhere(reader, "skills.read"));
  const { index } = view;
  const text = {
    ...skill,
    description: skill.description.slice(0, INDEXED_LENGTH),
    examples: skill.examples.slice(0, MAX_EXAMPLES).map((example) => example.slice(0, LIMITS.requestLength)),
    instructions: skill.instructions.slice(0, INDEXED_LENGTH),
  };
  const draft = { ...text, slot: slotOf(index, text) };
  const skills: (CatalogEntry | typeof draft)[] = [
    ...[...view.entries.values()].filter(({ id }) => id !== draft.id),
    draft,
  ];

  const ranker = byMeaning ? await Ranker.of(view) : Ranker.byWords(view);
  await ranker.prepareDrafts([{ slot: draft.slot, text }]);
  await ranker.prepare(text.examples);
  const scope = index.scopeOf(skills.map(({ slot }) => slot));
  const [examples, yieldIfDue] = [[] as { text: string; reaches: string | null }[], createYielder()];
  for (const example of text.examples) {
    const { strengths } = await ranker.rank(example, scope);
    const leaders = topSlots(strengths, scope.includes, 2).map((slot) => ({
      skill: view.entries.get(slot)?.id ?? draft.id,
      strength: strengths[slot]!,
    }));
    examples.push({ text: example, reaches: findTopSkill(draft.id, leaders) });
    await yieldIfDue();
  }

  const vector = ranker.draftVectorOf(draft.slot);
  const { vectors } = ranker;
  const comparison = new Comparison({
    index,
    skills,
    withInstructions: async (some) => [
      ...(await withInstructions(some.filter((each) => "versionId" in each))),
      ...(some.includes(draft) ? [draft] : []),
    ],
    meaning:
      vector && vectors?.space
        ? { space: vectors.space, vectorOf: (slot) => (slot === draft.slot ? vector : vectors.of(slot)) }
        : null,
  });
  const [found] = await findOverlaps(comparison, [draft], { readSurroundings });
  return {
    examples,
    neighbours: nearestAmong(draft, found!.overlaps),
    isByMeaning: Boolean(vector) && !ranker.failure,
    failure: ranker.failure,
  };
}
