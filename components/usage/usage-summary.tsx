import { formatDuration, formatRate } from "@/components/ui/format";
import { Empty } from "@/components/ui/layout";
import { plural } from "@/lib/base/wording";
import type { Usage } from "@/lib/insights/get-usage";

import { CallsChart, LatencyChart } from "./charts";

export function UsageSummary({ usage: { total, days, timeZone } }: { usage: Usage }) {
  if (total.calls === 0) {
    return (
      <Empty title={`No calls in the last ${days.length} days`}>
        {total.loads > 0 && `Agents have reported ${plural(total.loads, "load")}. `}
        Figures appear once a run has ended. Dry runs are not counted.
      </Empty>
    );
  }
  const calls = total.calls.toLocaleString("en");
  const tiles = [
    { label: "Calls", value: calls, note: `Days in ${timeZone}, dry runs left out` },
    { label: "Loads", value: total.loads.toLocaleString("en"), note: "Uses inside agents, with no outcome" },
    {
      label: "Success rate",
      value: formatRate(total.successRate),
      note: `${total.succeeded.toLocaleString("en")} of ${calls} succeeded`,
    },
    {
      label: "Median latency",
      value: formatDuration(total.p50Ms),
      note: "From start to end, without waiting",
    },
    { label: "95th percentile", value: formatDuration(total.p95Ms), note: "One call in twenty is slower" },
  ];
  return (
    <div className="space-y-3">
      <dl className="grid grid-cols-2 gap-3 lg:grid-cols-5">
        {tiles.map(({ label, value, note }) => (
          <div key={label} className="rounded-lg border p-3">
            <dt className="text-xs font-medium text-muted">{label}</dt>
            <dd className="text-2xl font-semibold tracking-tight tabular-nums">{value}</dd>
            <dd className="text-xs text-muted">{note}</dd>
          </div>
        ))}
      </dl>
      <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
        <CallsChart days={days} />
        <LatencyChart days={days} />
      </div>
    </div>
  );
}
