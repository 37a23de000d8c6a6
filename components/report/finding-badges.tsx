import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import type { EntryView } from "@/lib/features/insights/reports/shared/entry";
import { msg } from "@/lib/platform/messages/message";

export function FindingBadges({ finding }: { finding: EntryView["findings"][number] }) {
  const t = useT();
  const { isNew, assignee, snoozedUntil } = finding;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {isNew && <Badge tone="accent">{t(msg("finding_badge_new", "New"))}</Badge>}
      {assignee && <Badge>{t("Assigned to {name}", { name: assignee.name })}</Badge>}
      {snoozedUntil && (
        <Badge>
          <span>{t.rich("Snooze ends {time}", { time: <Time at={snoozedUntil} /> })}</span>
        </Badge>
      )}
    </span>
  );
}
