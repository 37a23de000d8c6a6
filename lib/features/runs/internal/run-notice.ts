// A run's `notice`: what its caller or approver should know beyond its status.

import { compact } from "es-toolkit";

import { describeLimitReached } from "@/lib/features/approvals/policies/shared/describe-rule";
import { type Message, msg, sentences } from "@/lib/platform/messages/message";

import { isUnsuccessful } from "../lifecycle/status";
import { describeRepetition, summarizeEffects } from "../shared/earlier-effects";
import type { DetailedRun } from "../shared/stored-run";

const HELD_BY_TASK = msg(
  "task_keeps_version",
  "This task keeps using the version of each skill that it started with. To use a fixed version, yank the faulty one.",
);

export function noticeOf(run: DetailedRun): Message | null {
  if (run.prunedAt) return sentences(prunedSentence(run.prunedAt), ...missingOf(run));
  const [first, ...rest] = compact([policyNoticeOf(run), ...otherNoticesOf(run)]);
  return first ? sentences(first, ...rest) : null;
}

export function hasOnlyPolicyNotice(run: DetailedRun): boolean {
  return !run.prunedAt && policyNoticeOf(run) !== null && otherNoticesOf(run).length === 0;
}

function otherNoticesOf(run: DetailedRun): Message[] {
  return compact([
    deprecationOf(run),
    describeRepetition(run, run.earlierEffects),
    resumeWarningOf(run),
    ...missingOf(run),
    ...run.notices,
    run.resumedFrom && run.taskId && run.status === "failed" && HELD_BY_TASK,
  ]);
}

export function prunedSentence(prunedAt: Date): Message {
  return msg(
    "run_pruned",
    "This run's input, result, log and files were deleted on {at, date, ::d} {at, date, ::MMMMy} under the retention policy.",
    { at: prunedAt.getTime() },
  );
}

/** Why a policy denied the run, or why it waits for people though an earlier rule matches. */
function policyNoticeOf({ status, approval }: DetailedRun): Message | null {
  if (status === "rejected" && approval && !approval.decider) return approval.reason;
  const limit = status === "waiting_approval" && approval?.rule?.limitReached;
  return limit ? describeLimitReached(limit) : null;
}

function resumeWarningOf({ unfinishedEffects, status, resumedAs }: DetailedRun): Message | null {
  if (unfinishedEffects.length === 0 || !isUnsuccessful(status) || resumedAs) return null;
  return msg(
    "chain_resume_warning",
    "A step had already performed effects when it stopped ({effects}). Resuming restarts that step from the beginning, which may repeat them.",
    { effects: summarizeEffects(unfinishedEffects) },
  );
}

function missingOf({ steps, missing }: DetailedRun): Message[] {
  return missing.map((id) => {
    const step = steps.find((each) => each.id === id);
    if (step?.late)
      return msg(
        "chain_step_late",
        "The chain continued without step {step}, which missed its time window.",
        { step: id },
      );
    return step?.status === "rejected"
      ? msg("chain_step_rejected", "The chain continued without step {step}, which was rejected.", {
          step: id,
        })
      : msg("chain_step_no_result", "The chain continued without step {step}, which returned no result.", {
          step: id,
        });
  });
}

function deprecationOf({ redirectedFrom, skillId, version }: DetailedRun): Message | null {
  if (redirectedFrom)
    return msg("run_redirected", "{from} is deprecated, so this call was redirected to {to}.", {
      from: redirectedFrom,
      to: skillId,
    });
  if (!version.skill.replacementId) return null;
  return msg("run_skill_deprecated", "{skill} is deprecated. See its page for the replacement.", {
    skill: skillId,
  });
}
