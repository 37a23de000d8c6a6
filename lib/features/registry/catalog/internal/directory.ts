import type { CatalogEntry, CatalogView } from "../../shared/catalog";

/** "Farm ops", "farm_ops" and "FarmOps" are one name. */
const squash = (name: string) => name.toLowerCase().replace(/[\s_-]+/g, "");
/** Joined, words as short as "a t" would be in many names by chance. */
const MIN_JOINED_LENGTH = 5;

/** Kept by entry, since every publish makes new views of the same entries. */
const namesByEntry = new WeakMap<CatalogEntry, string>();

/** A skill's id and name, and their squashed forms. Each is between NULs, which no request contains. */
function namesOf(entry: CatalogEntry): string {
  if (!namesByEntry.has(entry)) {
    const { id, slug, name } = entry;
    const forms = new Set([id, name.toLowerCase(), squash(slug), squash(name)]);
    namesByEntry.set(entry, `\0${[...forms].join("\0")}\0`);
  }
  return namesByEntry.get(entry)!;
}

/** Finds a view's skills by id or name. */
class Directory {
  /** Sorted by id. */
  readonly slots: Int32Array;
  /** One scan of a joined string is much faster than a scan per skill. */
  readonly #names: string;
  /** Where each skill's part of `#names` ends. */
  readonly #ends: number[];

  constructor(view: CatalogView) {
    const entries = [...view.entries.values()].toSorted((a, b) => (a.id < b.id ? -1 : 1));
    const names = entries.map(namesOf);
    let end = 0;
    this.slots = Int32Array.from(entries, ({ slot }) => slot);
    this.#names = names.join("");
    this.#ends = names.map(({ length }) => (end += length));
  }

  /** The skills whose id or name contains the text, each with whether it is exactly that text. */
  find(text: string): Map<number, boolean> {
    const [names, ends, found] = [this.#names, this.#ends, new Map<number, boolean>()];
    for (const form of new Set([text.toLowerCase(), squash(text)])) {
      const mustBeExact = form !== text.toLowerCase() && form.length < MIN_JOINED_LENGTH;
      for (
        let at = form ? names.indexOf(form) : -1, place = 0;
        at >= 0;
        at = names.indexOf(form, ends[place])
      ) {
        while (ends[place]! <= at) place++;
        const isExact = names.slice(at - 1, ends[place]).includes(`\0${form}\0`);
        if (isExact || !mustBeExact)
          found.set(this.slots[place]!, isExact || found.get(this.slots[place]!) === true);
      }
    }
    return found;
  }
}

const directories = new WeakMap<CatalogView, Directory>();

export function directoryOf(view: CatalogView): Directory {
  if (!directories.has(view)) directories.set(view, new Directory(view));
  return directories.get(view)!;
}
