import { revealHidden } from "@/components/ui/format";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { RunOptions } from "@/lib/features/runs/get-run-options";
import type { RunView } from "@/lib/features/runs/shared/run-view";

import { AlreadyActed, AskingAgainNotice } from "./pause-notices";
import { STATUS_TONES } from "./status-badge";
import { WaitingNotice } from "./waiting-notice";

const FALLBACKS = {
  message: "In place of a result there is the skill's own message.",
  cache: "The result is stale: it is that of an earlier run with the same input.",
  skill: "The result is from the skill that it falls back on.",
};

interface Props {
  run: RunView;
  options: RunOptions;
}

/** The notices at the top of a run. Only warnings are amber, so that they stand out from a routine wait. */
export function RunNotices({ run, options }: Props) {
  return (
    <div className="space-y-2 empty:hidden">
      <AskingAgainNotice run={run} />
      <StatusNotice run={run} options={options} />
      {/* The status notice already gives the reason for a denial. */}
      {run.notice && !options.hasOnlyPolicyNotice && (
        <Notice tone={run.prunedAt ? "neutral" : "warn"} title={run.notice} />
      )}
    </div>
  );
}

/** Says what the run is waiting for and who can act, or why it ended. */
function StatusNotice({ run, options: { gate, cannotApprove } }: Props) {
  const { status, approval, error } = run;
  // A run that asked again had been running, and so had a chain whose step was stopped.
  const hasRun =
    Boolean(run.startedAt || approval?.preview.round) ||
    run.effects.some(({ performed }) => performed) ||
    run.steps.some((step) => step.startedAt);
  if (error) {
    const tone = STATUS_TONES[status];
    return (
      <Notice tone={tone} title={error.message}>
        {run.fallback && !run.prunedAt && (
          <p>
            {FALLBACKS[run.fallback.kind]}{" "}
            {run.fallback.run && <TextLink href={`/runs/${run.fallback.run}`}>Open that run</TextLink>}
          </p>
        )}
        <AlreadyActed run={run} />
        <p>
          {run.resumedAs ? "It has been resumed since." : error.advice}{" "}
          {tone !== "neutral" && <span className="font-mono text-xs text-muted">{error.code}</span>}
        </p>
      </Notice>
    );
  }
  if (cannotApprove) {
    return (
      <Notice tone="warn" title={cannotApprove}>
        This run can't be approved while that is so. It can still be rejected or cancelled.
      </Notice>
    );
  }
  if (run.previewing && status === "queued")
    return (
      <Notice tone="accent" title="Queued for its preview. The request goes to an approver after that." />
    );
  if (run.previewing && status === "running")
    return (
      <Notice tone="accent" title="Preparing the preview. The request goes to an approver after that." />
    );
  const waiting = run.steps.filter((step) => step.status === "waiting_approval");
  if (waiting.length > 0)
    return (
      <Notice
        tone="accent"
        title={
          status === "running"
            ? "A step waits for approval, and the others go on."
            : "It waits for approval of a step."
        }
      >
        <p className="flex flex-wrap gap-x-3">
          {waiting.map((step) => (
            <TextLink key={step.id} href={`/runs/${step.run}`}>
              The request for {step.id}
            </TextLink>
          ))}
        </p>
      </Notice>
    );
  switch (status) {
    case "waiting_approval":
      return <WaitingNotice run={run} gate={gate} />;
    case "queued":
      return (
        <Notice
          tone="accent"
          title="It waits for a free worker, or for its turn under the skill's concurrency limit."
        />
      );
    case "running":
      return (
        <Notice
          tone="accent"
          title={run.steps.length > 0 ? "Its steps are running." : "It is running in the sandbox."}
        />
      );
    case "rejected":
      if (!approval?.decider)
        return (
          <Notice
            title={
              hasRun
                ? "The approval policy denied the request, and the run was stopped."
                : "The approval policy denied this run. Nothing was run."
            }
          >
            <p>{revealHidden(approval?.reason ?? "")}</p>
            <AlreadyActed run={run} />
          </Notice>
        );
      return (
        <Notice
          title={
            hasRun
              ? `${approval.decider.name} rejected the request, and the run was stopped.`
              : `${approval.decider.name} rejected the request. Nothing was run.`
          }
        >
          <p>“{revealHidden(approval.reason ?? "")}”</p>
          <AlreadyActed run={run} />
        </Notice>
      );
    case "expired":
      return hasRun ? (
        <Notice title="The approval request expired, and the run was stopped.">
          <AlreadyActed run={run} />
        </Notice>
      ) : (
        <Notice title="The approval request expired. Nothing was run." />
      );
    case "cancelled": {
      const { by, reason } = run.cancellation!;
      const when = hasRun ? "while it ran" : "before it started";
      return (
        <Notice title={by ? `${by} cancelled this run ${when}.` : `This run was cancelled ${when}.`}>
          {reason && <p>{revealHidden(reason)}</p>}
          <AlreadyActed run={run} />
        </Notice>
      );
    }
    default:
      return run.dryRun ? <Notice title="This was a dry run: nothing was sent." /> : null;
  }
}
