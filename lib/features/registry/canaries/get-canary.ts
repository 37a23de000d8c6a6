import { z } from "zod";

import { feedbackCounts } from "@/lib/features/feedback/shared/feedback-counts";
import { callMetrics } from "@/lib/features/insights/usage/shared/metrics";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { unsafeFindVersion } from "../shared/find-version";
import { skillId } from "../shared/skill-id";
import { compareCanary, explainWorseCanary } from "./internal/canary-metrics";
import { findCanary } from "./shared/canary-lifecycle";

const versionMetrics = callMetrics.extend({
  version: z.string(),
  /** Since the canary began. */
  loads: z.number(),
  feedback: feedbackCounts,
});
const canaryView = z.object({
  percent: z.number(),
  startedAt: z.date(),
  live: versionMetrics,
  canary: versionMetrics,
  /** Why the canary is clearly worse on the current metrics, if it is. */
  worse: messageView.nullable(),
});

export type CanaryView = z.output<typeof canaryView>;

export const getCanary = defineQuery({
  name: "stats.getCanary",
  summary: "Compare a skill's canary with its live version. It answers null if there is none.",
  route: "GET /skills/{skill}/canary",
  permission: "skills.read",
  input: z.object({ skill: skillId }),
  output: canaryView.nullable(),
  async handle({ skill }, { db, authorize }) {
    const version = await authorize(unsafeFindVersion(db, skill));
    const canary = await findCanary(db, skill);
    if (!canary) return null;
    const metrics = await compareCanary(db, canary, version.id);
    const loadsOf = (versionId: string) =>
      db.load.count({ where: { skillId: skill, versionId, at: { gte: canary.startedAt } } });
    return {
      ...canary,
      live: { ...metrics.live, version: version.number, loads: await loadsOf(version.id) },
      canary: { ...metrics.canary, version: canary.version.number, loads: await loadsOf(canary.versionId) },
      worse: explainWorseCanary(metrics.canary, metrics.live),
    };
  },
});
