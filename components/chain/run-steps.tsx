import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { InputFields, Payload } from "@/components/run/payload";
import { StatusBadge } from "@/components/run/status-badge";
import { Badge } from "@/components/ui/badge";
import { durationOf, revealHidden } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { ScrollIntoView } from "@/components/ui/scroll-into-view";
import { Time } from "@/components/ui/time";
import type { StepView } from "@/lib/features/runs/chains/step-views";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { formatDuration } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { ChainGraph } from "./chain-graph";
import { describeSkip } from "./step-status";

interface Props {
  chain: RunView;
  shown: StepView | undefined;
  /** The shown step's run, if it has one that the reader may see. */
  shownRun: RunView | null;
  /** The user selected the shown step, so the page scrolls to it. */
  isChosen: boolean;
}

export function RunSteps({ chain, shown, shownRun, isChosen }: Props) {
  const t = useT();
  const steps = chain.steps.map((step) => ({
    ...step,
    href: withQuery(`/runs/${chain.id}`, { step: step.id }),
    isCurrent: step.id === shown?.id,
    note: (
      <>
        <StepBadge step={step} chain={chain} /> {noteOf(t, step, chain)}
      </>
    ),
  }));
  return (
    <Section title={t("Steps")} aside={!shown && t("Select a step to see its input and output")}>
      <ChainGraph steps={steps} />
      {shown && (
        <div>
          {isChosen && <ScrollIntoView key={shown.id} />}
          <StepDetails step={shown} chain={chain} run={shownRun} />
        </div>
      )}
    </Section>
  );
}

function noteOf(t: T, step: StepView, chain: RunView): string {
  const skipping = describeSkip(step, chain.steps);
  return [
    skipping && t(skipping.brief),
    step.reused && t("reused"),
    step.late && t("late"),
    durationOf(step) !== null && formatDuration(t, durationOf(step)),
  ]
    .filter(Boolean)
    .join(" · ");
}

function StepDetails({ step, chain, run }: { step: StepView; chain: RunView; run: RunView | null }) {
  const t = useT();
  const skipping = describeSkip(step, chain.steps);
  const remarks = [
    step.error?.message,
    step.late && t("This step didn't finish within its time window, so the chain continued without it."),
    step.reused && t("This step finished before the chain was resumed, and was not run again."),
    skipping && t(skipping.sentence),
    step.status === "pending" &&
      (chain.finishedAt
        ? t("The chain ended before reaching this step.")
        : t("This step hasn't started yet.")),
    step.run && !run && t("You don't have permission to view this step's run."),
  ];
  const result = run?.result;
  return (
    <section
      aria-label={t("Step {step}", { step: step.id })}
      className="space-y-3 rounded-lg border p-4 wrap-anywhere"
    >
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h3 className="font-semibold">{step.id}</h3>
        <StepBadge step={step} chain={chain} />
        <span className="flex-1 text-xs text-muted">
          {run && `${run.skill}@${run.version}`}
          {step.startedAt && <> · {t.rich("started {time}", { time: <Time at={step.startedAt} /> })}</>}
          {durationOf(step) !== null &&
            ` · ${t("took {duration}", { duration: formatDuration(t, durationOf(step)) })}`}
        </span>
        {run && (
          <TextLink href={`/runs/${run.id}`}>
            {run.status === "waiting_approval" ? t("View request") : t("View run")}
          </TextLink>
        )}
      </div>
      {remarks.map(
        (remark) =>
          remark && (
            <p key={remark} className="text-muted">
              {revealHidden(remark)}
            </p>
          ),
      )}
      {skipping?.conditions.map((condition) => (
        <Payload key={condition} value={condition} />
      ))}
      {run && !run.prunedAt && (
        <>
          <h4 className="font-medium">{t("Input")}</h4>
          <InputFields input={run.input} runId={run.id} />
        </>
      )}
      {run && result && (
        <>
          <h4 className="font-medium">{t("Output")}</h4>
          {result.content && <Payload value={result.content} runId={run.id} />}
          {result.data !== null && <Payload value={result.data} runId={run.id} />}
        </>
      )}
    </section>
  );
}

export function StepBadge({ step: { status, run, optional }, chain }: { step: StepView; chain: RunView }) {
  const t = useT();
  if (status === "pending" && chain.finishedAt) return <Badge>{t("Not run")}</Badge>;
  return status === "failed" && !run && optional ? (
    <Badge>{t(msg("step_left_out_label", "Left out"))}</Badge>
  ) : (
    <StatusBadge status={status} />
  );
}
