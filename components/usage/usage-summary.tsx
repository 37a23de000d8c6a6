import { useT } from "#use-t";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/layout";
import type { Usage } from "@/lib/features/insights/usage/get-usage";
import { formatCount, formatDuration, formatRate } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";

import { CallsChart, LatencyChart, LoadsChart } from "./charts";
import { hrefOfRuns, type RunScope } from "./runs-link";
import { type Tile, Tiles } from "./tiles";

export function UsageSummary({ usage: { total, days }, runs }: { usage: Usage; runs: RunScope }) {
  const t = useT();
  const { calls, loads, people, succeeded, timed } = total;
  if (calls + loads === 0) {
    return (
      <Empty
        title={t("No calls or loads in {days, plural, one {# day} other {# days}}", { days: days.length })}
        action={<ButtonLink href="/connect">{t("Connect an agent")}</ButtonLink>}
      >
        {t(
          "Metrics appear after a run finishes or an agent reports using a skill. Dry runs are not counted.",
        )}
      </Empty>
    );
  }
  const href = calls > 0 ? hrefOfRuns(runs) : undefined;
  const latency = (label: string, ms: number | null, definition: string): Tile => ({
    label,
    value: ms === null ? null : formatDuration(t, ms),
    sample: t("of {count, plural, one {# call} other {# calls}}", { count: timed }),
    definition,
    href,
  });
  const tiles: Tile[] = [
    {
      label: t("Calls"),
      value: formatCount(t, calls),
      definition: t("Completed runs, excluding dry runs"),
      href,
    },
    {
      label: t("Loads"),
      value: formatCount(t, loads),
      definition: t("Uses inside agents, which don't report a result"),
    },
    {
      label: t(msg("user_count_heading", "Users")),
      value: formatCount(t, people),
      definition: t("Unique users with at least one call or load"),
      href,
    },
    {
      label: t("Success rate"),
      value: calls > 0 ? formatRate(t, total.successRate) : null,
      sample: t("{count, number} of {of, number}", { count: succeeded, of: calls }),
      definition: t("Calls that succeeded without a fallback"),
      href: succeeded < calls ? hrefOfRuns(runs, { kind: "unsuccessful" }) : href,
    },
    latency(t("Median latency"), total.p50Ms, t("From when a worker starts a run until it finishes")),
    latency(t("95th percentile latency"), total.p95Ms, t("Only 5% of calls take longer")),
  ];
  return (
    <div className="space-y-3">
      <Tiles tiles={tiles} className="sm:grid-cols-3" />
      <div className="grid grid-cols-1 gap-3 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
        {calls > 0 && <CallsChart days={days} />}
        {timed > 0 && <LatencyChart days={days} />}
        {loads > 0 && <LoadsChart days={days} />}
      </div>
    </div>
  );
}
