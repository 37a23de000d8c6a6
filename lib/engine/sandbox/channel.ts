import type { Json } from "@/lib/platform/json/json";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import type { Message } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { failure } from "./failure";

/** Why a call failed. The error is passed to the skill, which may continue. */
export class CallError extends Error {
  constructor(
    readonly code:
      | "permission_denied"
      | "invalid_input"
      | "unavailable"
      | "too_large"
      | "timeout"
      | "no_recipient"
      | "failed",
    /** For people. The skill gets this in English, as `message`. */
    readonly reason: Message,
    /** Postgres's code for a statement's error. */
    readonly sqlstate?: string,
  ) {
    super(inEnglish(reason));
  }
}

export type ResponseHead = { status: number; reason: string; headers: [string, string][] };

/** The skill's side of one call. */
export interface Caller {
  /** Aborted when the skill no longer waits for the answer. */
  abandoned: AbortSignal;
  /** Takes the next part of an HTTP answer that is slow to end. The call's reply still has all of it. */
  relay?: (head: ResponseHead, bytes: Buffer) => void;
}

/** Passes a call to the broker. A CallError goes back to the skill, and any other error ends the run. */
export type CallHandler = (
  name: string,
  args: unknown,
  stopped: AbortSignal,
  caller?: Caller,
) => Promise<Json>;

export const resultTooLarge = () => failure("output_limit", tooLarge("result", LIMITS.runResultBytes).reason);
