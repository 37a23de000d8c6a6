import { text } from "@/lib/platform/kernel/inputs";
import { LIMITS } from "@/lib/platform/limits";

/** A payload, which retention prunes. Keep it out of the audit log, notifications and webhooks. */
export const requestReason = text(LIMITS.runReasonLength)
  .optional()
  .describe("Why you are requesting this run. The approver sees this as your own words.");
