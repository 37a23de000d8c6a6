import { RunSteps } from "@/components/chain/run-steps";
import { CHAIN_PERMISSIONS } from "@/components/chain/skill-steps";
import { stepToShow } from "@/components/chain/step-status";
import { FeedbackPrompt } from "@/components/feedback/feedback-prompt";
import { getT } from "@/components/language/get-t";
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
  const t = await getT();
  return { title: t("Run {id}", { id: (await params).id }) };
}

const linkTo = (href: string, label: string | null) => label && <TextLink href={href}>{label}</TextLink>;

export default async function RunPage({ params, searchParams }: Props) {
  const t = await getT();
  const [person, { id }, query] = await Promise.all([currentPerson(), params, readQuery(searchParams)]);
  const run = await load(getRun, { id });
  const options = await load(getRunOptions, { id });
  const { approval } = run;
  const isChain = run.steps.length > 0;
  const step = stepToShow(run, query.step);
  const stepRun = step?.run ? await loadIfVisible(getRun, { id: step.run }) : null;
  const task = run.taskId && revealHidden(run.taskId);

  const details = {
    [t("Run ID")]: <CopyId id={id} />,
    [t("Version")]: linkTo(withQuery(`/skills/${run.skill}`, { version: run.version }), run.version),
    [run.stepId ? t("Parent chain") : t("Fallback for")]: linkTo(
      withQuery(`/runs/${run.parentId}`, { step: run.stepId ?? undefined }),
      run.parentId,
    ),
    [t("Token created by")]: options.tokenMaker && `${options.tokenMaker.name} (${options.tokenMaker.email})`,
    [t("Resumed from")]: linkTo(`/runs/${run.resumedFrom}`, run.resumedFrom),
    [t("Repeat of")]: !run.parentId && linkTo(`/runs/${run.repeatOf}`, run.repeatOf),
    [t("Schedule")]: linkTo(`/schedules/${run.scheduleId}`, run.scheduleId),
    [t("Task")]: options.isOwn ? linkTo(withQuery("/tasks", { id: run.taskId ?? "" }), task) : task,
    [t("Workspace")]: run.workspace && t("Starts with the task's files"),
    [t("Model tokens")]:
      run.usage.inputTokens > 0 && t("{inputTokens, number} input, {outputTokens, number} output", run.usage),
    [t("Approval digest")]: approval && <CopyId id={approval.digest}>{approval.digest.slice(0, 19)}</CopyId>,
    [t("Approver's reason")]: approval?.decision === "approve" && revealHidden(approval.reason ?? ""),
    [t("History")]:
      canSomewhere(person, "audit.read") &&
      linkTo(withQuery("/audit", { target: id }), t("View in audit log")),
  };
  const aside = (
    <>
      <Section title={t("Timeline")}>
        <Timeline run={run} />
      </Section>
      <Section title={t("Permissions")}>
        {isChain ? (
          <p className="text-muted">{t(CHAIN_PERMISSIONS)}</p>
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
      parent={{ label: t("Runs"), href: "/runs" }}
      status={<StatusBadge {...run} />}
      actions={<RunActions run={run} options={options} />}
    >
      <WithAside aside={aside}>
        <RunNotices run={run} options={options} />
        {isChain && (
          <RunSteps chain={run} shown={step} shownRun={stepRun} isChosen={step?.id === query.step} />
        )}
        {!isAskingAgain(run) && <RunOutput run={run} />}
        {options.isOwn && run.startedAt && isFinal(run.status) && !run.dryRun && (
          <FeedbackPrompt skill={run.skill} version={run.version} />
        )}
        {!run.prunedAt && <RequestDetails run={run} options={options} />}
      </WithAside>
    </Page>
  );
}
