import { z } from "zod";

import type { CallCounts } from "@/lib/features/insights/shared/significance";
import type { Db, Prisma } from "@/lib/platform/database/database";

/** A person has one answer for a version, so `answers` is also a count of people. */
export const feedbackCounts = z.object({ answers: z.number(), helpful: z.number() });

export type FeedbackCounts = z.output<typeof feedbackCounts>;

export const NO_FEEDBACK: FeedbackCounts = { answers: 0, helpful: 0 };

/** By version id. A version that has no feedback is left out. */
export async function countFeedback(
  db: Db,
  where: Prisma.FeedbackWhereInput,
): Promise<Map<string, FeedbackCounts>> {
  const counts = new Map<string, FeedbackCounts>();
  for (const group of await db.feedback.groupBy({ by: ["versionId", "helpful"], where, _count: true })) {
    const { answers, helpful } = counts.get(group.versionId) ?? NO_FEEDBACK;
    counts.set(group.versionId, {
      answers: answers + group._count,
      helpful: helpful + (group.helpful ? group._count : 0),
    });
  }
  return counts;
}

/** For the significance rules, a helpful answer is a success. */
export function asSample({ answers, helpful }: FeedbackCounts): CallCounts {
  return { calls: answers, succeeded: helpful };
}
