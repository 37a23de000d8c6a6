import { z } from "zod";

import { splitDescription } from "@/lib/engine/matching/exclusions";
import { parseQuery } from "@/lib/engine/matching/query";
import { topSlots } from "@/lib/engine/matching/skill-index";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Actor } from "@/lib/platform/kernel/actor";
import type { Message } from "@/lib/platform/messages/message";

import { type CatalogEntry, type CatalogView, currentCatalog } from "./catalog";

const MAX_NEIGHBOURS = 3;
const MIN_LIKENESS = 0.2;
/** A larger upload gets no neighbours: nobody reads every line, and the conflict report has the same pairs. */
const MAX_RESULTS = 20;

export const neighbourView = z.object({ skill: z.string(), likeness: z.number() });

/** The other skills that best match this skill's description. `likeness` is their score divided by its own. */
export function neighboursOf(
  { index, scope, entries }: CatalogView,
  { name, description, slot }: CatalogEntry,
): z.output<typeof neighbourView>[] {
  const terms = parseQuery(`${name} ${splitDescription(description).wanted}`);
  // A loose synonym helps to route a request, but is too weak to make two skills alike.
  const scores = index.score(
    terms.filter(({ origin }) => origin !== "related"),
    scope,
  );
  return topSlots(scores, scope.includes, MAX_NEIGHBOURS + 1)
    .filter((other) => other !== slot && scores[other]! >= MIN_LIKENESS * scores[slot]!)
    .slice(0, MAX_NEIGHBOURS)
    .map((other) => ({
      skill: entries.get(other)!.id,
      likeness: Number(Math.min(1, scores[other]! / scores[slot]!).toFixed(2)),
    }));
}

/** An upload's results, with the neighbours that its publisher can see. */
export async function withNeighbours<Result extends { skill: string; status: string } | { error: Message }>(
  results: Result[],
  publisher: Actor,
) {
  if (publisher.kind !== "person" || results.length > MAX_RESULTS) return results;
  const catalog = await currentCatalog();
  const view = catalog.offered(namespacesWhere(publisher, "skills.read"));
  return results.map((result) => {
    const entry = "skill" in result && result.status !== "unchanged" && catalog.entries.get(result.skill);
    const neighbours = entry ? neighboursOf(view, entry) : [];
    return neighbours.length > 0 ? { ...result, neighbours } : result;
  });
}
