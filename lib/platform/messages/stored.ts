// Messages in the database, in a digest and in Zod's errors.

import { z } from "zod";

import type { Json } from "@/lib/platform/json/json";

import { type Message, type Param, verbatim, verbatimText } from "./message";

const param: z.ZodType<Param> = z.lazy(() =>
  z.union([
    z.string(),
    z.number(),
    z.boolean(),
    message,
    z.object({ list: z.enum(["and", "or", "comma"]), items: z.array(param) }),
  ]),
);

const message: z.ZodType<Message> = z.object({
  key: z.string(),
  english: z.string(),
  params: z.record(z.string(), param).optional(),
});

/** A message within stored JSON. 0.1.0 stored finished English, which is shown as it is. */
export const storedMessage = z.union([message, z.string().transform(verbatim)]);

/** For a text column that holds one message. */
export function writeMessage(message: Message): string;
export function writeMessage(message: Message | null | undefined): string | null;
export function writeMessage(message: Message | null | undefined): string | null {
  return message ? JSON.stringify(message) : null;
}

export function readMessage(text: string): Message;
export function readMessage(text: string | null): Message | null;
export function readMessage(text: string | null): Message | null {
  return text === null ? null : storedMessage.parse(JSON.parse(text));
}

/**
 * A message without its wording, so that rewording it never changes a digest. What 0.1.0 stored as text stays that
 * text, so that its digests still match.
 */
export function withoutWording(message: Message): Json {
  const strip = (value: Param): Json => {
    if (typeof value !== "object") return value;
    return "list" in value ? value.items.map(strip) : withoutWording(value);
  };
  const params = Object.entries(message.params ?? {}).map(([name, value]) => [name, strip(value)]);
  return verbatimText(message) ?? { key: message.key, params: Object.fromEntries(params) as Json };
}
