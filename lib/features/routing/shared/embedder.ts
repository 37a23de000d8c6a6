import { chunk } from "es-toolkit";

import { embed } from "@/lib/engine/model/model";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import { digestOf } from "@/lib/platform/digest";
import { readSettings } from "@/lib/platform/settings/settings";

import { currentLocalModel } from "./local-model";

/** The most that DashScope's API accepts in one request. */
const BATCH_SIZE = 10;

export interface Embedder {
  name: string;
  /** False while a local model is still to be downloaded. */
  isInstalled: boolean;
  /** What vectors are stored under. It changes whenever the same text would get a different vector. */
  key: string;
  /** Returns unit vectors, or throws a `ModelError`. */
  embed: (texts: string[], signal: AbortSignal) => Promise<Float32Array[]>;
}

/** Null if no embedding model is in use. */
export async function currentEmbedder(): Promise<Embedder | null> {
  const model = readSettings().embeddingModel;
  if (!model) return currentLocalModel();
  return {
    name: model.name,
    isInstalled: true,
    key: Object.keys(model.extraBody).length > 0 ? `${model.name} ${digestOf(model.extraBody)}` : model.name,
    // One index serves every namespace, and a batch mixes their texts, so no namespace pays.
    embed: (texts, signal) =>
      withModelUsage({ purpose: "embedding", namespace: null }, async () => {
        const vectors: Float32Array[] = [];
        for (const batch of chunk(texts, BATCH_SIZE)) vectors.push(...(await embed(batch, signal)));
        return vectors;
      }),
  };
}
