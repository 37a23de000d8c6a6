import pLimit from "p-limit";

import { chunksOf, type Content } from "@/lib/platform/files/content";
import { type ContentStore, withSpool } from "@/lib/platform/files/spool";
import { createYielder } from "@/lib/platform/yielder";

import { listContents, UnsupportedArchiveError } from "./list-contents";
import { UnpackBudget, UnpackLimitError } from "./unpack-budget";
import { WindowSearch } from "./window-search";

/** `too_large`: the search stopped at a limit. `unreadable`: nothing was found, but a part could not be opened. */
export type SearchResult = "found" | "none" | "too_large" | "unsupported" | "unreadable";

/** Searches one run's files, with all that is packed inside them. */
export class FileSearch {
  readonly #budget = new UnpackBudget();
  /** A file is asked about as an artifact, and again for the workspace. */
  readonly #results = new Map<string, SearchResult>();
  readonly #oneAtATime = pLimit(1);
  /** Lets the worker renew its leases. */
  readonly #pause = createYielder();

  constructor(
    private readonly patterns: RegExp[],
    private readonly encoding: "utf8" | "latin1",
  ) {}

  search(file: Content): Promise<SearchResult> {
    return this.#oneAtATime(async () => {
      const result =
        this.#results.get(file.hash) ?? (await withSpool((spool) => this.#searchContents(file, spool)));
      this.#results.set(file.hash, result);
      return result;
    });
  }

  async #searchContents(file: Content, spool: ContentStore): Promise<SearchResult> {
    let result: SearchResult = "none";
    this.#budget.startFile();
    try {
      for await (const part of listContents(file, { budget: this.#budget, spool })) {
        if (!part) result = "unreadable";
        else if (await this.#matches(part)) return "found";
      }
    } catch (error) {
      if (error instanceof UnsupportedArchiveError) return "unsupported";
      if (error instanceof UnpackLimitError) return "too_large";
      throw error;
    }
    return result;
  }

  async #matches(part: Content): Promise<boolean> {
    const search = new WindowSearch(this.patterns, this.encoding);
    let hasZeros = false;
    for (const chunk of chunksOf(part)) {
      if (search.finds(chunk)) return true;
      hasZeros ||= chunk.includes(0);
      await this.#pause();
    }
    if (search.finds(null)) return true;
    if (!hasZeros) return false;
    // Without its zero bytes, ASCII text in UTF-16 reads as usual.
    const narrow = new WindowSearch(this.patterns, this.encoding);
    for (const chunk of chunksOf(part)) {
      if (narrow.finds(withoutZeros(chunk))) return true;
      await this.#pause();
    }
    return narrow.finds(null);
  }
}

/** `replaceAll` and `filter` take many times the memory on a file that is mostly zeros. */
function withoutZeros(bytes: Buffer): Buffer {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] !== 0) kept[length++] = bytes[at]!;
  return kept.subarray(0, length);
}
