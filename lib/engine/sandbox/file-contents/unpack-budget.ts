import { LIMITS } from "@/lib/platform/limits";

/** What opening a part counts for, since even an empty one takes time. */
export const PART_BYTES = 2000;

export class UnpackLimitError extends Error {}

/** Bounds the time and memory that looking into a run's files may take. */
export class UnpackBudget {
  #leftForRun: number = LIMITS.unpackedRunBytes;
  #leftForFile = 0;

  startFile(): void {
    this.#leftForFile = Math.min(LIMITS.unpackedFileBytes, this.#leftForRun);
  }

  spend(cost: number): void {
    this.#leftForRun -= Math.min(cost, this.#leftForFile);
    if (cost > this.#leftForFile) throw new UnpackLimitError();
    this.#leftForFile -= cost;
  }

  /** Stops the stream as soon as it passes the limit. */
  async *count(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    this.spend(PART_BYTES);
    for await (const chunk of stream) {
      this.spend(chunk.length);
      yield chunk;
    }
  }
}
