import type { OpenAI } from "openai";

import { readSettings } from "@/lib/base/settings";
import type { ModelChoice } from "@/lib/bundle/manifest";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** The model gave no whole answer. The message may be shown to whoever asked. */
export class ModelError extends Error {}

export const NO_MODEL = "It needs a chat model, and SKILLYARD_CHAT_MODEL is not set.";

/** Asks the chat model, with a skill's own choices laid over the settings. */
export async function chat(messages: Message[], choice: ModelChoice, signal: AbortSignal): Promise<string> {
  const { model } = readSettings();
  if (!model) throw new ModelError(NO_MODEL);
  const maxTokens = choice.maxTokens ?? model.maxTokens;
  const request = {
    model: choice.name ?? model.name,
    messages,
    temperature: choice.temperature ?? model.temperature,
  };
  const completion = await withClient(model, async ({ chat: { completions } }) =>
    // Ollama knows only the older name for the limit. Models that refuse it say so.
    completions.create({ ...request, max_tokens: maxTokens }, { signal }).catch((error: unknown) => {
      if (!String(error).includes("max_completion_tokens")) throw error;
      return completions.create({ ...request, max_completion_tokens: maxTokens }, { signal });
    }),
  );

  const [answer] = completion?.choices ?? [];
  if (answer?.finish_reason === "length")
    throw new ModelError(
      `The answer was cut off at its limit of ${maxTokens} tokens. model.max_tokens raises it.`,
    );
  if (answer?.finish_reason === "content_filter")
    throw new ModelError("The answer was cut off by the model's content filter.");
  if (typeof answer?.message?.content !== "string")
    throw new ModelError(answer?.message?.refusal ?? "The chat model's answer had no text.");
  // Some local models think aloud first.
  return answer.message.content.replace(/^\s*<think>[^]*?<\/think>/, "").trim();
}

async function withClient<Answer>(
  { baseUrl, apiKey }: { baseUrl: string; apiKey?: string },
  ask: (client: OpenAI) => Promise<Answer>,
): Promise<Answer> {
  const { OpenAI, APIError, APIConnectionError } = await import("openai");
  try {
    // Local servers take no key, and the client insists on one.
    return await ask(new OpenAI({ baseURL: baseUrl, apiKey: apiKey ?? "none", logLevel: "off" }));
  } catch (error) {
    if (error instanceof APIConnectionError) throw new ModelError("The chat model could not be reached.");
    // Such an answer quotes part of the key.
    if (error instanceof APIError && (error.status === 401 || error.status === 403))
      throw new ModelError("The chat model refused OPENAI_API_KEY.");
    const cause =
      error instanceof APIError ? error.message.slice(0, 300) : "something that is not a completion";
    throw new ModelError(`The chat model answered: ${cause}`);
  }
}
