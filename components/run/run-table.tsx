import { durationOf, revealHidden } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { RunSummary } from "@/lib/features/runs/shared/run-view";
import { formatDuration } from "@/lib/platform/text/format";

import { StatusBadge } from "./status-badge";

export function RunTable({ runs }: { runs: RunSummary[] }) {
  return (
    <Table
      rows={runs}
      rowKey={(run) => run.id}
      rowHref={(run) => `/runs/${run.id}`}
      columns={[
        { heading: "Skill", grows: true, cell: (run) => <Summary run={run} /> },
        { heading: "Status", cell: (run) => <StatusBadge {...run} /> },
        { heading: "Asked by", secondary: true, cell: (run) => <Requester run={run} /> },
        { heading: "Took", secondary: true, numeric: true, cell: (run) => formatDuration(durationOf(run)) },
        { heading: "Asked", secondary: true, numeric: true, cell: (run) => <Time at={run.createdAt} /> },
      ]}
    />
  );
}

function Summary({ run }: { run: RunSummary }) {
  return (
    <>
      <p className="line-clamp-2">
        <Link href={`/runs/${run.id}`} className="mr-1 font-medium hover:underline">
          {revealHidden(run.name)}
        </Link>{" "}
        {run.isSnippet && <span className="text-xs text-muted">snippet</span>}
        {run.parentId && (
          <span className="text-xs text-muted">{run.stepId ? `step ${run.stepId}` : "fallback"}</span>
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
  const means = scheduleId ? "On a schedule" : token && `Token “${token}”`;
  return (
    <div className="max-w-48 *:truncate">
      <p>{requester.name}</p>
      {means && <p className="text-xs text-muted">{means}</p>}
    </div>
  );
}
