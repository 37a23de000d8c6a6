import { clsx } from "clsx";

import { useT } from "#use-t";
import { findStoppedStep } from "@/components/chain/step-status";
import type { Tone } from "@/components/ui/badge";
import { durationOf } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { duration } from "@/lib/platform/messages/format";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

import { STATUS_TONES, statusLabel } from "./status-badge";

interface TimelineEvent {
  label: Message;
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
    const label =
      decision === "reject"
        ? phrase("Rejected by {name}", { name })
        : describeApproval(name, email === requester, Boolean(standingId));
    return {
      label: cleared === "lapsed" ? phrase("{decision} (no longer counts)", { decision: label }) : label,
      at: decidedAt,
    };
  });
  if (!approval.decision || decider) return events;
  const label =
    approval.decision === "approve"
      ? phrase("Allowed by the approval policy")
      : phrase("Denied by the approval policy");
  return [...events, { label, at: approval.decidedAt }];
}

function describeApproval(name: string, isOwn: boolean, isStanding: boolean): Message {
  if (isStanding)
    return isOwn
      ? phrase("Self-confirmed by {name}'s standing approval", { name })
      : phrase("Approved by {name}'s standing approval", { name });
  return isOwn ? phrase("Self-confirmed by {name}", { name }) : phrase("Approved by {name}", { name });
}

function describeRequest({ requester: { name }, token, scheduleId }: RunView): Message {
  if (scheduleId) return phrase("Requested by {name}'s schedule", { name });
  return token
    ? phrase("Requested by {name} using the token “{token}”", { name, token })
    : phrase("Requested by {name}", { name });
}

/** The run's status, with the step at which it stopped and how long it took. */
function describeStatus(run: RunView): Message {
  const [status, ms] = [statusLabel(run.status), durationOf(run)];
  const step = run.finishedAt && run.error && findStoppedStep(run)?.id;
  if (ms === null) return step ? phrase("{status} at step {step}", { status, step }) : status;
  const took = duration(ms);
  return step
    ? phrase("{status} at step {step} after {took}", { status, step, took })
    : phrase("{status} after {took}", { status, took });
}

function eventsOf(run: RunView): TimelineEvent[] {
  const { approval, startedAt, finishedAt, status } = run;
  const events: TimelineEvent[] = [{ label: describeRequest(run), at: run.createdAt }];
  if (approval) events.push(...decisionEventsOf(approval, run.requester.email));
  if (startedAt)
    events.push({
      label:
        run.attempts > 1
          ? phrase("Started ({attempts} attempts)", { attempts: run.attempts })
          : msg("timeline_started", "Started"),
      at: startedAt,
    });
  // A run that asked again has decisions after its start.
  events.sort((a, b) => Number(a.at) - Number(b.at));

  if (run.previewing && !finishedAt) events.push({ label: statusLabel(status, true), at: null });
  else if (approval?.decision !== "reject")
    events.push({
      label: describeStatus(run),
      at: finishedAt,
      tone: STATUS_TONES[status],
    });
  if (run.prunedAt) events.push({ label: phrase("Data deleted by retention"), at: run.prunedAt });
  return events;
}

export function Timeline({ run }: { run: RunView }) {
  const t = useT();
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
          <p>{t(label)}</p>
          <p className="text-xs text-muted">{at ? <Time at={at} /> : t(msg("timeline_now", "now"))}</p>
        </li>
      ))}
    </ol>
  );
}
