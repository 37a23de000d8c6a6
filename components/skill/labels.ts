import type { Risk } from "@/lib/engine/bundle/manifest/risk";
import type { VersionStatus } from "@/lib/features/registry/shared/versions";
import { type Message, phrase } from "@/lib/platform/messages/message";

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
