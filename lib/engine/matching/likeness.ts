// How alike two skills' texts are, by words and, where both have a vector, by meaning.

import { chunk, clamp, meanBy } from "es-toolkit";

import { addToGroup, groupBy } from "@/lib/platform/group-by";
import { createYielder } from "@/lib/platform/yielder";

import { splitDescription } from "./exclusions";
import type { VectorSpace } from "./meaning";
import { type SkillIndex, type SkillText, topSlots } from "./skill-index";
import { cosine, TermWeights, type WeightedText } from "./term-weights";

/** From each namespace, a skill is compared with this many candidates by words, and as many by meaning. */
const CANDIDATES = 40;
/** A candidate from another namespace must be this close, or each namespace would add its full share. */
const MIN_ELSEWHERE = { words: 0.1, meaning: 0.3 };
/** An example that more of a namespace's skills than this share comes from a template, and is ignored. */
const MAX_SHARERS = 20;
/** As a skill's length in terms goes over this range, it goes from short to long. */
const LENGTHS = { from: 150, to: 450 };
/** A skill with fewer terms is little more than its description. */
const BRIEF_LENGTH = 100;
/** Among long skills the words say more than the vectors do, which are made from a small part of the text. */
const MEANING_WEIGHT = { short: 0.6, long: 0.05 };
/** Where words can't be compared, likeness goes from 0 to 1 over this range of similarity in meaning. */
const BY_MEANING_ALONE = { from: 0.55, to: 0.95 };
/** The same for two brief skills in different languages. Their vectors average few texts, so all similarities are lower. */
const BRIEF_TRANSLATION = { from: 0.35, to: 0.7 };
/** Below this, a similarity in meaning is not given as a reason. */
const CLOSE_MEANING = 0.35;
const READ_BATCH = 200;

export interface ComparedSkill extends Omit<SkillText, "instructions"> {
  id: string;
  namespace: string;
  slot: number;
  risk: string;
}

export interface ComparisonSource<Skill> {
  index: SkillIndex;
  skills: Skill[];
  withInstructions: (skills: Skill[]) => Promise<(Skill & SkillText)[]>;
  meaning?: { space: VectorSpace; vectorOf: (slot: number) => Float32Array | undefined } | null;
}

export interface Likeness<Skill> {
  other: Skill;
  /** From 0 to 1. */
  likeness: number;
  /** The words alone would not show how alike the two are. */
  isByMeaning: boolean;
  sharesExample: boolean;
}

const shareOf = (value: number, { from, to }: { from: number; to: number }) =>
  clamp((value - from) / (to - from), 0, 1);

export const normalizeExample = (example: string) =>
  example
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** A "not for" line may be in the other skill's language, so it doesn't count. */
export function isInChinese({ description }: { description: string }): boolean {
  const { wanted } = splitDescription(description);
  return 4 * (wanted.match(/\p{Script=Han}/gu)?.length ?? 0) > wanted.length;
}

/** Normalizing a large catalog's examples for each comparison would take longer than the comparison. */
const normalized = new WeakMap<string[], string[]>();

function examplesOf({ examples }: ComparedSkill): string[] {
  if (!normalized.has(examples)) normalized.set(examples, [...new Set(examples.map(normalizeExample))]);
  return normalized.get(examples)!;
}

/** Compares a skill with a snapshot of the catalog. What it says of two skills depends on their namespaces alone. */
export class Comparison<Skill extends ComparedSkill> {
  readonly #weights: TermWeights;
  readonly #texts = new Map<number, WeightedText>();
  readonly #bySlot: Skill[] = [];
  readonly #slotsByNamespace = new Map<string, number[]>();
  readonly #shortnessOfNamespaces = new Map<string, number>();
  readonly #includes: Uint8Array;
  readonly #bySlug = new Map<string, Skill[]>();
  readonly #byExample = new Map<string, Skill[]>();
  readonly #yieldIfDue = createYielder();

