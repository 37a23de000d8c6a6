import { StringDecoder } from "node:string_decoder";

/** More characters than a match of one of a mask's patterns can take, with what it looks at on either side. */
const MARGIN = 8000;

/** Searches a text that arrives in chunks. It finds what a search of the whole text would, and nothing else. */
export class WindowSearch {
  readonly #decoder: StringDecoder;
  #window = "";
  /** No match starts before this place in the window. */
  #from = 0;

  /** The patterns must have the `g` flag. */
  constructor(
    private readonly patterns: RegExp[],
    encoding: "utf8" | "latin1",
  ) {
    this.#decoder = new StringDecoder(encoding);
  }

  /** Pass null after the last chunk. */
  finds(chunk: Buffer | null): boolean {
    const text = this.#window + (chunk ? this.#decoder.write(chunk) : this.#decoder.end());
    // A match near the end may be the start of a longer word, so it waits for the next chunk.
    const until = chunk ? Math.max(text.length - MARGIN, this.#from) : text.length;
    const isFound =
      until > this.#from &&
      this.patterns.some((pattern) => {
        pattern.lastIndex = this.#from;
        return (pattern.exec(text)?.index ?? until) < until;
      });
    this.#from = Math.min(until, MARGIN);
    this.#window = text.slice(until - this.#from);
    return isFound;
  }
}
