// Each process's copy of the skills' vectors. A worker computes and stores them: see internal/embeddings.ts.

import { chunk } from "es-toolkit";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";

import { toPassage, VectorSpace } from "@/lib/engine/matching/meaning";
import type { Similarity } from "@/lib/engine/matching/ranking";
import { REFERENCE_SKILLS } from "@/lib/engine/matching/reference-skills";
import type { SkillIndex } from "@/lib/engine/matching/skill-index";
import { unexpectedAnswer } from "@/lib/engine/model/model";
import type { CatalogEntry, CatalogView } from "@/lib/features/registry/shared/catalog";
import { database } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";

import { currentEmbedder, type Embedder } from "./embedder";

/** The key of the row that holds the reference skills' vectors, one after another. */
export const REFERENCES_KEY = digestOf(REFERENCE_SKILLS);
const READ_BATCH = 500;
/** While a large catalog is being embedded, asking for every missing vector on every request would be slow. */
const REREAD_MS = 2000;

export class SkillVectors {
  /** Null until a worker has embedded the reference skills. No skill has a vector before that. */
  space: VectorSpace | null = null;
  readonly #bySlot: (Float32Array | undefined)[] = [];
  readonly #missing = new WeakMap<CatalogView, { entries: CatalogEntry[]; readAt: number }>();
  readonly #recent = new LRUCache<string, Float32Array>({ max: 2000 });
  readonly #oneAtATime = pLimit(1);

  constructor(public embedder: Embedder) {}

  of(slot: number): Float32Array | undefined {
    return this.#bySlot[slot];
  }

  /** The skills that had no vector when the view was last read. */
  missingIn(view: CatalogView): CatalogEntry[] {
    return this.#missing.get(view)?.entries ?? [...view.entries.values()];
  }

  /** The model's own vectors, before `combine`. Throws a `ModelError` if the model fails. */
  async embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
    const passages = texts.map(toPassage);
    const known = passages.map((passage) => this.#recent.get(passage));
    const missing = passages.filter((_, at) => !known[at]);
    const embedded = missing.length > 0 ? await this.embedder.embed(missing, signal) : [];
    this.#checkSizes(embedded);
    for (const [at, passage] of missing.entries()) this.#recent.set(passage, embedded[at]!);
    return known.map((vector) => vector ?? embedded.shift()!);
  }

  combine(vectors: Float32Array[]): Float32Array {
    this.#checkSizes(vectors);
    return this.space!.combine(vectors);
  }

  #checkSizes(vectors: Float32Array[]): void {
    if (vectors.some(({ length }) => length !== this.space!.dimensions)) throw unexpectedAnswer("embedding");
  }

  similarityTo(vector: Float32Array): Similarity {
    const compare = this.space!.similarityTo(vector);
    return (slot) => this.#bySlot[slot] && compare(this.#bySlot[slot]);
  }

  /** Reads the stored vectors that the view lacks. */
  async catchUp(view: CatalogView, isForced = false): Promise<void> {
    const isDue = () => {
      const last = this.#missing.get(view);
      if (!last) return true;
      if (last.entries.length === 0) return false;
      return isForced || last.entries.length <= READ_BATCH || Date.now() - last.readAt > REREAD_MS;
    };
    if (isDue()) await this.#oneAtATime(() => (isDue() ? this.#read(view) : undefined));
  }

  async #read(view: CatalogView): Promise<void> {
    if (!this.space) {
      const references = (await this.#readRows([REFERENCES_KEY])).get(REFERENCES_KEY);
      if (!references) return;
      const size = references.length / REFERENCE_SKILLS.length;
      this.space = new VectorSpace(
        REFERENCE_SKILLS.map((_, at) => references.slice(at * size, (at + 1) * size)),
      );
    }
    const isMissing = ({ slot }: CatalogEntry) => !this.#bySlot[slot];
    const wanted = this.missingIn(view).filter(isMissing);
    for (const entries of chunk(wanted, READ_BATCH)) {
      const stored = await this.#readRows(entries.map(({ indexed }) => indexed));
      for (const { slot, indexed } of entries) {
        // Filled in order, since an array with a large gap is slow to read.
        while (this.#bySlot.length <= slot) this.#bySlot.push(undefined);
        this.#bySlot[slot] = stored.get(indexed);
      }
    }
    this.#missing.set(view, { entries: wanted.filter(isMissing), readAt: Date.now() });
  }

  async #readRows(keys: string[]): Promise<Map<string, Float32Array>> {
    const rows = await database().$queryRaw<{ key: string; vector: Uint8Array }[]>`
      SELECT key, vector FROM embeddings WHERE model = ${this.embedder.key} AND key = ANY(${keys})`;
    return new Map(rows.map(({ key, vector }) => [key, new Float32Array(new Uint8Array(vector).buffer)]));
  }
}

// Kept on globalThis because Next.js loads this module once for each of its bundles.
const shared = globalThis as { skillyardVectors?: WeakMap<SkillIndex, SkillVectors> };

/** The vectors of the view's skills. Null if no embedding model is in use. */
export async function loadVectors(view: CatalogView): Promise<SkillVectors | null> {
  const [embedder, byIndex] = [await currentEmbedder(), (shared.skillyardVectors ??= new WeakMap())];
  if (!embedder) {
    byIndex.delete(view.index);
    return null;
  }
  if (byIndex.get(view.index)?.embedder.key !== embedder.key)
    byIndex.set(view.index, new SkillVectors(embedder));
  const vectors = byIndex.get(view.index)!;
  vectors.embedder = embedder;
  await vectors.catchUp(view);
  return vectors;
}
