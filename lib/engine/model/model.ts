import { addAbortListener, setMaxListeners } from "node:events";

import { isNull, omitBy } from "es-toolkit";
import type { OpenAI } from "openai";

import type { ModelChoice } from "@/lib/engine/bundle/manifest/manifest";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";
import { fetchThroughProxy, proxyFor } from "@/lib/platform/network/proxy";
import type { ModelEndpoint } from "@/lib/platform/settings/model-settings";
import { readSettings } from "@/lib/platform/settings/settings";

import { sendMetered, type TokenUsage } from "./meter";
import { sendWithWorkarounds, wasPromptTruncated, withoutReasoning } from "./model-quirks";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

/** The model gave no complete answer. The reason is safe to show to the caller. */
export class ModelError extends Error {
  readonly isModelError = true;

  constructor(readonly reason: Message) {
    super(inEnglish(reason));
  }

  /** Next.js loads this class once for each of its bundles, and they share the objects that throw it. */
  static is(error: unknown): error is ModelError {
    return error instanceof Error && "isModelError" in error;
  }
}

export class PromptTruncatedError extends ModelError {}

export const NO_MODEL = msg(
  "chat_model_not_set",
  "Skillyard needs a chat model for this, but SKILLYARD_CHAT_MODEL is not set.",
);

export const NO_TEXT = msg("model_response_empty", "The chat model's response contained no text.");
export const CONTENT_FILTERED = msg(
  "model_content_filtered",
  "The model's response was cut off by its content filter.",
);

/** Asks the chat model. A skill's own choices override the settings. */
export async function chat(
  messages: ChatMessage[],
  choice: ModelChoice,
  signal: AbortSignal,
): Promise<string> {
  const { model } = readSettings();
  if (!model) throw new ModelError(NO_MODEL);
  const maxTokens = choice.maxTokens ?? model.maxTokens;
  const completion = await complete(
    {
      model: choice.name ?? model.name,
      messages,
      temperature: choice.temperature ?? model.temperature,
      max_tokens: maxTokens,
    },
    { signal },
  );

  const [answer] = completion.choices;
  if (answer?.finish_reason === "length")
    throw new ModelError(
      msg(
        "model_token_limit",
        "The model's response was cut off at the limit of {max} tokens. To raise the limit, set model.max_tokens.",
        { max: String(maxTokens) },
      ),
    );
  if (answer?.finish_reason === "content_filter") throw new ModelError(CONTENT_FILTERED);
  if (typeof answer?.message?.content !== "string")
    throw new ModelError(answer?.message?.refusal ? verbatim(answer.message.refusal) : NO_TEXT);
  return withoutReasoning(answer.message.content);
}

/** Parses the JSON in an answer, which models often put in a code fence. Undefined if there is none. */
export function parseJsonAnswer(answer: string): Json | undefined {
  try {
    return parseJson(/^```\w*\n([^]*?)^```/m.exec(answer)?.[1] ?? answer);
  } catch {
    return undefined;
  }
}

/** The model's function calls, with unparsed arguments. Empty if it answers with text instead. */
export async function callTools(
  messages: ChatMessage[],
  functions: { name: string; description: string; parameters: JsonObject }[],
  signal: AbortSignal,
): Promise<{ name: string; arguments: unknown }[]> {
  const { name: model, temperature } = readSettings().model!;
  const tools = functions.map((each) => ({ type: "function" as const, function: each }));
  // No retries: someone is waiting, and routing has a fallback.
  const { choices } = await complete({ model, messages, tools, temperature }, { signal, maxRetries: 0 });
  const [answer] = choices;
  const calls = (answer?.message?.tool_calls ?? []).map(
    (call) => (call as OpenAI.ChatCompletionMessageFunctionToolCall).function,
  );
  // A call written as plain text, or a truncated answer, is an error. It doesn't mean that no function fits.
  const words = withoutReasoning(answer?.message?.content ?? "");
  const meantToCall =
    answer?.finish_reason !== "stop" || functions.some(({ name }) => words.includes(`"${name}"`));
  if (calls.length === 0 ? meantToCall : !calls.every(Boolean)) throw unexpectedAnswer("chat");
  return calls.map(({ name, arguments: given }) => ({ name, arguments: given }));
}

export async function complete(
  request: OpenAI.ChatCompletionCreateParamsNonStreaming,
  { signal, ...options }: { signal: AbortSignal; maxRetries?: number },
): Promise<OpenAI.ChatCompletion & { tokens: TokenUsage }> {
  const endpoint = readSettings().model!;
  const key = `${endpoint.baseUrl} ${request.model} ${request.tools ? "tools" : "text"}`;
  const prompt = [...request.messages.map(textOf), request.tools ? JSON.stringify(request.tools) : ""].join(
    "\n",
  );
  const { answer: completion, usage: tokens } = await sendMetered({
    model: request.model,
    input: prompt,
    maxOutputTokens: request.max_tokens ?? endpoint.maxTokens,
    signal,
    send: () =>
      withClient("chat", endpoint, signal, (client, ownSignal) =>
        sendWithWorkarounds(key, withExtraBody(request, endpoint), (body) =>
          client.post<OpenAI.ChatCompletion>("/chat/completions", { ...options, body, signal: ownSignal }),
        ),
      ),
    outputOf: (answer) => textOf(answer?.choices?.[0]?.message),
  });
  if (!Array.isArray(completion?.choices)) throw unexpectedAnswer("chat");
  const tokensRead = completion.usage?.prompt_tokens;
  if (wasPromptTruncated(prompt, tokensRead))
    throw new PromptTruncatedError(
      msg(
        "model_prompt_truncated",
        "The chat model read only {count} tokens of a longer prompt. Increase its context length (in Ollama, OLLAMA_CONTEXT_LENGTH).",
        { count: tokensRead! },
      ),
    );
  return { ...completion, tokens };
}

