// A run's `notice`: what its caller or approver should know beyond its status.

import { compact } from "es-toolkit";

import { describeLimitReached } from "@/lib/features/approvals/policies/shared/describe-rule";

import { isUnsuccessful } from "../lifecycle/status";
import { describeRepetition, summarizeEffects } from "../shared/earlier-effects";
import type { DetailedRun } from "../shared/stored-run";

const HELD_BY_TASK =
  "Its task keeps each skill on the version that it began with. To use a mended one, yank the faulty version.";

const WAITS_FOR_WORKSPACE = "Waiting for another run in this task to finish with the workspace.";

export function noticeOf(run: DetailedRun): string | null {
  if (run.prunedAt) return [prunedSentence(run.prunedAt), ...missingOf(run)].join(" ");
  return [policyNoticeOf(run), ...otherNoticesOf(run)].filter(Boolean).join(" ") || null;
}

export function hasOnlyPolicyNotice(run: DetailedRun): boolean {
  return !run.prunedAt && policyNoticeOf(run) !== null && otherNoticesOf(run).length === 0;
}

function otherNoticesOf(run: DetailedRun): string[] {
  return compact([
    run.waitsForWorkspace && WAITS_FOR_WORKSPACE,
    deprecationOf(run),
    describeRepetition(run, run.earlierEffects),
    resumeWarningOf(run),
    ...missingOf(run),
    ...run.notices,
    run.resumedFrom && run.taskId && run.status === "failed" && HELD_BY_TASK,
  ]);
}

export function prunedSentence(prunedAt: Date): string {
  const day = prunedAt.toLocaleDateString("en-GB", { dateStyle: "long" });
  return `This run's input, result, log and files were pruned on ${day}, under the retention period.`;
}

/** Why a policy denied the run, or why it waits for people though an earlier rule matches. */
function policyNoticeOf({ status, approval }: DetailedRun): string | null {
  if (status === "rejected" && approval && !approval.decider) return approval.reason;
  const limit = status === "waiting_approval" && approval?.rule?.limitReached;
  return limit ? describeLimitReached(limit) : null;
}

function resumeWarningOf({ unfinishedEffects, status, resumedAs }: DetailedRun): string | null {
  if (unfinishedEffects.length === 0 || !isUnsuccessful(status) || resumedAs) return null;
  return `A step had already acted when it stopped (${summarizeEffects(unfinishedEffects)}). Resuming starts that step from the beginning, and it may do so again.`;
}

function missingOf({ steps, missing }: DetailedRun): string[] {
  return missing.map((id) => {
    const step = steps.find((each) => each.id === id);
    const why = step?.late
      ? "missed its window"
      : step?.status === "rejected"
        ? "was rejected"
        : "gave no result";
    return `It went on without ${id}, which ${why}.`;
  });
}

function deprecationOf({ redirectedFrom, skillId, version }: DetailedRun): string | null {
  if (redirectedFrom) return `${redirectedFrom} is deprecated, so this call was redirected to ${skillId}.`;
  return version.skill.replacementId && `${skillId} is deprecated. Its page names the replacement.`;
}
