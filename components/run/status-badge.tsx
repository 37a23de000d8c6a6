import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { StepStatus } from "@/lib/features/runs/chains/progress";
import { STATUS_LABELS } from "@/lib/features/runs/shared/status-labels";
import { type Message, phrase } from "@/lib/platform/messages/message";

export const STATUS_TONES: Record<StepStatus, Tone> = {
  pending: "neutral",
  skipped: "neutral",
  waiting_approval: "warn",
  queued: "accent",
  running: "accent",
  succeeded: "good",
  degraded: "warn",
  failed: "bad",
  timed_out: "bad",
  lost: "bad",
  rejected: "neutral",
  expired: "neutral",
  cancelled: "neutral",
};

export function statusLabel(status: StepStatus, previewing = false): Message {
  if (previewing && status === "queued") return phrase("Queued for preview");
  if (previewing && status === "running") return phrase("Previewing");
  return STATUS_LABELS[status];
}

export function StatusBadge({
  status,
  dryRun,
  previewing,
}: {
  status: StepStatus;
  dryRun?: boolean;
  previewing?: boolean;
}) {
  const t = useT();
  return (
    <span className="inline-flex gap-1">
      <Badge tone={STATUS_TONES[status]}>{t(statusLabel(status, previewing))}</Badge>
      {dryRun && <Badge>{t("Dry run")}</Badge>}
    </span>
  );
}