/** What a message takes tokens for: its text, a reasoning model's thoughts, and its calls of functions. */
function textOf(message: unknown): string {
  if (!isObject(message)) return "";
  const { content, reasoning_content: reasoning, tool_calls: calls } = message;
  return [reasoning, content, calls]
    .map((part) => (typeof part === "string" ? part : part ? JSON.stringify(part) : ""))
    .join("");
}

/** If a text this short is still refused, its length is not the cause. */
const MIN_TRUNCATED_LENGTH = 32;

/** A unit vector for each text. A refused batch is retried in halves, and a refused text is retried shorter. */
export function embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
  const endpoint = readSettings().embeddingModel!;
  return withClient("embedding", endpoint, signal, (client, ownSignal) => {
    async function embedAll(input: string[]): Promise<Float32Array[]> {
      // The client's default encoding is base64, which not every server supports.
      const body = withExtraBody({ model: endpoint.name, input, encoding_format: "float" }, endpoint);
      try {
        const options = { body, signal: ownSignal, maxRetries: 0 };
        const send = () => client.post<OpenAI.CreateEmbeddingResponse>("/embeddings", options);
        const { data } = (await sendMetered({ model: endpoint.name, input: input.join("\n"), signal, send }))
          .answer;
        return input.map((_, at) =>
          toUnitVector((data.find(({ index }) => index === at) ?? data[at]!).embedding),
        );
      } catch (error) {
        const [text = "", other] = input;
        if (!mayBeTooLarge(error) || (other === undefined && text.length <= MIN_TRUNCATED_LENGTH))
          throw error;
        if (other === undefined) return embedAll([text.slice(0, text.length >> 1).toWellFormed()]);
        const half = input.length >> 1;
        return [...(await embedAll(input.slice(0, half))), ...(await embedAll(input.slice(half)))];
      }
    }
    return embedAll(texts);
  });
}

function mayBeTooLarge(error: unknown): boolean {
  return isObject(error) && [400, 413, 422].includes(Number(error.status));
}

function toUnitVector(embedding: number[]): Float32Array {
  const length = Math.hypot(...embedding);
  if (!(length > 0)) throw unexpectedAnswer("embedding");
  return Float32Array.from(embedding, (value) => value / length);
}

function withExtraBody(request: object, { extraBody }: ModelEndpoint): Record<string, unknown> {
  return omitBy({ ...request, ...extraBody }, isNull);
}

export type ModelKind = "chat" | "embedding";

export function unexpectedAnswer(kind: ModelKind): ModelError {
  return new ModelError(
    msg(
      "model_response_unexpected",
      "The {kind, select, chat {chat} other {embedding}} model returned an unexpected response.",
      { kind },
    ),
  );
}

async function withClient<Answer>(
  kind: ModelKind,
  { baseUrl, apiKey, keyVariable }: ModelEndpoint,
  signal: AbortSignal,
  ask: (client: OpenAI, signal: AbortSignal) => Promise<Answer>,
): Promise<Answer> {
  const { OpenAI, APIError, APIConnectionError } = await import("openai");
  // The client never removes its abort listener, so it gets a signal that lasts only for this call.
  const call = new AbortController();
  setMaxListeners(0, call.signal);
  const listener = addAbortListener(signal, () => call.abort());
  try {
    // Local servers take no key, and the client insists on one.
    return await ask(
      new OpenAI({ baseURL: baseUrl, apiKey: apiKey ?? "none", logLevel: "off", fetch: fetchThroughProxy }),
      call.signal,
    );
  } catch (error) {
    if (error instanceof APIConnectionError) {
      throw new ModelError(
        proxyFor(new URL(baseUrl))
          ? msg(
              "model_unreachable_by_proxy",
              "The {kind, select, chat {chat} other {embedding}} model could not be reached through the proxy.",
              { kind },
            )
          : msg(
              "model_unreachable",
              "The {kind, select, chat {chat} other {embedding}} model could not be reached.",
              { kind },
            ),
      );
    }
    if (!(error instanceof APIError)) throw unexpectedAnswer(kind);
    // The server's own message is not shown, because it quotes part of the key.
    if (error.status === 401)
      throw new ModelError(
        apiKey
          ? msg(
              "model_key_rejected",
              "The {kind, select, chat {chat} other {embedding}} model rejected the API key in {variable}.",
              { kind, variable: keyVariable },
            )
          : msg(
              "model_key_missing",
              "The {kind, select, chat {chat} other {embedding}} model needs an API key. Set {variable}.",
              { kind, variable: keyVariable },
            ),
      );
    const message = apiKey ? error.message.replaceAll(apiKey, "[key]") : error.message;
    const detail = message.slice(0, 300).replace(/\.?$/, ".");
    throw new ModelError(
      msg(
        "model_error",
        "The {kind, select, chat {chat} other {embedding}} model returned an error: {detail}",
        { kind, detail },
      ),
    );
  } finally {
    listener[Symbol.dispose]();
  }
}
