import type { T } from "@/components/language/console-translator";
import type { FeedbackCounts } from "@/lib/features/feedback/shared/feedback-counts";

/** Counts and not a rate, because few people answer. */
export function formatHelped(t: T, counts: FeedbackCounts): string {
  return counts.answers === 0 ? t("No feedback") : t("{helpful, number} of {answers, number}", counts);
}
