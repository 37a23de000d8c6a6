// An embedding model that runs on this machine's processor, in a thread. It is installed under SKILLYARD_HOME.

import fs from "node:fs";
import path from "node:path";

import pLimit from "p-limit";
import lockfile from "proper-lockfile";

import { ModelError } from "@/lib/engine/model/model";
import { moveIntoPlace } from "@/lib/engine/packages/install/installer";
import { digestOf } from "@/lib/platform/digest";
import { messageOf } from "@/lib/platform/errors/errors";
import { logFault } from "@/lib/platform/log";
import { msg } from "@/lib/platform/messages/message";

import { DEFAULT_MODEL, fetchModel } from "./internal/fetch-model";
import { hasRuntime, installRuntime, RUNTIME_VERSION } from "./internal/install-runtime";
import { ONNX, SAFETENSORS } from "./internal/model-files";
import { convertInThread, EncoderThread } from "./internal/thread-client";

/** Raise it when the converted files, or the vectors that they give, change. */
const FORMAT = 1;

export const INSTALL_STAGES = ["download", "convert", "runtime"] as const;

export interface InstallProgress {
  stage: (typeof INSTALL_STAGES)[number];
  /** Bytes of the download. */
  done?: number;
  total?: number | null;
}

export class LocalModel {
  /** A name on the hub, or an absolute path. */
  readonly name: string;
  /** Changes whenever the same text would get a different vector. */
  readonly key: string;
  readonly #folder: string;
  readonly #runtime: string;
  readonly #oneAtATime = pLimit(1);
  #thread: EncoderThread | undefined;

  /** An empty `source` is the default model. `home` is where models are installed. */
  constructor(
    source: string,
    private readonly home: string,
  ) {
    this.name = source || DEFAULT_MODEL;
    const isFolder = path.isAbsolute(source);
    const sizeOf = (file: string) => fs.statSync(path.join(source, file), { throwIfNoEntry: false })?.size;
    this.key = `local ${FORMAT} ${this.name}${isFolder ? ` ${sizeOf(SAFETENSORS) ?? sizeOf(ONNX)}` : ""}`;
    const name = `${path.basename(this.name)}-${digestOf(this.key).slice(-12)}`;
    this.#folder = path.join(/* turbopackIgnore: true */ home, name);
    // A machine with no network gets the runtime in the model's folder.
    this.#runtime =
      isFolder && hasRuntime(source)
        ? source
        : path.join(/* turbopackIgnore: true */ home, `onnxruntime-${RUNTIME_VERSION}`);
  }

  get isInstalled(): boolean {
    return fs.existsSync(/* turbopackIgnore: true */ this.#folder) && hasRuntime(this.#runtime);
  }

  /** Throws a `ModelError` if it fails. If another process on this machine is at it, waits for that. */
  async install(signal: AbortSignal, onProgress: (progress: InstallProgress) => void): Promise<void> {
    if (this.isInstalled) return;
    await this.#install(signal, onProgress).catch((error: unknown) => {
      if (ModelError.is(error)) throw error;
      throw new ModelError(
        msg("local_model_not_installed", "The local embedding model could not be installed ({cause}).", {
          cause: messageOf(error),
        }),
      );
    });
  }

  async #install(signal: AbortSignal, onProgress: (progress: InstallProgress) => void): Promise<void> {
    await fs.promises.mkdir(this.home, { recursive: true });
    const draft = path.join(/* turbopackIgnore: true */ this.home, "draft");
    const inDraft = async (work: () => Promise<void>) => {
      await fs.promises.mkdir(draft, { recursive: true });
      await work().finally(() => fs.promises.rm(draft, { recursive: true, force: true }));
    };
    const retries = { forever: true, minTimeout: 500, maxTimeout: 500 };
    const unlock = await lockfile.lock(draft, {
      realpath: false,
      stale: 60_000,
      retries,
      onCompromised: () => {},
    });
    try {
      // What a process left when it was killed.
      await fs.promises.rm(draft, { recursive: true, force: true });
      if (!fs.existsSync(/* turbopackIgnore: true */ this.#folder))
        await inDraft(async () => {
          onProgress({ stage: "download" });
          await fetchModel(
            this.name,
            draft,
            (done, total) => onProgress({ stage: "download", done, total }),
            signal,
          );
          onProgress({ stage: "convert" });
          await convertInThread(draft);
          await moveIntoPlace(draft, this.#folder);
        });
      if (!hasRuntime(this.#runtime))
        await inDraft(() => {
          onProgress({ stage: "runtime" });
          return installRuntime(this.#runtime, { draft, signal });
        });
    } finally {
      await unlock().catch(() => {});
    }
  }

  /** Returns unit vectors. Callers take turns text by text, so a request never waits for a whole batch. */
  async embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    const encode = (text: string) => {
      signal.throwIfAborted();
      if (!this.#thread || this.#thread.hasEnded)
        this.#thread = new EncoderThread(this.#folder, this.#runtime);
      return this.#thread.encode(text);
    };
    try {
      for (const text of texts) vectors.push(await this.#oneAtATime(encode, text));
    } catch (error) {
      // The cause may name the server's folders, so it goes only to the log.
      if (!signal.aborted) logFault(error);
      throw new ModelError(
        msg("local_model_failed", "The local embedding model failed. The server's log says why."),
      );
    }
    return vectors;
  }

  /** Frees the model's memory, until it is next used. */
  unload(): Promise<void> {
    return this.#oneAtATime(() => this.#thread?.stop());
  }
}
