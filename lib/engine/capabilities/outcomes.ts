import pLimit from "p-limit";

import { CallError } from "@/lib/engine/sandbox/channel";
import type { Json } from "@/lib/platform/json/json";
import { mapValues, msg } from "@/lib/platform/messages/message";

import type { Receipt } from "./receipt";

const MAX_REFUSAL_LENGTH = 300;
const STOPPED_MESSAGES = {
  failed: msg("effect_stopped_before_sending", "The run was stopped before this took effect."),
  unknown: msg(
    "effect_stopped_before_confirmation",
    "The run was stopped before the receiving service confirmed this effect.",
  ),
};

export type RecordOutcome = (outcome: Pick<Receipt, "outcome" | "error" | "refusals">) => Promise<void>;

/** Effects that have been sent, and whose outcomes are not yet recorded. */
export class Outcomes {
  readonly #unrecorded = new Map<Receipt, RecordOutcome>();

  readonly #oneAtATime = pLimit(1);

  constructor(private readonly sanitize: (text: string) => string) {}

  async track(
    receipt: Receipt,
    record: RecordOutcome | void,
    stopped: AbortSignal,
    send: () => Promise<Json>,
  ): Promise<Json> {
    try {
      return await send();
    } catch (error) {
      if (error instanceof CallError && (receipt.outcome === "failed" || receipt.outcome === "unknown"))
        receipt.error = stopped.aborted ? STOPPED_MESSAGES[receipt.outcome] : error.reason;
      throw error;
    } finally {
      if (record) this.#unrecorded.set(receipt, record);
    }
  }

  /** One at a time, so that concurrent calls are answered in the order in which the journal has them. */
  recordSettled(): Promise<void> {
    return this.#oneAtATime(() => this.#record());
  }

  async #record(): Promise<void> {
    const { sanitize } = this;
    for (const [receipt, record] of this.#unrecorded) {
      if (receipt.awaitsCommit) continue;
      this.#unrecorded.delete(receipt);
      const refusals = Object.entries(receipt.refusals).map(([to, answer]): [string, string] => [
        sanitize(to),
        sanitize(answer.slice(0, MAX_REFUSAL_LENGTH)),
      ]);
      await record({
        outcome: receipt.outcome,
        error: receipt.error && mapValues(receipt.error, sanitize),
        refusals: Object.fromEntries(refusals),
      });
    }
  }
}
