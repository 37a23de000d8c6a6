// A run's calls to the broker, whether they come through its pipe or its sockets.

import { findOversizedNumber, type Json, OVERSIZED_NUMBER } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { inEnglish } from "@/lib/platform/messages/translator";

import { CallError, type Caller, type CallHandler } from "./channel";
import { type Failure, failure } from "./failure";
import { LargeBodies } from "./large-bodies";

export type CallReply = { value: Json } | { error: Pick<CallError, "code" | "message" | "sqlstate"> };

export class Calls {
  readonly largeRequests = new LargeBodies();
  readonly #pending = new Set<Promise<unknown>>();
  #count = 0;
  #fault: { error: unknown } | undefined;

  constructor(
    private readonly handler: CallHandler,
    readonly stopped: AbortSignal,
    /** Kills the run. */
    readonly stop: (cause: Failure | null) => void,
  ) {}

  /** Null if the run is being killed, and gets no answer. */
  async answer(name: string, args: unknown, caller: Caller): Promise<CallReply | null> {
    if (++this.#count > LIMITS.runCapabilityCalls)
      this.stop(
        failure("output_limit", `The run made more than ${LIMITS.runCapabilityCalls} capability calls.`),
      );
    if (this.stopped.aborted) return null;
    const reply = this.#call(name, args, caller);
    this.#pending.add(reply);
    return reply.finally(() => this.#pending.delete(reply));
  }

  /** Waits for the calls that are under way, and throws the error that ended the run, if any. */
  async finish(): Promise<void> {
    while (this.#pending.size > 0) await Promise.all(this.#pending);
    if (this.#fault) throw this.#fault.error;
  }

  async #call(name: string, args: unknown, caller: Caller): Promise<CallReply | null> {
    try {
      const oversized = findOversizedNumber(args as Json);
      if (oversized)
        throw new CallError("too_large", `${oversized.join(".")}: ${inEnglish(OVERSIZED_NUMBER)}`);
      return { value: await this.handler(name, args, this.stopped, caller) };
    } catch (error) {
      if (error instanceof CallError)
        return { error: { code: error.code, message: error.message, sqlstate: error.sqlstate } };
      this.#fault ??= { error };
      this.stop(null);
      return null;
    }
  }
}
