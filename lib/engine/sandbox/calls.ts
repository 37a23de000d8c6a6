// A run's calls to the broker, whether they come through its pipe or its sockets.

import { fieldsMessage } from "@/lib/platform/errors/errors";
import { findOversizedNumber, type Json, OVERSIZED_NUMBER } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { CallError, type Caller, type CallHandler } from "./channel";
import { type Failure, failure } from "./failure";
import { LargeBodies } from "./large-bodies";
import { Mask } from "./mask";

type ErrorReply = { error: Pick<CallError, "code" | "message" | "sqlstate"> };
export type CallReply = { value: Json } | ErrorReply;

const MAX_REMEMBERED_ERRORS = 50;

export class Calls {
  readonly largeRequests = new LargeBodies();
  readonly #pending = new Set<Promise<unknown>>();
  /** The latest errors that the skill was given, newest first. */
  #errors: CallError[] = [];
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
        failure(
          "output_limit",
          msg("run_too_many_calls", "The run made more than {max} capability calls.", {
            max: LIMITS.runCapabilityCalls,
          }),
        ),
      );
    if (this.stopped.aborted) return null;
    const reply = this.#call(name, args, caller);
    this.#pending.add(reply);
    return reply.finally(() => this.#pending.delete(reply));
  }

  /** The reply that gives the skill an error, in English. */
  fail(error: CallError): ErrorReply {
    this.#errors = [error, ...this.#errors].slice(0, MAX_REMEMBERED_ERRORS);
    return { error: { code: error.code, message: error.message, sqlstate: error.sqlstate } };
  }

  /**
   * The text of an uncaught error, masked. Where it quotes an error that the skill was given, that part is our message
   * again, so that it can be translated. The message comes from our own record, never from the skill.
   */
  describeUncaught(text: string, mask: Mask): Message {
    const masked = mask.text(text);
    for (const error of this.#errors) {
      const reason = mask.message(error.reason);
      const english = inEnglish(reason);
      if (masked === english) return reason;
      const start = english ? masked.indexOf(english) : -1;
      if (start < 0) continue;
      const [before, after] = [masked.slice(0, start), masked.slice(start + english.length)];
      return msg("uncaught_call_error", "{before}{reason}{after}", { before, reason, after });
    }
    return verbatim(masked);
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
        throw new CallError(
          "too_large",
          fieldsMessage([{ field: oversized.join("."), message: OVERSIZED_NUMBER }]),
        );
      return { value: await this.handler(name, args, this.stopped, caller) };
    } catch (error) {
      if (error instanceof CallError) return this.fail(error);
      this.#fault ??= { error };
      this.stop(null);
      return null;
    }
  }
}
