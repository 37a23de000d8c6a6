import { z } from "zod";

import type { Message } from "@/lib/platform/messages/message";
import { storedMessage } from "@/lib/platform/messages/stored";

export const EFFECT_OUTCOMES = ["delivered", "partial", "failed", "unknown"] as const;
export type EffectOutcome = (typeof EFFECT_OUTCOMES)[number];

/** The outcome of an effect. The sender updates it after every step, because the run can be stopped at any time. */
export class Receipt {
  /** `failed` until the first byte is sent, then `unknown` until the other side answers. */
  outcome: EffectOutcome = "failed";
  error: Message | null = null;
  /** The mail server's answer for each recipient that it refused. */
  refusals: Record<string, string> = {};
  /** True for an SQL statement whose transaction is still open, so that its outcome is not known yet. */
  awaitsCommit = false;

  settle(outcome: EffectOutcome, error: Message | null = null): void {
    Object.assign(this, { outcome, error, awaitsCommit: false });
  }
}

export interface RecipientOutcome {
  address: string;
  outcome: Exclude<EffectOutcome, "partial">;
  error: Message | null;
}

const storedRefusals = z.record(z.string(), storedMessage);

/** For a message that was sent to people. Any other effect, and one of a dry run, has no recipients. */
export function recipientsOf(effect: {
  capability: string;
  targets: string[];
  outcome: EffectOutcome | null;
  refusals: unknown;
}): RecipientOutcome[] {
  const { capability, targets, outcome } = effect;
  if (!outcome || (capability !== "smtp.send" && capability !== "inbox.send")) return [];
  const refusals = new Map(Object.entries(storedRefusals.parse(effect.refusals)));
  return targets.map((address) => {
    const error = refusals.get(address) ?? null;
    return { address, outcome: error ? "failed" : outcome === "partial" ? "delivered" : outcome, error };
  });
}
