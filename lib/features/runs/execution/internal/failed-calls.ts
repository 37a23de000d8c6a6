// When a skill fails after a failed call, the call is usually the cause, so the advice points at that service.

import { isBudgetSpent } from "@/lib/engine/model/budget-spent";
import { type CallHandler, CallError } from "@/lib/engine/sandbox/channel";
import { type Failure, failure, type FailureCause, withCause } from "@/lib/engine/sandbox/failure";
import type { Mask } from "@/lib/engine/sandbox/mask";
import { isObject, type Json } from "@/lib/platform/json/json";
import type { Message } from "@/lib/platform/messages/message";

/** Keyed by the first word of a call's name. */
const SERVICES = new Map<string, FailureCause>([
  ["mail", "mail"],
  ["db", "database"],
  ["webhook", "webhook"],
  ["http", "web"],
  ["llm", "model"],
]);

/** Watches one attempt's calls. */
export class FailedCalls {
  #failed: { name: string; cause: FailureCause | null; refusal?: Message; isDenied?: boolean } | null = null;
  readonly #pending = new Set<{ cause: FailureCause; since: number }>();

  constructor(
    private readonly forward: CallHandler,
    private readonly mask: Mask,
  ) {}

  readonly call: CallHandler = async (name, args, stopped, caller) => {
    const service = SERVICES.get(name.split(".")[0]!);
    if (!service) return this.forward(name, args, stopped, caller);
    const pending = { cause: service, since: Date.now() };
    this.#pending.add(pending);
    try {
      const reply = await this.forward(name, args, stopped, caller);
      const cause = service === "web" ? causeOfReply(reply) : null;
      // Only a successful retry of the same call clears a failure. A rollback after it does not.
      if (cause || this.#failed?.name === name) this.#failed = { name, cause };
      return reply;
    } catch (error) {
      if (error instanceof CallError && !stopped.aborted)
        this.#failed = {
          name,
          cause: causeOfError(error, service),
          isDenied: error.code === "permission_denied",
          refusal: name === "http" && error.code === "permission_denied" ? error.reason : undefined,
        };
      throw error;
    } finally {
      if (!stopped.aborted) this.#pending.delete(pending);
    }
  };

  advise(error: Failure, timeoutSeconds: number): Failure {
    // A client with its own sockets reports only that the connection broke.
    const refusal = this.#failed?.refusal;
    if (error.code === "skill_error" && refusal)
      return failure("permission_denied", this.mask.message(refusal));
    const isDenied = error.code === "permission_denied" && this.#failed?.isDenied;
    if (error.code === "skill_error" || isDenied) return withCause(error, this.#failed?.cause ?? null);
    const [pending] = this.#pending;
    const hung =
      error.code === "timeout" && pending && Date.now() - pending.since > (timeoutSeconds * 1000) / 2;
    return hung ? withCause(error, pending.cause) : error;
  }
}

function causeOfReply(reply: Json): FailureCause | null {
  const status = isObject(reply) ? Number(reply.status) : 0;
  if (status === 401 || status === 403) return "credentials";
  return status === 429 || status >= 500 ? "web" : null;
}

/** Returns null if the run's input may be the cause. */
function causeOfError({ code, sqlstate, reason }: CallError, service: FailureCause): FailureCause | null {
  if (isBudgetSpent(reason)) return "budget";
  if (code === "no_recipient") return "recipient";
  // No grant would allow a statement that MySQL can't run safely.
  if (code === "permission_denied" && sqlstate) return "statement";
  if (code !== "failed" && code !== "timeout" && code !== "unavailable") return null;
  if (!sqlstate) return service;
  // SQLSTATE classes: 22, 23 and P0 are about the data. The others below are about connections and resources.
  if (/^(22|23|P0)/.test(sqlstate)) return null;
  return /^(08|28|3D|40|5)/.test(sqlstate) ? "database" : "statement";
}
