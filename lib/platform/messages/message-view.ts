import { z } from "zod";

import type { Message } from "./message";
import { inEnglish, type Translator } from "./translator";

let translator = inEnglish;

/** For a transform in an operation's output. */
export function wordForCaller(message: Message): string {
  return translator(message);
}

/** For an operation's output: the handler returns a message, and the caller gets it worded in their language. */
export const messageView = z
  .custom<Message>((value) => typeof value === "object" && value !== null)
  .transform(wordForCaller)
  .pipe(z.string());

/** Like `messageView`, for text that takes more than a message to word. */
export function wordedView(word: (text: string, t: Translator) => string) {
  return z
    .string()
    .transform((text) => word(text, translator))
    .pipe(z.string());
}

/** Parses an output. Zod passes nothing to a transform, so the language is set for the length of this synchronous call. */
export function parseWorded<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  t: Translator,
): z.output<Schema> {
  translator = t;
  try {
    return schema.parse(value);
  } finally {
    translator = inEnglish;
  }
}
