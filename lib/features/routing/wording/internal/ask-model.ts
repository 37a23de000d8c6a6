import type { z } from "zod";

import { chat, ModelError, parseJsonAnswer } from "@/lib/engine/model/model";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import type { CatalogEntry } from "@/lib/features/registry/shared/catalog";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

const TIMEOUT_MS = 90_000;

/** Asks the chat model for JSON that fits a schema. A failure becomes a refusal, because a user is waiting. */
export async function askModel<Schema extends z.ZodType>(
  { id: personId, client }: Person,
  { id: skillId, namespace, versionId }: CatalogEntry,
  instructions: string,
  material: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  const answer = await withModelUsage(
    { purpose: "wording", namespace, skillId, versionId, personId, client },
    () =>
      chat(
        [
          { role: "system", content: instructions },
          { role: "user", content: material },
        ],
        { name: null, temperature: null, maxTokens: null },
        AbortSignal.timeout(TIMEOUT_MS),
      ),
  ).catch((error: unknown) => {
    throw error instanceof ModelError ? new Refusal("unavailable", error.reason) : error;
  });
  const parsed = schema.safeParse(parseJsonAnswer(answer));
  if (!parsed.success)
    throw new Refusal(
      "unavailable",
      msg("model_response_malformed", "The chat model's response was not in the expected format. Try again."),
    );
  return parsed.data;
}
