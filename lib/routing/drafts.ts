// What a wording that is not live would do to the golden cases. It is judged by words alone, which costs nothing.
import { pacer } from "@/lib/base/pacer";
import type { GoldenCase } from "@/lib/bundle/golden-cases";
import { passes } from "@/lib/matching/golden";
import { FLOOR } from "@/lib/matching/outcome";
import { readQuery } from "@/lib/matching/query";
import { bestOf } from "@/lib/matching/skill-index";
import type { View } from "@/lib/registry/catalog";

/** It is in the view's index, and outside its scope. */
export interface Draft {
  skill: string;
  slot: number;
}

export type OwnedCase = GoldenCase & { skill: string };

export function casesIn({ entries }: View): OwnedCase[] {
  return [...entries.values()].flatMap(({ id, cases }) => cases.map((each) => ({ ...each, skill: id })));
}

/** How many of the cases pass today and, for each draft, those that it would mend and break in its skill's place. */
export async function judgeDrafts<Tried extends Draft>(
  { index, scope, entries }: View,
  cases: OwnedCase[],
  drafts: Tried[],
) {
  const effects = drafts.map((draft) => ({ draft, mended: [] as OwnedCase[], broken: [] as OwnedCase[] }));
  const breathe = pacer();
  let passing = 0;
  for (const each of cases) {
    const scores = index.score(readQuery(each.query), scope);
    const leaders = bestOf(scores, scope.includes, 2)
      .filter((slot) => scores[slot]! >= FLOOR)
      .map((slot) => entries.get(slot)!);
    const passed = passes(each, leaders[0]?.id ?? null);
    passing += Number(passed);
    for (const { draft, mended, broken } of effects) {
      const rival = leaders.find(({ id }) => id !== draft.skill);
      const leads = scores[draft.slot]! >= FLOOR && (!rival || scores[draft.slot]! > scores[rival.slot]!);
      if (passes(each, leads ? draft.skill : (rival?.id ?? null)) !== passed)
        (passed ? broken : mended).push(each);
    }
    await breathe();
  }
  return { passing, effects };
}
