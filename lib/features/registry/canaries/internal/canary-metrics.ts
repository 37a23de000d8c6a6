import {
  asSample,
  countFeedback,
  type FeedbackCounts,
  NO_FEEDBACK,
} from "@/lib/features/feedback/shared/feedback-counts";
import {
  type CallCounts,
  hasLowerSuccessRate,
  isMuchSlower,
  MIN_SAMPLE,
} from "@/lib/features/insights/shared/significance";
import { RUN_DURATION_MS } from "@/lib/features/insights/usage/shared/events";
import type { CallMetrics } from "@/lib/features/insights/usage/shared/metrics";
import { COMPLETED } from "@/lib/features/runs/lifecycle/status";
import type { Db } from "@/lib/platform/database/database";
import { type Message, msg } from "@/lib/platform/messages/message";

/** Only the latest calls of each version count. */
const MAX_CALLS = 1000;
const BASELINE_MS = 30 * 86_400_000;
const MIN_SUCCESS_GAP = 0.05;

interface VersionMetrics extends CallCounts {
  /** The quartiles of the time taken; null with no calls. */
  p25Ms: number | null;
  p50Ms: number | null;
  p75Ms: number | null;
  feedback: FeedbackCounts;
}

/** Metrics since the canary started. The live version's start 30 days earlier, so it has calls even at a 100% canary. */
export async function compareCanary(db: Db, canary: { versionId: string; startedAt: Date }, liveId: string) {
  // All of a version's feedback counts, because a person answers only once for it.
  const feedback = await countFeedback(db, { versionId: { in: [canary.versionId, liveId] } });
  const metricsOf = async (versionId: string, since: Date) => {
    const [metrics] = await db.$queryRaw<[CallMetrics & Omit<VersionMetrics, "feedback">]>`
      SELECT count(*)::int AS calls,
        count(*) FILTER (WHERE status = 'succeeded')::int AS succeeded,
        avg((status = 'succeeded')::int)::float AS "successRate",
        round(percentile_cont(0.5) WITHIN GROUP (ORDER BY ms)) AS "p50Ms",
        round(percentile_cont(0.95) WITHIN GROUP (ORDER BY ms)) AS "p95Ms",
        round(percentile_cont(0.25) WITHIN GROUP (ORDER BY ms)) AS "p25Ms",
        round(percentile_cont(0.75) WITHIN GROUP (ORDER BY ms)) AS "p75Ms"
      FROM (
        SELECT status, ${RUN_DURATION_MS} AS ms FROM runs run
        WHERE version_id = ${versionId} AND finished_at >= ${since} AND NOT dry_run AND NOT is_snippet
          AND status::text = ANY(${COMPLETED})
        ORDER BY finished_at DESC LIMIT ${MAX_CALLS}
      ) calls`;
    return { ...metrics, feedback: feedback.get(versionId) ?? NO_FEEDBACK };
  };
  return {
    canary: await metricsOf(canary.versionId, canary.startedAt),
    live: await metricsOf(liveId, new Date(canary.startedAt.getTime() - BASELINE_MS)),
  };
}

/** Why a canary is clearly worse than the live version; null unless it is. */
export function explainWorseCanary(canary: VersionMetrics, live: VersionMetrics): Message | null {
  return explainWorseRuns(canary, live) ?? explainWorseFeedback(canary.feedback, live.feedback);
}

/** A skill that only gives instructions has no runs, so this is all that judges its canary. */
function explainWorseFeedback(canary: FeedbackCounts, live: FeedbackCounts): Message | null {
  if (Math.min(canary.answers, live.answers) < MIN_SAMPLE) return null;
  if (!hasLowerSuccessRate(asSample(canary), asSample(live), MIN_SUCCESS_GAP)) return null;
  return msg(
    "canary_helps_less",
    "The canary helped {helpful, number} of {answers, number} people who gave feedback, and the live version helped {liveHelpful, number} of {liveAnswers, number}.",
    { ...canary, liveHelpful: live.helpful, liveAnswers: live.answers },
  );
}

function explainWorseRuns(canary: VersionMetrics, live: VersionMetrics): Message | null {
  if (Math.min(canary.calls, live.calls) < MIN_SAMPLE) return null;
  if (hasLowerSuccessRate(canary, live, MIN_SUCCESS_GAP)) {
    return msg(
      "canary_fails_more",
      "The canary succeeded in {succeeded, number} of {calls, number} runs, and the live version in {liveSucceeded, number} of {liveCalls, number}.",
      {
        succeeded: canary.succeeded,
        calls: canary.calls,
        liveSucceeded: live.succeeded,
        liveCalls: live.calls,
      },
    );
  }
  const [slow, usual] = [canary.p50Ms ?? 0, live.p50Ms ?? Infinity];
  const isSlower = isMuchSlower(slow, usual) && canary.p25Ms! > live.p75Ms!;
  return isSlower
    ? msg(
        "canary_slower",
        "The canary's median run time is {ms, number} ms, and the live version's is {liveMs, number} ms.",
        { ms: slow, liveMs: usual },
      )
    : null;
}
