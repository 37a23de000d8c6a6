import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { dateFormat } from "@/lib/platform/messages/format";

/** Uses the schedule's time zone, which is the zone of its cron expression. */
function formatInZone(t: T, at: Date, timeZone: string): string {
  const day = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  return dateFormat(t, { ...day, hour: "2-digit", minute: "2-digit", timeZone }).format(at);
}

export function NextTimes({ times, timeZone }: { times: Date[]; timeZone: string }) {
  const t = useT();
  return (
    <ol aria-label={t("Upcoming runs")} className="space-y-1 text-muted tabular-nums">
      {times.map((at) => (
        <li key={at.getTime()}>{formatInZone(t, at, timeZone)}</li>
      ))}
    </ol>
  );
}
