// What people read for the status of a run or a step, and for the outcome of an effect.

import type { EffectOutcome } from "@/lib/engine/capabilities/receipt";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

import type { StepStatus } from "../chains/progress";

export const STATUS_LABELS: Record<StepStatus, Message> = {
  pending: msg("step_status_pending", "Pending"),
  skipped: phrase("Skipped"),
  waiting_approval: msg("run_status_waiting_approval", "Needs approval"),
  queued: phrase("Queued"),
  running: phrase("Running"),
  succeeded: phrase("Succeeded"),
  degraded: phrase("Degraded"),
  failed: phrase("Failed"),
  timed_out: phrase("Timed out"),
  lost: phrase("Lost"),
  rejected: phrase("Rejected"),
  expired: phrase("Expired"),
  cancelled: phrase("Cancelled"),
};

export const EFFECT_OUTCOME_LABELS: Record<EffectOutcome, Message> = {
  delivered: phrase("Delivered"),
  partial: phrase("Partly delivered"),
  failed: phrase("Failed"),
  unknown: phrase("Unknown"),
};
