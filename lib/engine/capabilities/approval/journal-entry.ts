import { z } from "zod";

import { CallError } from "@/lib/engine/sandbox/channel";
import { sha256 } from "@/lib/platform/digest";
import { type Json, stringifyJson } from "@/lib/platform/json/json";
import { anyJson } from "@/lib/platform/json/stored-json";
import { storedMessage } from "@/lib/platform/messages/stored";

import { MINUTE_MS, readTime } from "../content/times";
import { findTokens, replaceTokens, UUID } from "../content/tokens";
import { effectSchema } from "../effect";
import { RolledBackError } from "../sql/rolled-back-error";
import { toCallText } from "./call-text";

/** A call, and how it ended. */
export const journalEntry = z.object({
  /** `undone` is a statement whose transaction was rolled back at a pause. `write` changes the task's state. */
  kind: z.enum(["start", "effect", "undone", "read", "session", "model", "state", "write"]),
  /** What a call is recognized by, if it isn't an effect: the first key that matches counts. */
  keys: z.array(z.string()),
  effect: effectSchema.optional(),
  /** The ids in a write's value. */
  ids: z.array(z.string()).optional(),
  /** Whether another call was under way at the same time. */
  isConcurrent: z.boolean().optional(),
  /** When the call was answered, and the seed of the ids that the run made after it. */
  at: z.number(),
  seed: z.string(),
  reply: anyJson,
  error: z
    .object({
      code: z.custom<CallError["code"]>(),
      /** It keeps its own English, so a replay after an upgrade gives the skill the same text. */
      message: storedMessage,
      sqlstate: z.string().optional(),
      rolledBack: z.boolean().optional(),
    })
    .optional(),
});
export type JournalEntry = z.output<typeof journalEntry>;

/** A statement whose transaction was rolled back at a pause. */
export interface UndoneStatement {
  reply: Json;
  /** Whether it is made again with the ids in `reply`, because a later effect may have sent them. */
  keepsIds: boolean;
}

export interface Call {
  name: string;
  args: unknown;
}

const ONE_TIME_ID = new RegExp(
  String.raw`(?<=(?:nonce|(?:request|trace|correlation).?id)\W{1,4})${UUID.source}`,
  "gi",
);
const MAX_LOOSE_KEY_LENGTH = 1_000_000;

/** The second key recognizes a read or a prompt that has a new timestamp, nonce or signature. */
export function keysOf({ name, args }: Call, now: number): string[] {
  const exact = sha256(name + stringifyJson(args));
  const text = toCallText(args);
  if (text.length > MAX_LOOSE_KEY_LENGTH) return [exact];
  const loose = replaceTokens(text.replace(ONE_TIME_ID, ""), (token) => {
    if (token.kind === "time") return `(${Math.ceil((readTime(token.text) - now) / (5 * MINUTE_MS)) || 0})`;
    return token.kind === "id" ? token.text : "";
  });
  return [exact, sha256(name + loose)];
}

export function idsIn({ args }: Call): string[] {
  return findTokens(toCallText(args)).flatMap(({ kind, text }) => (kind === "id" ? [text] : []));
}

export function replyOf({ reply, error }: JournalEntry): Json {
  if (error)
    throw new (error.rolledBack ? RolledBackError : CallError)(error.code, error.message, error.sqlstate);
  return reply;
}