  constructor(private readonly source: ComparisonSource<Skill>) {
    this.#weights = new TermWeights(source.index, source.skills);
    this.#includes = new Uint8Array(source.index.size).fill(1);
    for (const skill of source.skills) {
      this.#bySlot[skill.slot] = skill;
      addToGroup(this.#slotsByNamespace, skill.namespace, skill.slot);
      addToGroup(this.#bySlug, skill.slug, skill);
      for (const example of examplesOf(skill)) addToGroup(this.#byExample, example, skill);
    }
    for (const [namespace, slots] of this.#slotsByNamespace)
      this.#shortnessOfNamespaces.set(
        namespace,
        meanBy(slots, (slot) => this.#shortnessAt(slot)),
      );
  }

  /** Reads the skills' instructions, unless it has already. */
  async read(skills: Skill[], signal?: AbortSignal): Promise<void> {
    const unread = skills.filter(({ slot }) => !this.#texts.has(slot));
    for (const batch of chunk(unread, READ_BATCH))
      for (const skill of await this.source.withInstructions(batch)) {
        signal?.throwIfAborted();
        this.#texts.set(skill.slot, this.#weights.weigh(skill));
        await this.#yieldIfDue();
      }
  }

  /** From 1 for a short skill among short ones, to 0 for a long one. */
  shortnessOf({ slot, namespace }: Skill): number {
    return this.#shortnessAt(slot) * (this.#shortnessOfNamespaces.get(namespace) ?? 1);
  }

  sizeOf(namespace: string): number {
    return this.#slotsByNamespace.get(namespace)?.length ?? 0;
  }

  #shortnessAt(slot: number): number {
    return 1 - shareOf(this.#weights.lengthOf(slot), LENGTHS);
  }

  /** The terms that two skills which have been read share, the most telling first. */
  sharedTerms(a: Skill, b: Skill): string[] {
    return this.#weights.sharedTerms(this.#texts.get(a.slot)!.whole, this.#texts.get(b.slot)!.whole);
  }

  /** The skill's likeness to each skill that may be close to it, and to `also`. */
  async compare(skill: Skill, also?: Skill): Promise<Likeness<Skill>[]> {
    await this.read([skill]);
    const sharers = this.#sharingAnExample(skill);
    const others = [
      ...new Set([
        ...this.#candidatesFor(skill),
        ...(this.#bySlug.get(skill.slug) ?? []),
        ...sharers,
        ...(also ? [also] : []),
      ]),
    ].filter(({ id }) => id !== skill.id);
    await this.read(others);
    await this.#yieldIfDue();
    return others.map((other) => ({
      other,
      ...this.#blend(skill, other),
      sharesExample: sharers.has(other),
    }));
  }

  #candidatesFor(skill: Skill): Skill[] {
    const measures: [Float64Array, number][] = [
      [this.#weights.estimateCosines(this.#texts.get(skill.slot)!, skill.namespace), MIN_ELSEWHERE.words],
    ];
    const { meaning, skills } = this.source;
    const vector = meaning?.vectorOf(skill.slot);
    if (meaning && vector) {
      const [similarity, scores] = [
        meaning.space.similarityTo(vector),
        new Float64Array(this.#includes.length),
      ];
      for (const { slot } of skills) {
        const theirs = meaning.vectorOf(slot);
        if (theirs) scores[slot] = similarity(theirs);
      }
      measures.push([scores, MIN_ELSEWHERE.meaning]);
    }
    return [...this.#slotsByNamespace].flatMap(([namespace, slots]) =>
      measures.flatMap(([scores, floor]) =>
        topSlots(scores, this.#includes, CANDIDATES + 1, slots)
          .filter((slot) => namespace === skill.namespace || scores[slot]! >= floor)
          .map((slot) => this.#bySlot[slot]!),
      ),
    );
  }

  #sharingAnExample(skill: Skill): Set<Skill> {
    return new Set(
      examplesOf(skill).flatMap((example) => {
        const sharers = groupBy(this.#byExample.get(example) ?? [], ({ namespace }) => namespace);
        if ((sharers.get(skill.namespace)?.length ?? 0) > MAX_SHARERS) return [];
        return [...sharers.values()].filter(({ length }) => length <= MAX_SHARERS).flat();
      }),
    );
  }

  #blend(a: Skill, b: Skill): { likeness: number; isByMeaning: boolean } {
    const [words, meaning] = [this.#byWords(a, b), this.#byMeaning(a, b)];
    const briefs = [a, b].filter(({ slot }) => this.#weights.lengthOf(slot) < BRIEF_LENGTH).length;
    // By namespace, so that its pairs are on one scale, and those with a short skill don't outrank the rest.
    const shortness =
      briefs === 2 ? 1 : meanBy([a, b], ({ namespace }) => this.#shortnessOfNamespaces.get(namespace) ?? 1);
    const weight = MEANING_WEIGHT.long + shortness * (MEANING_WEIGHT.short - MEANING_WEIGHT.long);
    const blended = words + weight * meaning * (1 - words);
    const isTranslated = this.#texts.get(a.slot)!.isChinese !== this.#texts.get(b.slot)!.isChinese;
    const range = isTranslated && briefs === 2 ? BRIEF_TRANSLATION : BY_MEANING_ALONE;
    const likeness = isTranslated || briefs > 0 ? Math.max(blended, shareOf(meaning, range)) : blended;
    return { likeness, isByMeaning: meaning >= CLOSE_MEANING && likeness > 2 * words };
  }

  /** An agent chooses by the description, so different instructions don't make up for the same description. */
  #byWords(a: Skill, b: Skill): number {
    const [ours, theirs] = [this.#texts.get(a.slot)!, this.#texts.get(b.slot)!];
    return Math.min(1, Math.max(cosine(ours.whole, theirs.whole), cosine(ours.head, theirs.head) ** 2));
  }

  /** 0 unless both have a vector. */
  #byMeaning(a: Skill, b: Skill): number {
    const { meaning } = this.source;
    const [ours, theirs] = [meaning?.vectorOf(a.slot), meaning?.vectorOf(b.slot)];
    if (!meaning || !ours || !theirs) return 0;
    const mean = (meaning.space.similarityTo(ours)(theirs) + meaning.space.similarityTo(theirs)(ours)) / 2;
    return clamp(mean, 0, 1);
  }
}
