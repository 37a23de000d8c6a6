import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { SourceSummary } from "@/lib/features/registry/sources/shared/source-view";
import { type Message, phrase } from "@/lib/platform/messages/message";

const TONES: Record<SourceSummary["status"], Tone> = {
  queued: "accent",
  syncing: "accent",
  synced: "good",
  failed: "bad",
};

const LABELS: Record<SourceSummary["status"], Message> = {
  queued: phrase("Queued"),
  syncing: phrase("Syncing"),
  synced: phrase("Synced"),
  failed: phrase("Failed"),
};

export function SourceStatus({ source: { status, done, total, error, refused } }: { source: SourceSummary }) {
  const t = useT();
  if (status === "syncing" && total > 0)
    return <Badge tone="accent">{t("Syncing {done, number} of {total, number}", { done, total })}</Badge>;
  if (status === "failed" && !error)
    return (
      <Badge tone="warn">
        {t("{count, plural, one {# skill} other {# skills}} failed", { count: refused })}
      </Badge>
    );
  return <Badge tone={TONES[status]}>{t(LABELS[status])}</Badge>;
}

export function isBusy({ status }: SourceSummary): boolean {
  return status === "queued" || status === "syncing";
}

export function describeSchedule(minutes: number | null): Message {
  if (minutes === null) return phrase("Manual only");
  return minutes % 60 === 0
    ? phrase("{hours, plural, one {Every hour} other {Every # hours}}", { hours: minutes / 60 })
    : phrase("{minutes, plural, one {Every minute} other {Every # minutes}}", { minutes });
}
