// This process's copy of the local embedding model. Each machine installs its own.

import path from "node:path";

import { throttle } from "es-toolkit";
import { z } from "zod";

import { INSTALL_STAGES, type InstallProgress, LocalModel } from "@/lib/engine/embedding/local-model";
import { ModelError } from "@/lib/engine/model/model";
import { database, type Db } from "@/lib/platform/database/database";
import { readInstanceValue, saveInstanceValue } from "@/lib/platform/database/instance-values";
import { log, logFault } from "@/lib/platform/log";
import { type Message, msg } from "@/lib/platform/messages/message";
import { storedMessage } from "@/lib/platform/messages/stored";
import { readSettings } from "@/lib/platform/settings/settings";

export const [SWITCH, INSTALLATION] = ["local_model", "local_model_installation"];
/** An attempt may download hundreds of megabytes, so the pause after each failure doubles. */
const PAUSE_MS = { first: 10_000, longest: 3600_000 };

const installation = z.object({
  key: z.string(),
  stage: z.enum([...INSTALL_STAGES, "failed", "installed"]),
  done: z.number().optional(),
  total: z.number().nullish(),
  error: storedMessage.optional(),
});
type Installation = z.output<typeof installation>;

class InstalledModel {
  readonly key: string;
  readonly name: string;
  readonly #model: LocalModel;
  #failure: { reason: Message; pauseMs: number; retryAt: number } | null = null;
  #isInstalling = false;
  readonly #dropped = new AbortController();

  constructor(
    readonly source: string,
    readonly home: string,
    /** New each time an admin turns the model on, which starts afresh with no pause. */
    readonly switchId: string | null,
  ) {
    this.#model = new LocalModel(source, path.join(home, "models"));
    this.key = this.#model.key;
    // Anyone may read the name, and a folder's path is the operator's business.
    this.name = path.isAbsolute(source) ? path.basename(source) : this.#model.name;
  }

  get isInstalled(): boolean {
    return this.#model.isInstalled;
  }

  async install(signal: AbortSignal, onProgress: (progress: InstallProgress) => void = () => {}) {
    const last = this.#failure;
    if (this.isInstalled) return;
    if (last && Date.now() < last.retryAt) throw new ModelError(last.reason);
    await this.#model
      .install(AbortSignal.any([signal, this.#dropped.signal]), onProgress)
      .catch((error: ModelError) => {
        const pauseMs = last ? Math.min(2 * last.pauseMs, PAUSE_MS.longest) : PAUSE_MS.first;
        this.#failure = { reason: error.reason, pauseMs, retryAt: Date.now() + pauseMs };
        throw error;
      });
  }

  async embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
    if (!this.isInstalled) {
      // A web server on another machine than the worker's gets here.
      if (!this.#isInstalling) void this.#installInBackground();
      throw new ModelError(msg("local_model_installing", "The local embedding model is not installed yet."));
    }
    return this.#model.embed(texts, signal);
  }

  async #installInBackground(): Promise<void> {
    this.#isInstalling = true;
    await this.install(this.#dropped.signal).catch((error: Error) => log.warn(error.message));
    this.#isInstalling = false;
  }

  get isDropped(): boolean {
    return this.#dropped.signal.aborted;
  }

  drop(): void {
    this.#dropped.abort();
    this.#model.unload().catch(logFault);
  }
}

// Kept on globalThis because Next.js loads this module once for each of its bundles.
const shared = globalThis as { skillyardLocalModel?: InstalledModel };

/** Whether `SKILLYARD_EMBEDDING_MODEL` names a model, in which case the admin's switch does nothing. */
export function isModelSet(): boolean {
  const { localModel, embeddingModel } = readSettings();
  return localModel !== null || embeddingModel !== null;
}

/** Null unless a local model is set or switched on. */
export async function currentLocalModel(db: Db = database()): Promise<InstalledModel | null> {
  const { localModel, home } = readSettings();
  const switchId = isModelSet() ? null : await readInstanceValue(db, SWITCH);
  const source = switchId ? "" : localModel;
  const last = shared.skillyardLocalModel;
  if (last?.source === source && last.home === home && last.switchId === switchId) return last;
  last?.drop();
  shared.skillyardLocalModel = source === null ? undefined : new InstalledModel(source, home, switchId);
  return shared.skillyardLocalModel ?? null;
}

/** For a worker: installs the model, and records how that goes for the console to show. */
export async function installLocalModel(model: InstalledModel, signal: AbortSignal): Promise<void> {
  let saved = Promise.resolve();
  const save = (state: Omit<Installation, "key">) => {
    const value = JSON.stringify({ key: model.key, ...state });
    return (saved = saved.then(() => saveInstanceValue(database(), INSTALLATION, value)).catch(logFault));
  };
  const saveProgress = throttle((progress: InstallProgress) => void save(progress), 500);
  try {
    await model.install(signal, saveProgress).finally(saveProgress.cancel);
    await save({ stage: "installed" });
  } catch (error) {
    // An admin who turns the model off ends its download.
    if (model.isDropped) return;
    if (ModelError.is(error) && !signal.aborted) await save({ stage: "failed", error: error.reason });
    throw error;
  }
}

/** What a worker last recorded about this model. */
export async function readInstallation(db: Db, key: string): Promise<Installation | null> {
  const stored = await readInstanceValue(db, INSTALLATION);
  const state = stored === null ? null : installation.parse(JSON.parse(stored));
  return state?.key === key ? state : null;
}
