// How wording that is not live would affect the golden cases. It is ranked as routing would rank it, without the chat model.

import type { GoldenCase } from "@/lib/engine/bundle/golden-cases";
import { findTopSkill, passesGoldenCase } from "@/lib/engine/matching/golden";
import { MIN_STRENGTH } from "@/lib/engine/matching/outcome";
import { type SkillText, topSlots } from "@/lib/engine/matching/skill-index";
import type { CatalogEntry, CatalogView } from "@/lib/features/registry/shared/catalog";
import { createYielder } from "@/lib/platform/yielder";

import type { Ranker } from "../shared/ranker";

/** Going live changes how rare each word is, and so every strength a little. This much is allowed for. */
const MARGIN = 0.8;

/** Wording that has been added to the view's index, but not to its scope. */
export interface Draft {
  /** The skill as it is now. */
  entry: CatalogEntry;
  slot: number;
  text: SkillText;
}

export type SkillCase = GoldenCase & { skill: string };

export function casesIn({ entries }: CatalogView): SkillCase[] {
  return [...entries.values()].flatMap(({ id, cases }) => cases.map((each) => ({ ...each, skill: id })));
}

export function rankIn(
  { scope, entries }: CatalogView,
  scores: Float64Array,
  limit: number,
): { skill: string; strength: number }[] {
  return topSlots(scores, scope.includes, limit).map((slot) => ({
    skill: entries.get(slot)!.id,
    strength: scores[slot]!,
  }));
}

/**
 * How many cases pass now, and which ones each draft would fix or break if it replaced its skill. If the model fails,
 * all are ranked by words, and `ranker.failure` says why.
 */
export async function evaluateDrafts<Tried extends Draft>(
  ranker: Ranker,
  cases: SkillCase[],
  drafts: Tried[],
  signal?: AbortSignal,
) {
  const { view } = ranker;
  if (cases.length > 0) await ranker.prepareDrafts(drafts, { signal });
  await ranker.prepare(
    cases.map(({ query }) => query),
    { signal },
  );
  const yieldIfDue = createYielder();
  const passed = new Set<SkillCase>();
  const atStake = drafts.map(() => new Array<SkillCase>());
  for (const each of cases) {
    const { strengths } = await ranker.rank(each.query);
    const leaders = rankIn(view, strengths, 3);
    if (passesGoldenCase(each, findTopSkill(each.skill, leaders))) passed.add(each);
    // The result can't change unless the draft, or the skill that it replaces, ranks near the top.
    const least = MARGIN * Math.max(MIN_STRENGTH, leaders[0]?.strength ?? 0);
    for (const [at, { entry, slot }] of drafts.entries())
      if (strengths[slot]! >= least || leaders.some(({ skill }) => skill === entry.id))
        atStake[at]!.push(each);
    await yieldIfDue();
  }

  const effects = [];
  for (const [at, draft] of drafts.entries()) {
    const [mended, broken] = [new Array<SkillCase>(), new Array<SkillCase>()];
    let ifLive: CatalogView | undefined;
    for (const each of atStake[at]!) {
      ifLive ??= withDraft(view, draft);
      const { strengths } = await ranker.rank(each.query, ifLive.scope);
      const passes = passesGoldenCase(each, findTopSkill(each.skill, rankIn(ifLive, strengths, 2)));
      if (passes !== passed.has(each)) (passes ? mended : broken).push(each);
      await yieldIfDue();
    }
    effects.push({ draft, mended, broken });
  }
  return { passing: passed.size, effects };
}

function withDraft({ index, entries }: CatalogView, { entry, slot }: Draft): CatalogView {
  const ifLive = new Map([...entries].filter(([, { id }]) => id !== entry.id)).set(slot, entry);
  return { index, scope: index.scopeOf([...ifLive.keys()]), entries: ifLive };
}
