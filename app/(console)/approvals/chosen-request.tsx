import { ChainGraph } from "@/components/chain/chain-graph";
import { StepBadge } from "@/components/chain/run-steps";
import type { T } from "@/components/language/console-translator";
import { getT } from "@/components/language/get-t";
import { RequestDetails } from "@/components/run/request-details";
import { RunNotices } from "@/components/run/run-notices";
import { RunOutput } from "@/components/run/run-output";
import { StatusBadge } from "@/components/run/status-badge";
import { Permissions } from "@/components/skill/permissions";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { Link, TextLink } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { getRun } from "@/lib/features/runs/get-run";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { isAskingAgain } from "@/lib/features/runs/shared/paused-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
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
  const t = await getT();
  const run = await load(getRun, { id });
  const options = await load(getRunOptions, { id });
  return (
    <div className="space-y-5">
      <Link href={backHref} className="-mt-5 mb-2 block w-fit py-2 text-xs text-muted lg:hidden">
        ← {t("All requests")}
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
          <output aria-label={t("Status")}>
            <StatusBadge {...run} />
          </output>
        </div>
        <p className="text-muted">
          {describeRequest(t, run)}{" "}
          {options.tokenMaker &&
            t("{name} created that token, and counts as the requester.", {
              name: options.tokenMaker.name,
            })}{" "}
          {run.stepId &&
            t.rich("This run is the step {step} of <link>a chain</link>.", {
              step: run.stepId,
              link: (text) => <TextLink href={`/runs/${run.parentId}`}>{text}</TextLink>,
            })}{" "}
          <TextLink href={`/runs/${id}`}>{t("View run")}</TextLink>
        </p>
      </div>
      <RunNotices run={run} options={options} />
      {nextHref && (run.status !== "waiting_approval" || options.gate?.obstacle) && (
        <ButtonLink variant="primary" href={nextHref}>
          {t("Next request")}
        </ButtonLink>
      )}
      {!isAskingAgain(run) && <RunOutput run={run} />}
      <RequestDetails run={run} options={options}>
        {run.steps.length > 0 ? (
          <Section title={t("Steps")}>
            <ChainGraph
              steps={run.steps.map((step) => ({
                ...step,
                href: withQuery(`/runs/${id}`, { step: step.id }),
                note: <StepBadge step={step} chain={run} />,
              }))}
            />
          </Section>
        ) : (
          <Section title={run.approval?.rule ? t("Permissions") : t("Why approval is needed")}>
            <Permissions grants={options.grants} risk={run.risk} isSnippet={run.isSnippet} />
          </Section>
        )}
      </RequestDetails>
    </div>
  );
}

function describeRequest(t: T, { requester: { name, email }, token, scheduleId, createdAt }: RunView) {
  const time = <Time at={createdAt} />;
  if (scheduleId)
    return t.rich("Requested {time} by a schedule that belongs to {name} ({email}).", { time, name, email });
  return token
    ? t.rich("Requested {time} by {name} ({email}) using the token “{token}”.", { time, name, email, token })
    : t.rich("Requested {time} by {name} ({email}).", { time, name, email });
}
