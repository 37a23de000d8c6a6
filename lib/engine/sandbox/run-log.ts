import type { Json } from "@/lib/platform/json/json";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { mapValues, type Message, msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";
import { toStorableText } from "@/lib/platform/text/text";

import { Mask } from "./mask";

const MAX_NOTICES = 10;
const MORE_IN_LOG = msg("more_notices_in_log", "See the log for more.");
const MASKED_RESULT = msg(
  "result_masked",
  "Part of the result matched a secret, and was replaced with [secret].",
);
const MASKED_STATE = msg(
  "state_masked",
  "Part of the stored state matched a secret, and was replaced with [secret].",
);

/** What a run prints, masked and up to the limit. It can be read while the run goes on. */
export class RunLog {
  /** By their English, so that each is listed once. */
  readonly #notices = new Map<string, Message>();
  #text = "";
  /** Held back until it is clear that no secret begins in it. */
  #undecided = "";
  #bytesLeft: number = LIMITS.runLogBytes;

  constructor(
    readonly mask = new Mask(),
    private readonly onText?: (text: string) => void,
  ) {}

  append(text: string): void {
    if (this.#bytesLeft < 0) return;
    // Postgres can't store a NUL.
    const masked = this.mask.text(this.#undecided + text).replaceAll("\0", "\u2400");
    const printable = masked.slice(0, masked.length - this.mask.partialSecretLength(masked));
    this.#undecided = masked.slice(printable.length);
    const { read } = new TextEncoder().encodeInto(
      printable,
      new Uint8Array(Math.min(this.#bytesLeft, printable.length * 3)),
    );
    this.#text += printable.slice(0, read);
    this.onText?.(printable.slice(0, read));
    this.#bytesLeft -= Buffer.byteLength(printable);
    if (this.#bytesLeft >= 0) return;
    this.#text += `\n[The log was cut here, at its limit of ${formatBytes(LIMITS.runLogBytes)}.]\n`;
    this.#undecided = "";
  }

  /** Warnings for the caller about the last attempt, which the run's status doesn't show. */
  get notices(): Message[] {
    return [...this.#notices.values(), ...(this.mask.hasChangedState ? [MASKED_STATE] : [])];
  }

  clearNotices(): void {
    this.#notices.clear();
  }

  notice(notice: Message): void {
    this.#addNotice(this.#notices.size < MAX_NOTICES ? mapValues(notice, toStorableText) : MORE_IN_LOG);
    this.append(`\n[${inEnglish(notice)}]\n`);
  }

  #addNotice(notice: Message): void {
    this.#notices.set(inEnglish(notice), notice);
  }

  /** A result with its secrets masked, and a notice if there were any. */
  maskResult<Value extends Json>(value: Value): Value {
    const masked = this.mask.json(value) as Value;
    if (masked !== value) this.#addNotice(MASKED_RESULT);
    return masked;
  }

  /** The log that is safe to show while the run continues: without the end that may be the start of a secret. */
  partialText(): string {
    return this.#text;
  }

  toString(): string {
    return this.#text + this.#undecided;
  }
}
