import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { readPeriod } from "./internal/period";

export const getRetention = defineQuery({
  name: "retention.get",
  summary: "Get the retention period, and when data was last deleted.",
  route: "GET /retention",
  permission: "health.read",
  input: z.object({}),
  output: z.object({
    /** Null keeps everything. */
    days: z.number().nullable(),
    lastPrunedAt: z.date().nullable(),
  }),
  async handle(_, { db, authorize }) {
    await authorize({ namespace: null });
    const last = await db.auditEvent.findFirst({
      where: { action: "retention.prune" },
      select: { at: true },
      orderBy: { id: "desc" },
    });
    return { days: await readPeriod(db), lastPrunedAt: last?.at ?? null };
  },
});
