import { setImmediate } from "node:timers/promises";

import pLimit from "p-limit";

import { sha256 } from "@/lib/platform/digest";

import { listContents, UnsupportedArchiveError } from "./list-contents";
import { UnpackBudget, UnpackLimitError } from "./unpack-budget";

/** `too_large`: the search stopped at a limit. `unreadable`: nothing was found, but a part could not be opened. */
export type SearchResult = "found" | "none" | "too_large" | "unsupported" | "unreadable";

/** Searches one run's files, with all that is packed inside them. */
export class FileSearch {
  readonly #budget = new UnpackBudget();
  /** A file is asked about as an artifact, and again for the workspace. */
  readonly #results = new Map<string, SearchResult>();
  readonly #oneAtATime = pLimit(1);

  constructor(private readonly patterns: RegExp[]) {}

  search(file: Uint8Array): Promise<SearchResult> {
    return this.#oneAtATime(async () => {
      const hash = sha256(file);
      const result = this.#results.get(hash) ?? (await this.#searchContents(file));
      this.#results.set(hash, result);
      return result;
    });
  }

  async #searchContents(file: Uint8Array): Promise<SearchResult> {
    let result: SearchResult = "none";
    this.#budget.startFile();
    try {
      for await (const part of listContents(
        Buffer.from(file.buffer, file.byteOffset, file.length),
        this.#budget,
      )) {
        if (!part) result = "unreadable";
        else if (this.#matches(part)) return "found";
        // Lets the worker renew its leases.
        await setImmediate();
      }
    } catch (error) {
      if (error instanceof UnsupportedArchiveError) return "unsupported";
      if (error instanceof UnpackLimitError) return "too_large";
      throw error;
    }
    return result;
  }

  #matches(bytes: Buffer): boolean {
    const texts = [bytes.toString()];
    // Without its zero bytes, ASCII text in UTF-16 reads as usual.
    if (bytes.includes(0)) texts.push(withoutZeros(bytes).toString());
    return this.patterns.some((pattern) => texts.some((text) => text.search(pattern) >= 0));
  }
}

/** `replaceAll` and `filter` take many times the memory on a file that is mostly zeros. */
function withoutZeros(bytes: Buffer): Buffer {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] !== 0) kept[length++] = bytes[at]!;
  return kept.subarray(0, length);
}
