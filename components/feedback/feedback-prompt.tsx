import { getOwnFeedback } from "@/lib/features/feedback/get-own-feedback";
import { load } from "@/lib/surfaces/web/load";

import { FeedbackForm } from "./feedback-form";

/** Without a version, it asks about the one that the reader was last given. */
export async function FeedbackPrompt({ skill, version }: { skill: string; version?: string }) {
  const own = await load(getOwnFeedback, { skill, version });
  return own && <FeedbackForm key={own.version} {...own} />;
}
