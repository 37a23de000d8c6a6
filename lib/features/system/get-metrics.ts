import { z } from "zod";

import { RUN_STATUSES } from "@/lib/features/runs/lifecycle/status";
import { runStatus } from "@/lib/features/runs/shared/run-view";
import type { Db } from "@/lib/platform/database/database";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { liveMachines } from "./shared/workers";

export const getMetrics = defineQuery({
  name: "health.getMetrics",
  summary: "Count runs, workers and pending work. `GET /api/metrics` serves this to Prometheus.",
  permission: "health.read",
  input: z.object({}),
  output: z.object({
    runs: z.array(z.object({ status: runStatus, count: z.number() })),
    queueDepth: z.number(),
    queueAgeSeconds: z.number(),
    workers: z.number(),
    unsealedEvents: z.number(),
    waitingDeliveries: z.number(),
  }),
  async handle(_, { db, authorize }) {
    await authorize({ namespace: null });
    const groups = await db.run.groupBy({ by: ["status"], _count: true });
    const countOf = (status: string) => groups.find((group) => group.status === status)?._count ?? 0;
    return {
      runs: RUN_STATUSES.map((status) => ({ status, count: countOf(status) })),
      queueDepth: countOf("queued"),
      queueAgeSeconds: await secondsOfLongestWait(db),
      workers: (await liveMachines(db)).length,
      unsealedEvents: await db.unsealedEvent.count(),
      waitingDeliveries: await db.delivery.count({ where: { dueAt: { not: null } } }),
    };
  },
});

/** The time that a run waited for approval is not counted. */
async function secondsOfLongestWait(db: Db): Promise<number> {
  const [{ seconds }] = await db.$queryRaw<[{ seconds: number | null }]>`
    SELECT extract(epoch FROM clock_timestamp() - min(coalesce(a.decided_at, r.created_at)))::float8 AS seconds
    FROM runs r LEFT JOIN approvals a ON a.run_id = r.id WHERE r.status = 'queued'`;
  return seconds ?? 0;
}
