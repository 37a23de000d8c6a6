import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import type { Usage } from "@/lib/features/insights/usage/get-usage";
import type { Ratio, UsageMetrics } from "@/lib/features/insights/usage/shared/metrics";
import { UNDECLARED_FIELD } from "@/lib/features/runs/shared/undeclared-field";
import { formatCount, formatDuration, formatRate } from "@/lib/platform/messages/format";

import { MetricLink } from "./metric-link";
import { hrefOfRuns, type RunScope } from "./runs-link";
import { type Tile, Tiles } from "./tiles";

const hasData = (tiles: Tile[]) => tiles.some(({ value }) => value !== null);

function ratioTile(t: T, label: string, { count, of, rate }: Ratio, definition: string, href?: string): Tile {
  const sample = t("{count, number} of {of, number}", { count, of });
  return { label, value: rate === null ? null : formatRate(t, rate), sample, definition, href };
}

export function UsageDetails({ usage: { total, goldenCases }, runs }: { usage: Usage; runs: RunScope }) {
  const t = useT();
  const { rejected, waitP50Ms, waitP95Ms, expired } = total;
  const [decided, routed] = [hrefOfRuns(runs, { kind: "decided" }), hrefOfRuns(runs, { kind: "routed" })];
  const calls: Tile[] = [
    ratioTile(
      t,
      t("Parameter hit rate"),
      total.validAtFirstTry,
      t("Calls with valid input on the first attempt"),
      hrefOfRuns(runs, { kind: "first_tries" }),
    ),
    ratioTile(
      t,
      t("Task completion"),
      total.tasksCompleted,
      t("Out of all tasks marked completed or failed"),
      hrefOfRuns(runs, { kind: "in_tasks" }),
    ),
    {
      label: t("Approval wait time"),
      value: waitP50Ms === null ? null : formatDuration(t, waitP50Ms),
      sample: t("of {count, plural, one {# decision} other {# decisions}}", { count: rejected.of }),
      definition:
        waitP95Ms === null
          ? t("Median time from request to decision")
          : t("Median time from request to decision (95th percentile: {time})", {
              time: formatDuration(t, waitP95Ms),
            }),
      href: decided,
    },
    ratioTile(
      t,
      t("Rejection rate"),
      rejected,
      expired > 0
        ? t("Out of all approved or rejected requests ({expired, number} more expired)", { expired })
        : t("Out of all approved or rejected requests"),
      decided,
    ),
  ];
  const routing: Tile[] = [
    ratioTile(
      t,
      t("Chosen when shortlisted"),
      total.chosen,
      t("How often the router or the caller chose a skill that was offered as a match"),
      routed,
    ),
    ratioTile(
      t,
      t("Routing accuracy on real requests"),
      total.routedRight,
      t("Requests where the caller ran the suggested skill before any other"),
      routed,
    ),
    ...(goldenCases
      ? [
          ratioTile(
            t,
            t("Routing accuracy on golden cases"),
            goldenCases,
            t("Cases that pass now, regardless of the selected period"),
            "/routing/golden",
          ),
        ]
      : []),
  ];
  return (
    <>
      {(total.calls > 0 || hasData(calls)) && (
        <Section title={t("Input, approvals and tasks")}>
          <Tiles tiles={calls} className="lg:grid-cols-4" />
          <div className="grid grid-cols-1 gap-3 empty:hidden lg:grid-cols-2">
            <Bars
              title={t("Errors by code")}
              note={t("{count, plural, one {# failed call} other {# failed calls}}", {
                count: total.calls - total.succeeded,
              })}
              tally={total.errors}
              hrefOf={(error) => hrefOfRuns(runs, { kind: "unsuccessful", error })}
            />
            <Bars
              title={t("Most common invalid fields")}
              note={t(
                "{count, plural, one {# rejected first attempt} other {# rejected first attempts}}, with no run created",
                { count: total.validAtFirstTry.of - total.validAtFirstTry.count },
              )}
              tally={total.wrongFields.map((field) =>
                field.name === UNDECLARED_FIELD ? { ...field, name: t("(not a parameter)") } : field,
              )}
            />
          </div>
        </Section>
      )}
      {hasData(routing) && (
        <Section
          title={t("Routing")}
          aside={t("Covers Skillyard's router only, not agents choosing among their installed skills")}
        >
          <Tiles tiles={routing} className="lg:grid-cols-3" />
        </Section>
      )}
    </>
  );
}

const MAX_BARS = 6;

interface Props {
  title: string;
  note: string;
  tally: UsageMetrics["errors"];
  hrefOf?: (name: string) => string | undefined;
}

function Bars({ title, note, tally, hrefOf }: Props) {
  const t = useT();
  if (tally.length === 0) return null;
  const rest = tally.slice(MAX_BARS);
  return (
    <figure className="min-w-0 space-y-2 rounded-lg border p-3">
      <figcaption className="flex flex-wrap items-baseline justify-between gap-x-3">
        <span className="font-medium">{title}</span>
        <span className="text-xs text-muted">{note}</span>
      </figcaption>
      <ul className="space-y-1">
        {tally.slice(0, MAX_BARS).map(({ name, count }) => (
          <li key={name} className="relative isolate flex justify-between gap-3 px-2 py-1 text-xs">
            <span
              className="absolute inset-y-0 left-0 -z-10 rounded bg-hover"
              style={{ width: `${(100 * count) / tally[0]!.count}%` }}
            />
            <span className="font-mono wrap-anywhere">
              <MetricLink href={hrefOf?.(name)}>{revealHidden(name)}</MetricLink>
            </span>
            <span className="tabular-nums">{formatCount(t, count)}</span>
          </li>
        ))}
      </ul>
      {rest.length > 0 && (
        <p className="px-2 text-xs text-muted">
          {t("{others, number} more, with a combined count of {total, number}", {
            others: rest.length,
            total: rest.reduce((sum, { count }) => sum + count, 0),
          })}
        </p>
      )}
    </figure>
  );
}
