import { notify } from "@/lib/features/notifications/shared/notify";
import { ownersOf } from "@/lib/features/registry/shared/owners";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { COMPLETED } from "@/lib/features/runs/lifecycle/status";
import { takeLock } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { msg, phrase } from "@/lib/platform/messages/message";

import { MIN_SAMPLE, type CallCounts, hasLowerSuccessRate } from "../../shared/significance";

const ACTION = "skills.flagFall";
const BASELINE_CALLS = 200;
const MIN_SUCCESS_DROP = 0.2;
const COOLDOWN_MS = 86_400_000;

/** Notifies once a day at most for each skill. Canaries have a job of their own. */
export const flagSuccessDrops = defineJob({
  name: "usage.flagSuccessDrops",
  summary: phrase("Notify a skill's owners when its latest calls fail far more often than usual."),
  everySeconds: 30,
  async due(db) {
    const failing = await db.$queryRaw<{ id: string; outcomes: boolean[] }[]>`
    SELECT id, ARRAY(
      SELECT status = 'succeeded' FROM runs WHERE skill_id = failing.id AND NOT dry_run AND status::text = ANY(${COMPLETED})
        AND NOT is_snippet AND version_id IN (SELECT id FROM versions WHERE skill_id = failing.id AND released_at IS NOT NULL)
      ORDER BY number DESC LIMIT ${MIN_SAMPLE + BASELINE_CALLS}
    ) AS outcomes
    FROM (
      SELECT DISTINCT skill_id AS id FROM runs
      WHERE finished_at > now() - interval '10 minutes' AND status <> 'succeeded' AND status::text = ANY(${COMPLETED})
    ) failing`;
    return failing
      .map(({ id, outcomes }) => ({
        id,
        latest: countCalls(outcomes.slice(0, MIN_SAMPLE)),
        usual: countCalls(outcomes.slice(MIN_SAMPLE)),
      }))
      .filter(
        ({ latest, usual }) =>
          usual.calls >= MIN_SAMPLE && hasLowerSuccessRate(latest, usual, MIN_SUCCESS_DROP),
      );
  },
  async handle({ id, latest, usual }, { tx }) {
    await takeLock(tx, `${ACTION} ${id}`);
    const lately = { gt: new Date(Date.now() - COOLDOWN_MS) };
    if (await tx.auditEvent.count({ where: { action: ACTION, target: id, at: lately } })) return;
    const skill = await tx.skill.findUniqueOrThrow({ where: { id } });
    const counts = {
      succeeded: latest.succeeded,
      calls: latest.calls,
      succeededBefore: usual.succeeded,
      callsBefore: usual.calls,
    };
    await notify(tx, await ownersOf(tx, skill), {
      kind: "success_fell",
      namespace: skill.namespace,
      title: msg("success_rate_dropped", "The success rate of {skill} has dropped", { skill: id }),
      body: msg(
        "success_rate_counts",
        "{succeeded} of the last {calls} calls succeeded, compared with {succeededBefore} of the {callsBefore} before them.",
        counts,
      ),
      link: skillPageUrl(id, "usage"),
    });
    return { audit: { action: ACTION, target: id, skill: id, namespace: skill.namespace, after: counts } };
  },
});

function countCalls(outcomes: boolean[]): CallCounts {
  return { calls: outcomes.length, succeeded: outcomes.filter(Boolean).length };
}
