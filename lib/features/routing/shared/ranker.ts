// Ranks requests against a view, by meaning if a model is ready and answers, and otherwise by words alone.

import { scoreRequest, type Similarity } from "@/lib/engine/matching/ranking";
import { ModelError, type ModelKind } from "@/lib/engine/model/model";
import type { CatalogView } from "@/lib/features/registry/shared/catalog";
import { type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { loadVectors, type SkillVectors } from "./skill-vectors";

export class Ranker {
  /** Why the model could not be used. After a failure it isn't asked again, so that a batch waits only once. */
  failure: Message | null = null;

  private constructor(
    readonly view: CatalogView,
    readonly vectors: SkillVectors | null,
  ) {}

  static async of(view: CatalogView): Promise<Ranker> {
    return new Ranker(view, await loadVectors(view));
  }

  /** Each slot's strength and, unless only words were used, its similarity in meaning. */
  async rank(request: string): Promise<{ strengths: Float64Array; similarity: Similarity | null }> {
    const vector = await this.withModel((vectors, signal) => vectors.embedRequest(request, signal));
    const similarity = vector && this.vectors!.similarityTo(vector);
    return { strengths: scoreRequest(this.view, request, similarity), similarity };
  }

  /** Null if there is no model, or it isn't ready, or it fails. */
  async withModel<Answer>(ask: (vectors: SkillVectors, signal: AbortSignal) => Promise<Answer>) {
    const { vectors } = this;
    if (!vectors?.space || this.failure) return null;
    return tryModel(
      "embedding",
      (signal) => ask(vectors, signal),
      (cause) => (this.failure = cause),
    );
  }
}

/** Gives a model the time that routing allows. If it fails, tells `onFailure` why, and returns null. */
export function tryModel<Answer>(
  kind: ModelKind,
  ask: (signal: AbortSignal) => Promise<Answer>,
  onFailure: (cause: Message) => void,
): Promise<Answer | null> {
  const { routingSeconds: seconds } = readSettings();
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
