import { z } from "zod";

import { Prisma } from "@/lib/platform/database/database";
import { defineQuery } from "@/lib/platform/kernel/operation";

import {
  blobsUsedOnlyBy,
  dueEvaluationAnswers,
  dueFeedback,
  dueNotifications,
  dueOrigins,
  dueRoutes,
  dueTasks,
  dueTryouts,
} from "./internal/due";
import { cutoffOf, periodDays } from "./internal/period";

const retentionPreview = z.object({
  days: z.number(),
  olderThan: z.date(),
  runs: z.number(),
  /** The size of those runs' inputs, results and logs. */
  runBytes: z.number(),
  /** Files that no version and no newer run also uses. */
  files: z.number(),
  fileBytes: z.number(),
  routes: z.number(),
  tasks: z.number(),
  evaluationAnswers: z.number(),
  tryouts: z.number(),
  notifications: z.number(),
  feedbackComments: z.number(),
});

export type RetentionPreview = z.output<typeof retentionPreview>;

export const previewRetention = defineQuery({
  name: "retention.preview",
  summary: "Count what a retention period would delete now. It deletes nothing.",
  route: "GET /retention/preview",
  permission: "settings.manage",
  input: z.object({ days: periodDays }),
  output: retentionPreview,
  async handle({ days }, { db, authorize }) {
    await authorize({ namespace: null });
    const olderThan = await cutoffOf(db, days);
    const [counts] = await db.$queryRaw<[Omit<RetentionPreview, "days" | "olderThan">]>`
      WITH due AS (
        SELECT id, octet_length(input) + coalesce(octet_length(result), 0) + octet_length(log) AS bytes
        FROM runs WHERE origin_id IN (SELECT id FROM ${dueOrigins(olderThan)})
      ) SELECT * FROM
        (SELECT count(*)::int AS runs, coalesce(sum(bytes), 0)::float AS "runBytes" FROM due) AS runs,
        (SELECT count(*)::int AS files, coalesce(sum(coalesce(size, octet_length(bytes))), 0)::float AS "fileBytes"
          FROM ${blobsUsedOnlyBy(Prisma.sql`SELECT id FROM due`)}) AS files,
        (SELECT count(*)::int AS routes FROM ${dueRoutes(olderThan)}) AS routes,
        (SELECT count(*)::int AS "feedbackComments" FROM ${dueFeedback(olderThan)}) AS feedback,
        (SELECT count(*)::int AS tasks FROM ${dueTasks(olderThan)}) AS tasks,
        (SELECT count(*)::int AS "evaluationAnswers" FROM ${dueEvaluationAnswers(olderThan)}) AS answers,
        (SELECT count(*)::int AS tryouts FROM ${dueTryouts(olderThan)}) AS tryouts,
        (SELECT count(*)::int AS notifications FROM ${dueNotifications(olderThan)}) AS notifications`;
    return { days, olderThan, ...counts };
  },
});
