import { formatBytes, LIMITS } from "@/lib/base/limits";

/** What a run prints, up to the limit. It can be read while the run goes on. */
export class RunLog {
  #text = "";
  #bytesLeft: number = LIMITS.runLogBytes;

  append(text: string): void {
    if (this.#bytesLeft < 0) return;
    // Postgres can't store a NUL.
    const printable = text.replaceAll("\0", "\u2400");
    const { read } = new TextEncoder().encodeInto(
      printable,
      new Uint8Array(Math.min(this.#bytesLeft, printable.length * 3)),
    );
    this.#text += printable.slice(0, read);
    this.#bytesLeft -= Buffer.byteLength(printable);
    if (this.#bytesLeft < 0)
      this.#text += `\n[The log was cut here, at its limit of ${formatBytes(LIMITS.runLogBytes)}.]\n`;
  }

  toString(): string {
    return this.#text;
  }
}
