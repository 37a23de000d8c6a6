import { clsx } from "clsx";

import { findStoppedStep } from "@/components/chain/step-status";
import type { Tone } from "@/components/ui/badge";
import { durationOf } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { inEnglish } from "@/lib/platform/messages/translator";
import { formatDuration } from "@/lib/platform/text/format";

import { describeRequester } from "./requester";
import { STATUS_TONES, statusLabel } from "./status-badge";

interface TimelineEvent {
  label: string;
  /** Null for the event that is in progress. */
  at: Date | null;
  tone?: Tone;
}

const DOTS: Record<Tone, string> = {
  neutral: "bg-edge",
  accent: "bg-accent",
  good: "bg-good",
  warn: "bg-warn",
  bad: "bg-bad",
};

function decisionEventsOf(approval: NonNullable<RunView["approval"]>, requester: string): TimelineEvent[] {
  // A decision that 0.1.0 stored may be only on the approval itself.
  const { decider } = approval;
  const decisions =
    approval.decisions.length === 0 && decider
      ? [{ ...approval, decider, cleared: null }]
      : approval.decisions;
  const events = decisions.map(({ decider: { name, email }, decision, standingId, decidedAt, cleared }) => {
    const verdict = decision === "reject" ? "Rejected" : email === requester ? "Self-confirmed" : "Approved";
    const label = `${verdict} by ${name}${standingId ? "'s standing approval" : ""}`;
    return { label: cleared === "lapsed" ? `${label} (no longer counts)` : label, at: decidedAt };
  });
  if (!approval.decision || decider) return events;
  const label =
    approval.decision === "approve" ? "Allowed by the approval policy" : "Denied by the approval policy";
  return [...events, { label, at: approval.decidedAt }];
}

function eventsOf(run: RunView): TimelineEvent[] {
  const { approval, startedAt, finishedAt, status } = run;
  const events: TimelineEvent[] = [{ label: `Asked by ${describeRequester(run)}`, at: run.createdAt }];
  if (approval) events.push(...decisionEventsOf(approval, run.requester.email));
  if (startedAt)
    events.push({
      label: run.attempts > 1 ? `Started (${run.attempts} attempts)` : "Started",
      at: startedAt,
    });
  // A run that asked again has decisions after its start.
  events.sort((a, b) => Number(a.at) - Number(b.at));
  const took = startedAt && finishedAt ? ` after ${formatDuration(durationOf(run))}` : "";
  const stop = finishedAt && run.error && findStoppedStep(run);
  const where = stop ? ` at step ${stop.id}` : "";
  if (run.previewing && !finishedAt) events.push({ label: inEnglish(statusLabel(status, true)), at: null });
  else if (approval?.decision !== "reject")
    events.push({
      label: inEnglish(statusLabel(status)) + where + took,
      at: finishedAt,
      tone: STATUS_TONES[status],
    });
  if (run.prunedAt) events.push({ label: "Pruned", at: run.prunedAt });
  return events;
}

export function Timeline({ run }: { run: RunView }) {
  return (
    <ol className="ml-1">
      {eventsOf(run).map(({ label, at, tone = at ? "neutral" : "accent" }, index) => (
        <li
          key={index}
          className="relative pl-4 wrap-anywhere not-last:pb-3 not-last:before:absolute not-last:before:top-2.5 not-last:before:left-0 not-last:before:h-full not-last:before:border-l"
        >
          <span
            className={clsx(
              "absolute top-1.5 -left-[3.5px] size-2 rounded-full",
              DOTS[tone],
              !at && "animate-pulse",
            )}
          />
          <p>{label}</p>
          <p className="text-xs text-muted">{at ? <Time at={at} /> : "now"}</p>
        </li>
      ))}
    </ol>
  );
}
