// Web requests and model calls run side by side. Other calls run one at a time, in the order in which they were made.

import { Mutex } from "es-toolkit";
import pLimit from "p-limit";

import { CallError } from "@/lib/engine/sandbox/channel";
import { LIMITS } from "@/lib/platform/limits";

export const isConcurrentCall = ({ name }: { name: string }) => name === "http" || name === "llm.chat";

export class CallOrder {
  readonly #turn = new Mutex();
  readonly #modelCalls = pLimit(LIMITS.runModelCalls);
  /** The calls that may change something, and so must end in the journal. */
  readonly #changes = new Set<Promise<unknown>>();
  #interruption: Promise<never> | undefined;

  /** An error other than a CallError ends the run. It is thrown once the changes that are under way have ended. */
  async run<Reply>(name: string, perform: () => Promise<Reply>): Promise<Reply> {
    try {
      if (name === "llm.chat") return await this.#modelCalls(() => this.#start(perform));
      return await (name === "http" ? this.#start(perform) : this.#inTurn(perform));
    } catch (error) {
      if (error instanceof CallError) throw error;
      return this.#interrupt(error);
    }
  }

  /** For the part of a concurrent call that sends an effect. */
  change<Reply>(perform: () => Promise<Reply>): Promise<Reply> {
    if (this.#interruption) return Promise.reject(new Interrupted());
    const reply = perform();
    this.#changes.add(reply);
    return reply.finally(() => this.#changes.delete(reply));
  }

  #start<Reply>(perform: () => Promise<Reply>): Promise<Reply> {
    return this.#interruption ?? perform();
  }

  async #inTurn<Reply>(perform: () => Promise<Reply>): Promise<Reply> {
    await this.#turn.acquire();
    try {
      return await this.change(perform);
    } catch (error) {
      // Before the next call gets its turn.
      if (!(error instanceof CallError)) this.#interrupt(error).catch(() => {});
      throw error;
    } finally {
      this.#turn.release();
    }
  }

  #interrupt(error: unknown): Promise<never> {
    return (this.#interruption ??= Promise.allSettled(this.#changes).then(() =>
      Promise.reject(error as Error),
    ));
  }
}

/** Never seen outside: the error that interrupted the run is thrown in its place. */
class Interrupted extends Error {}
