"use client";

import { useT } from "#use-t";
import { durationOf, revealHidden } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { RunSummary } from "@/lib/features/runs/shared/run-view";
import { formatDuration } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";

import { StatusBadge } from "./status-badge";

export function RunTable({ runs }: { runs: RunSummary[] }) {
  const t = useT();
  return (
    <Table
      rows={runs}
      rowKey={(run) => run.id}
      rowHref={(run) => `/runs/${run.id}`}
      columns={[
        { heading: t("Skill"), grows: true, cell: (run) => <Summary run={run} /> },
        { heading: t("Status"), cell: (run) => <StatusBadge {...run} /> },
        { heading: t("Requester"), secondary: true, cell: (run) => <Requester run={run} /> },
        {
          heading: t("Duration"),
          secondary: true,
          numeric: true,
          cell: (run) => formatDuration(t, durationOf(run)),
        },
        {
          heading: t(msg("requested_at_heading", "Requested")),
          secondary: true,
          numeric: true,
          cell: (run) => <Time at={run.createdAt} />,
        },
      ]}
    />
  );
}

function Summary({ run }: { run: RunSummary }) {
  const t = useT();
  return (
    <>
      <p className="line-clamp-2">
        <Link href={`/runs/${run.id}`} className="mr-1 font-medium hover:underline">
          {revealHidden(run.name)}
        </Link>{" "}
        {run.isSnippet && <span className="text-xs text-muted">{t("Snippet")}</span>}
        {run.parentId && (
          <span className="text-xs text-muted">
            {run.stepId ? t("Step {step}", { step: run.stepId }) : t("Fallback")}
          </span>
        )}
      </p>
      <p className="line-clamp-1 text-xs text-muted">
        <span className="max-lg:hidden">
          {run.skill}@{run.version}
        </span>
        <span className="lg:hidden">
          <Time at={run.createdAt} /> · {run.requester.name}
        </span>
      </p>
    </>
  );
}

function Requester({ run: { requester, token, scheduleId } }: { run: RunSummary }) {
  const t = useT();
  const means = scheduleId ? t("On a schedule") : token && t("Token “{token}”", { token });
  return (
    <div className="max-w-48 *:truncate">
      <p>{requester.name}</p>
      {means && <p className="text-xs text-muted">{means}</p>}
    </div>
  );
}
