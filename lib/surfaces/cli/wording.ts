// The command line speaks only English, so its own texts need no keys.

import { type ErrorCode, Refusal } from "@/lib/platform/errors/errors";
import { verbatim } from "@/lib/platform/messages/message";

export function refuse(code: ErrorCode, text: string): Refusal {
  return new Refusal(code, verbatim(text));
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
}
