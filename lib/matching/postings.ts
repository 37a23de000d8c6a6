const [COUNT_BITS, MAX_COUNT] = [6, 63];

/** The bits of the counts in the name, the description and the examples. */
export const HEAD = 2 ** (3 * COUNT_BITS) - 1;

/** A term's counts in all of an entry's fields are packed into one number. */
export const countIn = (counts: number, field: number) => (counts >> (field * COUNT_BITS)) & MAX_COUNT;

/** The entries that have a term: a slot, then its counts, and so on. A large catalog has millions, so they are no objects. */
export class Postings {
  data = new Int32Array(2);
  end = 0;

  /** Whether some entry has the term in its name, its description or an example. */
  isInHead = false;

  /** Counts one more use by the newest entry. */
  count(slot: number, field: number): void {
    if (this.end === 0 || this.data[this.end - 2] !== slot) {
      if (this.end === this.data.length) {
        const larger = new Int32Array(2 * Math.ceil(0.75 * this.end));
        larger.set(this.data);
        this.data = larger;
      }
      this.data[this.end] = slot;
      this.end += 2;
    }
    const one = 1 << (field * COUNT_BITS);
    if (countIn(this.data[this.end - 1]!, field) < MAX_COUNT) this.data[this.end - 1]! += one;
    if (one & HEAD) this.isInHead = true;
  }

  isLastInHead(slot: number): boolean {
    return this.data[this.end - 2] === slot && (this.data[this.end - 1]! & HEAD) !== 0;
  }

  countsOf(slot: number): number {
    for (let at = 0; at < this.end; at += 2) if (this.data[at] === slot) return this.data[at + 1]!;
    return 0;
  }
}
