import { useT } from "#use-t";
import { revealHidden } from "@/components/ui/format";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { RunOptions } from "@/lib/features/runs/get-run-options";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { type Message, phrase } from "@/lib/platform/messages/message";

import { AlreadyActed, AskingAgainNotice } from "./pause-notices";
import { STATUS_TONES } from "./status-badge";
import { WaitingNotice } from "./waiting-notice";

const FALLBACKS = {
  message: phrase("The skill's fallback message is shown instead of a result."),
  cache: phrase("The result may be out of date: it comes from an earlier run with the same input."),
  skill: phrase("The result comes from the fallback skill."),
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
  const t = useT();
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
            {t(FALLBACKS[run.fallback.kind])}{" "}
            {run.fallback.run && <TextLink href={`/runs/${run.fallback.run}`}>{t("View that run")}</TextLink>}
          </p>
        )}
        <AlreadyActed run={run} />
        <p>
          {run.resumedAs ? t("This run has since been resumed.") : error.advice}{" "}
          {tone !== "neutral" && <span className="font-mono text-xs text-muted">{error.code}</span>}
        </p>
      </Notice>
    );
  }
  if (cannotApprove) {
    return (
      <Notice tone="warn" title={cannotApprove}>
        {t("This run can't be approved until that is resolved. It can still be rejected or cancelled.")}
      </Notice>
    );
  }
  if (run.previewing && status === "queued")
    return (
      <Notice
        tone="accent"
        title={t("Queued for preview. The request goes to an approver when the preview is ready.")}
      >
        {/* The run's notice already says that no worker is running. */}
        {run.waitingFor?.code !== "any_worker" && <p>{run.waitingFor?.message}</p>}
      </Notice>
    );
  if (run.previewing && status === "running")
    return (
      <Notice
        tone="accent"
        title={t("Preparing the preview. The request goes to an approver when the preview is ready.")}
      />
    );
  const waiting = run.steps.filter((step) => step.status === "waiting_approval");
  if (waiting.length > 0)
    return (
      <Notice
        tone="accent"
        title={
          status === "running"
            ? t("A step is waiting for approval. The other steps are still running.")
            : t("A step is waiting for approval.")
        }
      >
        <p className="flex flex-wrap gap-x-3">
          {waiting.map((step) => (
            <TextLink key={step.id} href={`/runs/${step.run}`}>
              {t("View request for {step}", { step: step.id })}
            </TextLink>
          ))}
        </p>
      </Notice>
    );
  switch (status) {
    case "waiting_approval":
      return <WaitingNotice run={run} gate={gate} />;
    case "queued":
      return <Notice tone="accent" title={run.waitingFor!.message} />;
    case "running":
      return (
        <Notice
          tone="accent"
          title={run.steps.length > 0 ? t("The chain's steps are running.") : t("Running in the sandbox.")}
        />
      );
    case "rejected":
      if (!approval?.decider)
        return (
          <Notice
            title={
              hasRun
                ? t("The approval policy denied the request, and the run was stopped.")
                : t("The approval policy denied this run. Nothing was run.")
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
              ? t("{name} rejected the request, and the run was stopped.", { name: approval.decider.name })
              : t("{name} rejected the request. Nothing was run.", { name: approval.decider.name })
          }
        >
          <p>“{revealHidden(approval.reason ?? "")}”</p>
          <AlreadyActed run={run} />
        </Notice>
      );
    case "expired":
      return hasRun ? (
        <Notice title={t("The approval request expired, and the run was stopped.")}>
          <AlreadyActed run={run} />
        </Notice>
      ) : (
        <Notice title={t("The approval request expired. Nothing was run.")} />
      );
    case "cancelled": {
      const { by, reason } = run.cancellation!;

      return (
        <Notice title={t(describeCancellation(by, hasRun))}>
          {reason && <p>{revealHidden(reason)}</p>}
          <AlreadyActed run={run} />
        </Notice>
      );
    }
    default:
      return run.dryRun ? <Notice title={t("This was a dry run. Nothing was sent.")} /> : null;
  }
}

function describeCancellation(name: string | null, hasRun: boolean): Message {
  if (!name)
    return hasRun
      ? phrase("This run was cancelled after it started.")
      : phrase("This run was cancelled before it started.");
  return hasRun
    ? phrase("{name} cancelled this run after it started.", { name })
    : phrase("{name} cancelled this run before it started.", { name });
}
