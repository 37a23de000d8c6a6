import type { SkillKind } from "@/lib/engine/bundle/manifest/kind";
import type { Risk } from "@/lib/engine/bundle/manifest/risk";
import type { VersionStatus } from "@/lib/features/registry/shared/versions";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

export const KIND_LABELS: Record<SkillKind, Message> = {
  instructions: msg("kind_instructions", "Instructions"),
  code: msg("kind_code", "Code"),
  prompt: phrase("Prompt"),
  chain: phrase("Chain"),
};

export const RISK_LABELS: Record<Risk, Message> = {
  low: phrase("Low risk"),
  medium: phrase("Medium risk"),
  high: phrase("High risk"),
};

export const VERSION_STATUS_LABELS: Record<VersionStatus | "unchanged", Message> = {
  live: phrase("Live"),
  canary: phrase("Canary"),
  held: phrase("Held"),
  in_review: phrase("In review"),
  superseded: phrase("Superseded"),
  unchanged: phrase("Unchanged"),
  rejected: phrase("Rejected"),
  yanked: phrase("Yanked"),
  withdrawn: phrase("Withdrawn"),
};
