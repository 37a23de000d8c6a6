// Compares skills and requests by an embedding model's vectors.

import { withWhenToUse } from "@/lib/engine/bundle/manifest/invocation";

import { splitDescription, withoutExclusions } from "./exclusions";
import { toCharacters } from "./pinyin-names";
import { INDEXED_LENGTH, type SkillText } from "./skill-index";
import { findUseCases } from "./use-cases";

/** Small models take about 512 tokens. */
const MAX_TEXT_LENGTH = 1500;
const MAX_EXAMPLES = 40;
/** A skill's first passage, its name and description, counts as much as this many examples. */
const DESCRIPTION_WEIGHT = 2;
/** How much of what all texts have in common is removed. Left in, it makes a skill with many examples close to everything. */
const CENTERING = 0.8;

export const toPassage = (text: string) => text.slice(0, MAX_TEXT_LENGTH).toWellFormed();

/** The texts whose vectors make a skill's. The rest of the instructions would triple the work, and add nothing. */
export function passagesOf({
  name,
  examples,
  instructions,
  confirmed = [],
  ...described
}: SkillText): string[] {
  const { wanted } = splitDescription(withWhenToUse(described));
  const title = /^#+ .{1,100}/m.exec(instructions)?.[0] ?? "";
  const words = toCharacters(name, `${title} ${wanted}`) ?? name.replace(/[-_]+|(?<=[a-z])(?=[A-Z])/g, " ");
  const useCases = findUseCases(wanted, withoutExclusions(instructions.slice(0, INDEXED_LENGTH)));
  return [`${words}: ${wanted.trim()}`, ...examples.slice(-MAX_EXAMPLES), ...useCases, ...confirmed].map(
    toPassage,
  );
}

export function dot(a: Float32Array, b: Float32Array): number {
  // Four sums, which the processor can add side by side. A route does this once for each skill, and declaring them by
  // destructuring would double its time.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let at = 0;
  for (const last = a.length - 3; at < last; at += 4) {
    first += a[at]! * b[at]!;
    second += a[at + 1]! * b[at + 1]!;
    third += a[at + 2]! * b[at + 2]!;
    fourth += a[at + 3]! * b[at + 3]!;
  }
  for (; at < a.length; at++) first += a[at]! * b[at]!;
  return first + second + third + fourth;
}

function mean(vectors: Float32Array[]): Float32Array {
  return vectors[0]!.map((_, at) => vectors.reduce((sum, vector) => sum + vector[at]!, 0) / vectors.length);
}

function toUnit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** Puts any model's similarities on one scale. It depends on no catalog, so a hidden skill affects no score. */
export class VectorSpace {
  readonly #center: Float32Array;
  readonly #unrelated: Float32Array;

  /** Takes the model's vectors for `REFERENCE_SKILLS`. */
  constructor(references: Float32Array[]) {
    this.#center = mean(references).map((value) => CENTERING * value);
    this.#unrelated = mean(references.map((vector) => this.combine([vector])));
  }

  get dimensions(): number {
    return this.#center.length;
  }

  /** Turns the model's vectors for a skill's passages, or for one request, into the one vector that is compared. */
  combine(vectors: Float32Array[]): Float32Array {
    const centered = vectors.map((vector) => toUnit(vector.map((value, at) => value - this.#center[at]!)));
    const repeats = Array.from({ length: DESCRIPTION_WEIGHT - 1 }, () => centered[0]!);
    return toUnit(mean([...repeats, ...centered]));
  }

  /** Returns a function that gives 1 for the same text, and about 0 for an unrelated one. Both vectors are combined ones. */
  similarityTo(ours: Float32Array): (theirs: Float32Array) => number {
    const baseline = Math.min(dot(ours, this.#unrelated), 0.9);
    return (theirs) => (dot(ours, theirs) - baseline) / (1 - baseline);
  }
}
