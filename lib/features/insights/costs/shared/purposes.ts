import { phrase } from "@/lib/platform/messages/message";

/** Why a model was called. The keys are stored, and are part of the API. */
export const PURPOSES = {
  run: phrase("Runs"),
  test: phrase("Test cases"),
  routing: phrase("Routing"),
  golden_case: phrase("Golden cases"),
  wording: phrase("Wording suggestions"),
  embedding: phrase("Embeddings"),
  try: phrase("Tries"),
  evaluation: phrase("Evaluations"),
  judge: phrase("Judging of evaluations"),
};

export type Purpose = keyof typeof PURPOSES;
