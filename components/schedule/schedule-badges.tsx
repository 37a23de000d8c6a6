import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { ScheduleView } from "@/lib/features/schedules/shared/schedule-view";
import { msg, phrase } from "@/lib/platform/messages/message";

const TONES: Record<ScheduleView["status"], Tone> = { active: "good", paused: "neutral", stopped: "bad" };
const LABELS = {
  active: msg("schedule_status_active", "Active"),
  paused: phrase("Paused"),
  stopped: phrase("Stopped"),
};

export function ScheduleBadges({
  schedule: { status, needsApproval, standingApproval },
}: {
  schedule: ScheduleView;
}) {
  const t = useT();
  const isCovered = standingApproval?.lapse === null;
  return (
    <>
      <Badge tone={TONES[status]}>{t(LABELS[status])}</Badge>
      {needsApproval && (
        <Badge tone={isCovered ? "accent" : "warn"}>
          {isCovered ? t("Standing approval") : t("Approval per run")}
        </Badge>
      )}
    </>
  );
}
