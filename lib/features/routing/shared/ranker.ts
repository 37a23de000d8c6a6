// Ranks requests against a view, by meaning if a model is ready and answers, and otherwise by words alone.

import { chunk, uniq, zip } from "es-toolkit";

import { passagesOf } from "@/lib/engine/matching/meaning";
import { scoreRequest, type Similarity } from "@/lib/engine/matching/ranking";
import type { IndexScope } from "@/lib/engine/matching/scope";
import type { SkillText } from "@/lib/engine/matching/skill-index";
import { ModelError, type ModelKind } from "@/lib/engine/model/model";
import type { CatalogView } from "@/lib/features/registry/shared/catalog";
import { type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { loadVectors, type SkillVectors } from "./skill-vectors";
import { readTextVectors, storeTextVectors } from "./text-vectors";

/** Each batch gets the time that routing allows, and a route never waits behind more than one. */
const BATCH_SIZE = 10;

interface LoadOptions {
  limit?: number;
  signal?: AbortSignal;
}

export class Ranker {
  /** Why the model could not be used. After a failure it isn't asked again, so that a batch waits only once. */
  failure: Message | null = null;
  #prepared = new Map<string, Float32Array>();
  readonly #drafts = new Map<number, Float32Array>();

  private constructor(
    readonly view: CatalogView,
    readonly vectors: SkillVectors | null,
  ) {}

  static async of(view: CatalogView): Promise<Ranker> {
    return new Ranker(view, await loadVectors(view));
  }

  static byWords(view: CatalogView): Ranker {
    return new Ranker(view, null);
  }

  /** Each slot's strength and, unless only words were used, its similarity in meaning. */
  async rank(
    request: string,
    scope: IndexScope = this.view.scope,
  ): Promise<{ strengths: Float64Array; similarity: Similarity | null }> {
    const similarity = await this.similarityTo(request);
    return { strengths: scoreRequest({ index: this.view.index, scope }, request, similarity), similarity };
  }

  async similarityTo(request: string, seconds?: number): Promise<Similarity | null> {
    const vector =
      this.preparedVectorOf(request) ??
      (await this.withModel(
        async (vectors, signal) => vectors.combine(await vectors.embed([request], signal)),
        seconds,
      ));
    if (!vector || this.failure) return null;
    const toLive = this.vectors!.similarityTo(vector);
    if (this.#drafts.size === 0) return toLive;
    const compare = this.vectors!.space!.similarityTo(vector);
    return (slot) => (this.#drafts.has(slot) ? compare(this.#drafts.get(slot)!) : toLive(slot));
  }

  /**
   * Gets ready to rank these requests, in place of those prepared before. Their vectors are stored, so the model is
   * asked about each only once, and now about no more than `limit`.
   */
  async prepare(requests: string[], options?: LoadOptions): Promise<void> {
    this.#prepared = await this.#load(requests, options);
  }

  preparedVectorOf(request: string): Float32Array | undefined {
    const vector = this.#prepared.get(request);
    return vector && this.vectors!.space!.combine([vector]);
  }

  /** Gives vectors to wording that is in the index and not live. */
  async prepareDrafts(drafts: { slot: number; text: SkillText }[], options?: LoadOptions): Promise<void> {
    if (!this.vectors?.space) return;
    const passages = drafts.map(({ text }) => passagesOf(text));
    const loaded = await this.#load(passages.flat(), options);
    if (this.failure) return;
    for (const [at, { slot }] of drafts.entries())
      this.#drafts.set(slot, this.vectors.space.combine(passages[at]!.map((text) => loaded.get(text)!)));
  }

  draftVectorOf(slot: number): Float32Array | undefined {
    return this.#drafts.get(slot);
  }

  async #load(texts: string[], { limit, signal: stop }: LoadOptions = {}) {
    if (!this.vectors?.space || this.failure || texts.length === 0) return new Map<string, Float32Array>();
    const model = this.vectors.embedder.key;
    const loaded = await readTextVectors(model, uniq(texts));
    const missing = uniq(texts).filter((text) => !loaded.has(text));
    for (const batch of chunk(missing.slice(0, limit), BATCH_SIZE)) {
      stop?.throwIfAborted();
      const embedded = await this.withModel((vectors, signal) => vectors.embed(batch, signal));
      if (!embedded) break;
      const pairs = zip(batch, embedded);
      await storeTextVectors(model, pairs);
      for (const [text, vector] of pairs) loaded.set(text, vector);
    }
    return loaded;
  }

  /** Null if there is no model, or it isn't ready, or it fails. */
  async withModel<Answer>(
    ask: (vectors: SkillVectors, signal: AbortSignal) => Promise<Answer>,
    seconds?: number,
  ) {
    const { vectors } = this;
    if (!vectors?.space || this.failure) return null;
    return tryModel(
      "embedding",
      (signal) => ask(vectors, signal),
      (cause) => (this.failure = cause),
      seconds,
    );
  }
}

/** Gives a model the time that routing allows. If it fails, tells `onFailure` why, and returns null. */
export function tryModel<Answer>(
  kind: ModelKind,
  ask: (signal: AbortSignal) => Promise<Answer>,
  onFailure: (cause: Message) => void,
  maxSeconds = Infinity,
): Promise<Answer | null> {
  const seconds = Math.min(maxSeconds, readSettings().routingSeconds);
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  return ask(timeout).catch((error: unknown) => {
    if (!ModelError.is(error)) throw error;
    onFailure(
      timeout.aborted
        ? msg(
            "routing_model_timed_out",
            "The {kind, select, chat {chat} other {embedding}} model timed out after {seconds} s.",
            { kind, seconds },
          )
        : error.reason,
    );
    return null;
  });
}
