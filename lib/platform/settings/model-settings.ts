import os from "node:os";
import path from "node:path";

import { attempt } from "es-toolkit/util";
import { z } from "zod";

import { isObject, type JsonObject } from "@/lib/platform/json/json";

/** Skillyard sets these fields itself. If they were overridden, it could not read the response. */
const OWN_FIELDS = ["model", "messages", "tools", "stream", "input", "encoding_format"];

export const httpUrl = z.url({ protocol: /^https?$/, error: "must start with http:// or https://" });
const optionalText = z.string().trim().optional();
const extraBody = z
  .string()
  .transform((written) => attempt((): unknown => JSON.parse(written))[1])
  .pipe(z.custom<JsonObject>(isObject, 'must be a JSON object, such as {"top_p": 0.9}'))
  .refine((fields) => !OWN_FIELDS.some((name) => name in fields), `must not set ${OWN_FIELDS.join(", ")}`)
  .default({});

export const modelEnvironment = z.object({
  OPENAI_BASE_URL: httpUrl.default("https://api.openai.com/v1"),
  OPENAI_API_KEY: optionalText,
  SKILLYARD_CHAT_MODEL: optionalText,
  SKILLYARD_CHAT_BASE_URL: httpUrl.optional(),
  SKILLYARD_CHAT_API_KEY: optionalText,
  SKILLYARD_CHAT_EXTRA_BODY: extraBody,
  SKILLYARD_CHAT_TEMPERATURE: z.coerce.number("must be a number").min(0).max(2).optional(),
  SKILLYARD_CHAT_MAX_TOKENS: z.coerce.number("must be a number").int().positive().default(4096),
  SKILLYARD_EMBEDDING_MODEL: optionalText,
  SKILLYARD_EMBEDDING_BASE_URL: httpUrl.optional(),
  SKILLYARD_EMBEDDING_API_KEY: optionalText,
  SKILLYARD_EMBEDDING_EXTRA_BODY: extraBody,
  HF_ENDPOINT: httpUrl.default("https://huggingface.co"),
});

type Environment = z.output<typeof modelEnvironment>;

export type ModelEndpoint = NonNullable<ReturnType<typeof endpointOf>>;

export function modelSettingsOf(env: Environment) {
  const chat = endpointOf(env, "SKILLYARD_CHAT");
  const localModel = localModelOf(env.SKILLYARD_EMBEDDING_MODEL);
  return {
    /** Null unless a chat model is named, even if the environment has an API key. */
    model: chat && {
      ...chat,
      temperature: env.SKILLYARD_CHAT_TEMPERATURE,
      maxTokens: env.SKILLYARD_CHAT_MAX_TOKENS,
    },
    /** A model behind an API. */
    embeddingModel: localModel === null ? endpointOf(env, "SKILLYARD_EMBEDDING") : null,
    /** A model that runs in process: its name on the hub, an absolute path, or "" for the default one. */
    localModel,
    modelHub: env.HF_ENDPOINT,
  };
}

function localModelOf(setting = ""): string | null {
  if (!/^local(:|$)/.test(setting)) return null;
  const source = setting.slice("local:".length).trim();
  if (!/^[./~]/.test(source)) return source;
  return path.resolve(/* turbopackIgnore: true */ source.replace(/^~(?=\/)/, os.homedir()));
}

function endpointOf(env: Environment, prefix: "SKILLYARD_CHAT" | "SKILLYARD_EMBEDDING") {
  const name = env[`${prefix}_MODEL`];
  if (!name) return null;
  const url = env[`${prefix}_BASE_URL`] ?? env.OPENAI_BASE_URL;
  // One provider's key is never sent to another.
  const sharesKey = !env[`${prefix}_API_KEY`] && new URL(url).origin === new URL(env.OPENAI_BASE_URL).origin;
  const keyVariable = sharesKey ? "OPENAI_API_KEY" : (`${prefix}_API_KEY` as const);
  return {
    name,
    baseUrl: url,
    apiKey: env[keyVariable],
    /** The variable that holds its key, for messages. */
    keyVariable,
    /** Merged into every request. A null value removes that field. */
    extraBody: env[`${prefix}_EXTRA_BODY`],
  };
}
