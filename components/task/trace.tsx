import type { ReactNode } from "react";

import { useT } from "#use-t";
import { OutcomeBadge } from "@/components/routing/outcome-badge";
import { Score } from "@/components/routing/score";
import { StatusBadge } from "@/components/run/status-badge";
import { durationOf, revealHidden } from "@/components/ui/format";
import { Empty, List } from "@/components/ui/layout";
import { Link, TitleLink } from "@/components/ui/link";
import { LongText } from "@/components/ui/long-text";
import { Time } from "@/components/ui/time";
import type { RecordedRoute } from "@/lib/features/routing/list-routes";
import type { RunSummary } from "@/lib/features/runs/shared/run-view";
import type { TaskTrace } from "@/lib/features/runs/tasks/get-task";
import { groupBy } from "@/lib/platform/group-by";
import { formatDuration } from "@/lib/platform/messages/format";

const MAX_CANDIDATES = 5;

/** Runs by the id of the route or the run that led to them. */
type RunsByOrigin = Map<string | null, RunSummary[]>;

/** A task's history in time order: each request with its candidates, the runs that followed, and their steps. */
export function Trace({ task: { routes, runs } }: { task: TaskTrace }) {
  const t = useT();
  const listed = new Set<string | null>([...routes, ...runs].map(({ id }) => id));
  const runsByOrigin = groupBy(
    runs,
    ({ parentId, routeId }) => [parentId, routeId].find((id) => listed.has(id)) ?? null,
  );
  const entries = [
    ...routes.map((route) => ({ ...route, content: <Request route={route} runsByOrigin={runsByOrigin} /> })),
    ...(runsByOrigin.get(null) ?? []).map((run) => ({
      id: run.id,
      at: run.createdAt,
      content: <Run run={run} runsByOrigin={runsByOrigin} />,
    })),
  ];
  if (entries.length === 0) return <Empty title={t("No requests or runs in this task")} />;
  return (
    <List>
      {entries
        .toSorted((a, b) => a.at.getTime() - b.at.getTime())
        .map(({ id, content }) => (
          <li key={id} className="space-y-2 px-3 py-2.5 wrap-anywhere">
            {content}
          </li>
        ))}
    </List>
  );
}

function Request({ route, runsByOrigin }: { route: RecordedRoute; runsByOrigin: RunsByOrigin }) {
  const t = useT();
  return (
    <>
      <div className="flex items-start gap-3">
        <div className="min-w-0 flex-1 font-medium">
          <LongText text={`“${revealHidden(route.request)}”`} />
        </div>
        <BadgeAndTime badge={<OutcomeBadge outcome={route.outcome} />} time={<Time at={route.at} />} />
      </div>
      <ol aria-label={t("Candidates")} className="space-y-0.5 text-xs text-muted">
        {route.candidates.slice(0, MAX_CANDIDATES).map(({ skill, score }) => (
          <li key={skill}>
            <Score score={score} />
            <Link href={`/skills/${skill}`} className="font-mono hover:underline">
              {skill}
            </Link>
            {route.chosen.includes(skill) && <span className="ml-2 font-medium text-ink">{t("chosen")}</span>}
          </li>
        ))}
      </ol>
      <FollowingRuns id={route.id} since={route.at} runsByOrigin={runsByOrigin} />
    </>
  );
}

/** A nested run shows its offset from `since`, because relative times within one entry would all read the same. */
function Run({ run, since, runsByOrigin }: { run: RunSummary; since?: Date; runsByOrigin: RunsByOrigin }) {
  const t = useT();
  const time = since ? (
    `+${formatDuration(t, run.createdAt.getTime() - since.getTime())}`
  ) : (
    <Time at={run.createdAt} />
  );
  return (
    <>
      <div className="flex items-start gap-3">
        <p className="min-w-0 flex-1">
          <TitleLink href={`/runs/${run.id}`}>{run.stepId ?? revealHidden(run.name)}</TitleLink>{" "}
          <span className="text-xs text-muted max-sm:block">
            {run.parentId && !run.stepId && `${t("Fallback")} · `}
            {run.skill}@{run.version}{" "}
            {durationOf(run) !== null && (
              <span className="whitespace-nowrap">
                · {t("took {duration}", { duration: formatDuration(t, durationOf(run)) })}
              </span>
            )}
          </span>
        </p>
        <BadgeAndTime badge={<StatusBadge {...run} />} time={time} />
      </div>
      <FollowingRuns id={run.id} since={since ?? run.createdAt} runsByOrigin={runsByOrigin} />
    </>
  );
}

function BadgeAndTime({ badge, time }: { badge: ReactNode; time: ReactNode }) {
  return (
    <span className="flex shrink-0 flex-col items-end gap-x-3 sm:flex-row sm:items-center">
      {badge}
      <span className="text-right text-xs text-muted tabular-nums sm:w-22">{time}</span>
    </span>
  );
}

function FollowingRuns({ id, since, runsByOrigin }: { id: string; since: Date; runsByOrigin: RunsByOrigin }) {
  const runs = runsByOrigin.get(id);
  return (
    runs && (
      <ol className="ml-1 space-y-2 border-l pl-3">
        {runs.map((run) => (
          <li key={run.id} className="space-y-2">
            <Run run={run} since={since} runsByOrigin={runsByOrigin} />
          </li>
        ))}
      </ol>
    )
  );
}
