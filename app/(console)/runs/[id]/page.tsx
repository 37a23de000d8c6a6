import Link from "next/link";

import { cancelRunAction, decideRunAction, repeatRunAction } from "@/app/actions";
import { Outcome } from "@/components/run/outcome";
import { RequestDetails } from "@/components/run/request-details";
import { Standing } from "@/components/run/standing";
import { StatusBadge } from "@/components/run/status-badge";
import { Timeline } from "@/components/run/timeline";
import { Reach } from "@/components/skill/reach";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink, DisabledButton } from "@/components/ui/button";
import { CopyId } from "@/components/ui/copy";
import { revealHidden } from "@/components/ui/format";
import { Facts, Page, Section, WithAside } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import { canSomewhere } from "@/lib/kernel/access";
import { getRun } from "@/lib/runs/get-run";
import { getRunOptions, type RunOptions } from "@/lib/runs/get-run-options";
import type { RunView } from "@/lib/runs/run-view";
import { isFinal } from "@/lib/runs/status";
import { currentPerson, load } from "@/lib/web/load";
import { withQuery } from "@/lib/web/search-params";

export const metadata = { title: "Run" };

export default async function RunPage({ params }: { params: Promise<{ id: string }> }) {
  const [person, { id }] = await Promise.all([currentPerson(), params]);
  const run = await load(getRun, { id });
  const options = await load(getRunOptions, { id });
  const { approval } = run;

  const facts = {
    Run: <CopyId id={id} />,
    Version: (
      <Link className="link" href={withQuery(`/skills/${run.skill}`, { version: run.version })}>
        {run.version}
      </Link>
    ),
    "Fallback of": run.parentId && (
      <Link className="link" href={`/runs/${run.parentId}`}>
        {run.parentId}
      </Link>
    ),
    Task: run.taskId && revealHidden(run.taskId),
    Approval: approval && <CopyId id={approval.digest}>{approval.digest.slice(0, 19)}</CopyId>,
    Reason: approval?.decision === "approve" && approval.reason,
    History: canSomewhere(person, "audit.read") && (
      <Link className="link" href={withQuery("/audit", { target: id })}>
        In the audit log
      </Link>
    ),
  };
  const aside = (
    <>
      <Section title="Timeline">
        <Timeline run={run} />
      </Section>
      <Section title="What it may touch">
        <Reach grants={options.grants} risk={run.risk} />
      </Section>
      <Facts facts={facts} />
    </>
  );

  return (
    <Page
      title={revealHidden(run.name)}
      lead={run.skill}
      parent={{ label: "Runs", href: "/runs" }}
      badges={
        <output aria-label="Status">
          <StatusBadge {...run} />
        </output>
      }
      actions={<RunActions run={run} options={options} />}
    >
      <WithAside aside={aside}>
        {run.notice && <Notice title={run.notice} />}
        <Standing run={run} options={options} />
        <Outcome run={run} />
        <RequestDetails run={run} options={options} decide={decideRunAction} />
      </WithAside>
      {!isFinal(run.status) && <LiveRefresh seconds={run.status === "waiting_approval" ? 2 : 0.5} />}
    </Page>
  );
}

function RunActions({
  run: { id, skill, status },
  options: { cannotCancel, cannotRepeat },
}: {
  run: RunView;
  options: RunOptions;
}) {
  if (!isFinal(status)) {
    if (cannotCancel) return <DisabledButton because={cannotCancel}>Cancel run</DisabledButton>;
    return (
      <ActionButton variant="danger" action={cancelRunAction} input={{ id }}>
        Cancel run
      </ActionButton>
    );
  }
  const label = status === "expired" || status === "rejected" ? "Ask again" : "Run again";
  if (cannotRepeat) return <DisabledButton because={cannotRepeat}>{label}</DisabledButton>;
  return (
    <>
      <ButtonLink href={withQuery(`/skills/${skill}/run`, { from: id })}>Edit the input</ButtonLink>
      <ActionButton
        variant={status === "expired" ? "primary" : "secondary"}
        action={repeatRunAction}
        input={{ id }}
        thenOpen="/runs"
      >
        {label}
      </ActionButton>
    </>
  );
}
