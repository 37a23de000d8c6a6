import { addToGroup } from "@/lib/platform/group-by";

import type { CatalogView } from "../../shared/catalog";

/** "Farm ops", "farm_ops" and "FarmOps" are one name. */
const squash = (name: string) => name.toLowerCase().replace(/[\s_-]+/g, "");

/** Finds a view's skills by id or name. */
class Directory {
  /** Sorted by id. */
  readonly slots: Int32Array;
  /** All ids and names, since one scan of a joined string is much faster than a scan per skill. */
  readonly #names: string;
  /** Where each skill's part of `#names` ends. */
  readonly #ends: number[];
  readonly #bySquashedName = new Map<string, number[]>();

  constructor(view: CatalogView) {
    const entries = [...view.entries.values()].toSorted((a, b) => (a.id < b.id ? -1 : 1));
    // NUL is a safe separator, because no request contains one.
    const names = entries.map(({ id, slug, name }) => `${id}\0${name === slug ? "" : name.toLowerCase()}\0`);
    let end = 0;
    this.slots = Int32Array.from(entries, ({ slot }) => slot);
    this.#names = names.join("");
    this.#ends = names.map(({ length }) => (end += length));
    for (const { id, slug, name, slot } of entries)
      for (const each of new Set([id, slug, name].map(squash))) addToGroup(this.#bySquashedName, each, slot);
  }

  named(text: string): number[] {
    return this.#bySquashedName.get(squash(text)) ?? [];
  }

  /** The skills whose id or name contains the text, as it is or with its words joined. */
  containing(text: string): Set<number> {
    const typed = text.toLowerCase();
    // Joined, words as short as "a t" would be in many names by chance.
    const joined = /\s/.test(typed) && typed.length > 5 ? [squash(typed), typed.replace(/\s/g, "-")] : [];
    return new Set([typed, ...joined].filter(Boolean).flatMap((each) => this.#scan(each)));
  }

  #scan(text: string): number[] {
    const [names, ends, found] = [this.#names, this.#ends, new Array<number>()];
    for (let at = names.indexOf(text), place = 0; at >= 0; at = names.indexOf(text, ends[place])) {
      while (ends[place]! <= at) place++;
      found.push(this.slots[place]!);
    }
    return found;
  }
}

const directories = new WeakMap<CatalogView, Directory>();

export function directoryOf(view: CatalogView): Directory {
  if (!directories.has(view)) directories.set(view, new Directory(view));
  return directories.get(view)!;
}
