import { Semaphore } from "es-toolkit";

import { LIMITS } from "@/lib/platform/limits";

const LARGE_BYTES = 256_000;

/** Resolves when a body of this size so far may be read on. */
export type Reserve = (bytes: number) => Promise<void>;

/** A run may make any number of small calls at once. Its large ones take turns, which bounds the worker's memory. */
export class LargeBodies {
  readonly #slots = new Semaphore(LIMITS.runLargeCalls);

  async use<Result>(work: (reserve: Reserve) => Promise<Result>): Promise<Result> {
    let slot: Promise<void> | undefined;
    try {
      return await work(async (bytes) =>
        bytes > LARGE_BYTES ? (slot ??= this.#slots.acquire()) : undefined,
      );
    } finally {
      void slot?.then(() => this.#slots.release());
    }
  }
}

/** Null for a body that is past the limit of one call. */
export async function readBody(
  stream: AsyncIterable<Buffer>,
  reserve: Reserve,
  chunks: Buffer[] = [],
  onChunk?: () => void,
): Promise<Buffer | null> {
  let bytes = 0;
  for await (const chunk of stream) {
    if ((bytes += chunk.length) > LIMITS.callBytes) return null;
    chunks.push(chunk);
    onChunk?.();
    await reserve(bytes);
  }
  return Buffer.concat(chunks);
}
