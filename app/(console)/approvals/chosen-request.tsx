import { ChainGraph } from "@/components/chain/chain-graph";
import { StepBadge } from "@/components/chain/run-steps";
import { refreshSecondsOf } from "@/components/run/refresh-seconds";
import { RequestDetails } from "@/components/run/request-details";
import { describeRequester } from "@/components/run/requester";
import { RunNotices } from "@/components/run/run-notices";
import { RunOutput } from "@/components/run/run-output";
import { StatusBadge } from "@/components/run/status-badge";
import { Permissions } from "@/components/skill/permissions";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { Link, TextLink } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Time } from "@/components/ui/time";
import { getRun } from "@/lib/features/runs/get-run";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import { isAskingAgain } from "@/lib/features/runs/shared/paused-run";
import { load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

export async function ChosenRequest({
  id,
  backHref,
  nextHref,
}: {
  id: string;
  backHref: string;
  nextHref?: string;
}) {
  const run = await load(getRun, { id });
  const options = await load(getRunOptions, { id });
  return (
    <div className="space-y-5">
      <Link href={backHref} className="-mt-5 mb-2 block w-fit py-2 text-xs text-muted lg:hidden">
        ← All requests
      </Link>
      <div className="space-y-1 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="text-base font-semibold">
            <Link
              href={withQuery(`/skills/${run.skill}`, { version: run.version })}
              className="hover:underline"
            >
              {revealHidden(run.name)}
            </Link>
          </h2>
          <span className="font-mono text-xs text-muted">
            {run.skill}@{run.version}
          </span>
          <output aria-label="Status">
            <StatusBadge {...run} />
          </output>
        </div>
        <p className="text-muted">
          Asked <Time at={run.createdAt} /> by {describeRequester(run)} ({run.requester.email}).{" "}
          {options.tokenMaker &&
            `${options.tokenMaker.name} created that token, and counts as the requester. `}
          <TextLink href={`/runs/${id}`}>Open the run</TextLink>
          {run.stepId && (
            <>
              , which is the step {run.stepId} of <TextLink href={`/runs/${run.parentId}`}>a chain</TextLink>.
            </>
          )}
        </p>
      </div>
      <RunNotices run={run} options={options} />
      {nextHref && (run.status !== "waiting_approval" || options.gate?.obstacle) && (
        <ButtonLink variant="primary" href={nextHref}>
          Next request
        </ButtonLink>
      )}
      {!isAskingAgain(run) && <RunOutput run={run} />}
      <RequestDetails run={run} options={options}>
        {run.steps.length > 0 ? (
          <Section title="Steps">
            <ChainGraph
              steps={run.steps.map((step) => ({
                ...step,
                href: withQuery(`/runs/${id}`, { step: step.id }),
                note: <StepBadge step={step} chain={run} />,
              }))}
            />
          </Section>
        ) : (
          <Section title={run.approval?.rule ? "Permissions" : "Why it needs approval"}>
            <Permissions grants={options.grants} risk={run.risk} isSnippet={run.isSnippet} />
          </Section>
        )}
      </RequestDetails>
      {!isFinal(run.status) && <LiveRefresh seconds={refreshSecondsOf(run)} />}
    </div>
  );
}
