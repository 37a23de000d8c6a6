// The words of skills' names, descriptions and examples as they are spelled, for correcting a typo in a request.

import { addToGroup } from "@/lib/platform/group-by";
import { editDistance, typosAllowedIn } from "@/lib/platform/text/nearest-name";

interface KnownWord {
  word: string;
  /** One bit for each letter in the word. Comparing these rules out nearly every word without an edit distance. */
  letters: number;
  slots: number[];
}

function lettersOf(word: string): number {
  let letters = 0;
  for (let at = 0; at < word.length; at++) letters |= 1 << (word.charCodeAt(at) % 32);
  return letters;
}

function hasMoreBitsThan(bits: number, count: number): boolean {
  for (let cleared = 0; cleared < count; cleared++) bits &= bits - 1;
  return bits !== 0;
}

export class Vocabulary {
  readonly #words = new Map<string, KnownWord>();
  readonly #byLength = new Map<number, KnownWord[]>();

  /** `word` is in lower case, and `slot` is the newest entry. */
  add(word: string, slot: number): void {
    const known = this.#words.get(word);
    if (!known) {
      const added = { word, letters: lettersOf(word), slots: [slot] };
      this.#words.set(word, added);
      addToGroup(this.#byLength, word.length, added);
    } else if (known.slots.at(-1) !== slot) known.slots.push(slot);
  }

  list(): Iterable<{ word: string; slots: number[] }> {
    return this.#words.values();
  }

  /** The closest words that `typed` could be a typo for. Only the entries in `includes` have a say. */
  nearest(typed: string, includes: Uint8Array): string[] {
    const typedLetters = lettersOf(typed);
    const near: { word: string; distance: number }[] = [];
    for (let length = typed.length - 2; length <= typed.length + 2; length++) {
      // Any three letters are one letter away from some word, so there only a swap counts, as in "pfd".
      const newLetters = typed.length > 3 ? typosAllowedIn(length) : 0;
      const allowed = typed.length > 3 ? newLetters : Number(length === 3);
      if (Math.abs(length - typed.length) > allowed) continue;
      for (const { word, letters, slots } of this.#byLength.get(length) ?? []) {
        if (hasMoreBitsThan(letters & ~typedLetters, newLetters)) continue;
        if (hasMoreBitsThan(typedLetters & ~letters, newLetters)) continue;
        const distance = editDistance(typed, word);
        if (distance <= allowed && slots.some((slot) => includes[slot])) near.push({ word, distance });
      }
    }
    const least = Math.min(...near.map(({ distance }) => distance));
    return near.filter(({ distance }) => distance === least).map(({ word }) => word);
  }
}
