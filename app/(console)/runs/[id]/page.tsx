import { RunSteps } from "@/components/chain/run-steps";
import { CHAIN_PERMISSIONS } from "@/components/chain/skill-steps";
import { stepToShow } from "@/components/chain/step-status";
import { refreshSecondsOf } from "@/components/run/refresh-seconds";
import { RequestDetails } from "@/components/run/request-details";
import { RunNotices } from "@/components/run/run-notices";
import { RunOutput } from "@/components/run/run-output";
import { StatusBadge } from "@/components/run/status-badge";
import { Timeline } from "@/components/run/timeline";
import { Permissions } from "@/components/skill/permissions";
import { CopyId } from "@/components/ui/copy";
import { revealHidden } from "@/components/ui/format";
import { DetailList, Page, Section, WithAside } from "@/components/ui/layout";
import { Link, TextLink } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { getRun } from "@/lib/features/runs/get-run";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import { isAskingAgain } from "@/lib/features/runs/shared/paused-run";
import { canSomewhere } from "@/lib/platform/kernel/access";
import { currentPerson, load, loadIfVisible } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

import { RunActions } from "./run-actions";

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: Props) {
  return { title: `Run ${(await params).id}` };
}

const linkTo = (href: string, label: string | null) => label && <TextLink href={href}>{label}</TextLink>;

export default async function RunPage({ params, searchParams }: Props) {
  const [person, { id }, query] = await Promise.all([currentPerson(), params, readQuery(searchParams)]);
  const run = await load(getRun, { id });
  const options = await load(getRunOptions, { id });
  const { approval } = run;
  const isChain = run.steps.length > 0;
  const step = stepToShow(run, query.step);
  const stepRun = step?.run ? await loadIfVisible(getRun, { id: step.run }) : null;
  const task = run.taskId && revealHidden(run.taskId);

  const details = {
    Run: <CopyId id={id} />,
    Version: linkTo(withQuery(`/skills/${run.skill}`, { version: run.version }), run.version),
    [run.stepId ? "Step of" : "Fallback of"]: linkTo(
      withQuery(`/runs/${run.parentId}`, { step: run.stepId ?? undefined }),
      run.parentId,
    ),
    "Token created by": options.tokenMaker && `${options.tokenMaker.name} (${options.tokenMaker.email})`,
    Resumes: linkTo(`/runs/${run.resumedFrom}`, run.resumedFrom),
    Repeats: !run.parentId && linkTo(`/runs/${run.repeatOf}`, run.repeatOf),
    Schedule: linkTo(`/schedules/${run.scheduleId}`, run.scheduleId),
    Task: options.isOwn ? linkTo(withQuery("/tasks", { id: run.taskId ?? "" }), task) : task,
    Workspace: run.workspace && "Starts with the task's files",
    Approval: approval && <CopyId id={approval.digest}>{approval.digest.slice(0, 19)}</CopyId>,
    "Approver's reason": approval?.decision === "approve" && revealHidden(approval.reason ?? ""),
    History:
      canSomewhere(person, "audit.read") && linkTo(withQuery("/audit", { target: id }), "In the audit log"),
  };
  const aside = (
    <>
      <Section title="Timeline">
        <Timeline run={run} />
      </Section>
      <Section title="What it may touch">
        {isChain ? (
          <p className="text-muted">{CHAIN_PERMISSIONS}</p>
        ) : (
          <Permissions grants={options.grants} risk={run.risk} isSnippet={run.isSnippet} />
        )}
      </Section>
      <DetailList details={details} />
    </>
  );

  return (
    <Page
      title={revealHidden(run.name)}
      lead={
        <Link href={`/skills/${run.skill}`} className="hover:text-ink hover:underline">
          {run.skill}
        </Link>
      }
      parent={{ label: "Runs", href: "/runs" }}
      status={<StatusBadge {...run} />}
      actions={<RunActions run={run} options={options} />}
    >
      <WithAside aside={aside}>
        <RunNotices run={run} options={options} />
        {isChain && (
          <RunSteps chain={run} shown={step} shownRun={stepRun} isChosen={step?.id === query.step} />
        )}
        {!isAskingAgain(run) && <RunOutput run={run} />}
        {!run.prunedAt && <RequestDetails run={run} options={options} />}
      </WithAside>
      {(!isFinal(run.status) || run.steps.some(({ late, finishedAt }) => late && !finishedAt)) && (
        <LiveRefresh seconds={refreshSecondsOf(run)} />
      )}
    </Page>
  );
}
