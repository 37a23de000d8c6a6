import { rankSkills } from "@/lib/features/insights/usage/shared/rank-skills";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

import type { CatalogEntry, CatalogView } from "../../shared/catalog";
import { directoryOf } from "./directory";

/** Orders Chinese by pinyin, and Latin letters as English does. */
const collator = new Intl.Collator("zh", { numeric: true });
const isChinese = ({ name }: CatalogEntry) => Number(/^\p{Script=Han}/u.test(name));

const COMPARISONS = {
  name: (a: CatalogEntry, b: CatalogEntry) => isChinese(a) - isChinese(b) || collator.compare(a.name, b.name),
  recency: (a: CatalogEntry, b: CatalogEntry) =>
    b.listing.updatedAt.getTime() - a.listing.updatedAt.getTime(),
};

/** A view never changes, so it is sorted once in each of these ways. */
const sortedViews = {
  name: new WeakMap<CatalogView, Int32Array>(),
  recency: new WeakMap<CatalogView, Int32Array>(),
};

/** All of a view's slots in that order. Ties are ordered by id, so that pages neither overlap nor leave gaps. */
export async function sortView(
  view: CatalogView,
  sort: keyof typeof COMPARISONS | "use" | "success",
  { db, person, namespace }: { db: Db; person: Person; namespace?: string },
): Promise<Int32Array> {
  if (sort === "use" || sort === "success")
    return startingWith(view, await rankSkills(db, person, sort, namespace));
  const { entries } = view;
  const sorted =
    sortedViews[sort].get(view) ??
    directoryOf(view).slots.toSorted((a, b) => COMPARISONS[sort](entries.get(a)!, entries.get(b)!));
  sortedViews[sort].set(view, sorted);
  return sorted;
}

/** The slots of the skills with these ids, and then the rest of the view by id. */
export function startingWith(view: CatalogView, ids: string[]): Int32Array {
  const places = new Map(ids.map((id, place) => [id, place]));
  const [named, rest] = [new Array<number>(), new Array<number>()];
  for (const slot of directoryOf(view).slots) {
    const place = places.get(view.entries.get(slot)!.id);
    if (place === undefined) rest.push(slot);
    else named[place] = slot;
  }
  // An id from outside the view leaves a hole, which `flat` drops.
  return Int32Array.from(named.flat().concat(rest));
}
