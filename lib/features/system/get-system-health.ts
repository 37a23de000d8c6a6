import { z } from "zod";

import { currentEmbedder } from "@/lib/features/routing/shared/embedder";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { readSettings } from "@/lib/platform/settings/settings";

import { checkMachine, checkSettings, healthCheck } from "./shared/health-checks";
import { jobStatusView, listJobStatuses } from "./shared/job-status";
import { liveMachines } from "./shared/workers";

export const getSystemHealth = defineQuery({
  name: "health.get",
  summary:
    "Get system health: what each worker can run, what the settings allow, how many runs are waiting, and the status of each background job.",
  route: "GET /health",
  permission: "health.read",
  input: z.object({}),
  output: z.object({
    workers: z.array(z.object({ name: z.string(), platform: z.string(), abilities: z.array(healthCheck) })),
    settings: z.array(healthCheck),
    queued: z.number(),
    running: z.number(),
    jobs: z.array(jobStatusView),
  }),
  async handle(_, { db, authorize }) {
    await authorize({ namespace: null });
    return {
      workers: (await liveMachines(db)).map((machine) => ({
        ...machine,
        abilities: checkMachine(machine),
      })),
      settings: checkSettings(readSettings(), (await currentEmbedder())?.name),
      queued: await db.run.count({ where: { status: "queued" } }),
      running: await db.run.count({ where: { status: "running" } }),
      jobs: await listJobStatuses(db),
    };
  },
});
