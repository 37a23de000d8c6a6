import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import type { ThreadTask } from "../thread";

function startThread(workerData: ThreadTask): Worker {
  const file = path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "dist/embedding/thread.mjs");
  // The work is in native code, so a large young generation would only take memory.
  return new Worker(file, { workerData, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 3 } });
}

/** In a thread of its own, which gives back the memory that this takes. */
export async function convertInThread(folder: string): Promise<void> {
  await once(startThread({ convert: folder }), "exit");
}

/** Takes one text at a time. */
export class EncoderThread {
  readonly #worker: Worker;
  readonly #ended = new AbortController();

  constructor(folder: string, runtime: string) {
    this.#worker = startThread({ folder, runtime });
    this.#worker.on("error", (error) => this.#ended.abort(error)).on("exit", () => this.#ended.abort());
  }

  get hasEnded(): boolean {
    return this.#ended.signal.aborted;
  }

  async encode(text: string): Promise<Float32Array> {
    const { signal } = this.#ended;
    this.#worker.ref();
    this.#worker.postMessage(text);
    const [vector] = await once(this.#worker, "message", { signal })
      .catch(() => Promise.reject(signal.reason as Error))
      // An idle thread must not keep its process alive.
      .finally(() => this.#worker.unref());
    return vector as Float32Array;
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }
}
