import type { OpenAI } from "openai";

import type { Json, JsonObject } from "@/lib/base/json";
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
  const completion = await withClient("chat", model, async ({ chat: { completions } }) =>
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

/** The JSON in an answer, which models like to put in a code fence. Undefined if there is none. */
export function parseAnswer(answer: string): Json | undefined {
  try {
    return JSON.parse(/^```\w*\n([^]*?)^```/m.exec(answer)?.[1] ?? answer) as Json;
  } catch {
    return undefined;
  }
}

// Someone is waiting, and routing has a fallback.
const NO_RETRY = { maxRetries: 0 };

/** The functions that the chat model calls, as it wrote them. None if it answers in words. */
export function callTools(
  messages: Message[],
  functions: { name: string; description: string; parameters: JsonObject }[],
  signal: AbortSignal,
): Promise<{ name: string; arguments: unknown }[]> {
  const model = readSettings().model!;
  return withClient("chat", model, async ({ chat: { completions } }) => {
    const tools = functions.map((each) => ({ type: "function" as const, function: each }));
    const { choices } = await completions.create(
      { model: model.name, messages, tools, temperature: model.temperature },
      { ...NO_RETRY, signal },
    );
    const { message, finish_reason: ending } = choices[0]!;
    const calls = (message.tool_calls ?? []).map(
      (call) => (call as OpenAI.ChatCompletionMessageFunctionToolCall).function,
    );
    // A call that was written out as text, or an answer that broke off, doesn't mean that nothing fits.
    const meantToCall =
      ending !== "stop" || functions.some(({ name }) => message.content?.includes(`"${name}"`));
    if (calls.length === 0 && meantToCall) throw new Error("No call");
    return calls.map(({ name, arguments: given }) => ({ name, arguments: given }));
  });
}

/** A unit vector for each text. */
export function embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
  const model = readSettings().embeddingModel!;
  return withClient("embedding", model, async ({ embeddings }) => {
    // The client's own default is base64, which not every server has.
    const { data } = await embeddings.create(
      { model: model.name, input: texts, encoding_format: "float" },
      { ...NO_RETRY, signal },
    );
    return texts.map((_, at) => {
      const { embedding } = data.find(({ index }) => index === at) ?? data[at]!;
      const length = Math.hypot(...embedding);
      if (!(length > 0)) throw new Error("No vector");
      return Float32Array.from(embedding, (value) => value / length);
    });
  });
}

async function withClient<Answer>(
  kind: "chat" | "embedding",
  { baseUrl, apiKey }: { baseUrl: string; apiKey?: string },
  ask: (client: OpenAI) => Promise<Answer>,
): Promise<Answer> {
  const { OpenAI, APIError, APIConnectionError } = await import("openai");
  try {
    // Local servers take no key, and the client insists on one.
    return await ask(new OpenAI({ baseURL: baseUrl, apiKey: apiKey ?? "none", logLevel: "off" }));
  } catch (error) {
    if (error instanceof APIConnectionError) throw new ModelError(`The ${kind} model could not be reached.`);
    // Such an answer quotes part of the key.
    if (error instanceof APIError && (error.status === 401 || error.status === 403))
      throw new ModelError(`The ${kind} model refused OPENAI_API_KEY.`);
    if (!(error instanceof APIError))
      throw new ModelError(`The ${kind} model gave something other than what was asked for.`);
    throw new ModelError(`The ${kind} model answered: ${error.message.slice(0, 300).replace(/\.?$/, ".")}`);
  }
}
