import { formatBytes, LIMITS } from "@/lib/base/limits";

import { Mask } from "./mask";

/** What a run prints, masked and up to the limit. It can be read while the run goes on. */
export class RunLog {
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
    const printable = masked.slice(0, masked.length - this.mask.undecidedLength(masked));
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

  /** What may be shown of a run that goes on. */
  soFar(): string {
    return this.#text;
  }

  toString(): string {
    return this.#text + this.#undecided;
  }
}
