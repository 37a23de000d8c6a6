import { MIN_STRENGTH } from "@/lib/engine/matching/outcome";
import { createYielder } from "@/lib/platform/yielder";

import { Shortlist } from "../internal/shortlist";
import type { Ranker } from "./ranker";

/** For each request, the skill that fits best, other than `without`. Null where none fits. */
export type LeaderFinder = (requests: string[], without?: string) => Promise<(string | null)[]>;

/** Ranks as routing does, but never asks the chat model, so it suits a report on thousands of requests. */
export function createLeaderFinder(ranker: Ranker): LeaderFinder {
  const [shortlist, yieldIfDue] = [new Shortlist(ranker.view, false), createYielder()];
  return async (requests, without) => {
    await ranker.prepare(requests);
    const leaders = [];
    for (const request of requests) {
      const { strengths } = await ranker.rank(request);
      const leader = (await shortlist.best(strengths, 2)).find(({ id }) => id !== without);
      leaders.push(leader && strengths[leader.slot]! >= MIN_STRENGTH ? leader.id : null);
      await yieldIfDue();
    }
    return leaders;
  };
}
