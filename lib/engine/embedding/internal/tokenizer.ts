// A model's tokenizer. The library would hold a multilingual BPE vocabulary in about 220 MB of maps, in each process.
// So its two tables are kept as sorted text, which takes a tenth of that.

import fs from "node:fs";
import path from "node:path";

import { BPE, Tokenizer } from "@huggingface/tokenizers";
import { pick } from "es-toolkit";
import { z } from "zod";

import { readJsonFile, TOKENIZER, TOKENIZER_CONFIG } from "./model-files";

const definition = z.looseObject({
  model: z.looseObject({
    type: z.string().optional(),
    unk_token: z.string().nullish(),
    vocab: z.custom<Record<string, number>>(),
    merges: z.custom<(string | string[])[]>().optional(),
  }),
});

const [VOCABULARY, MERGES] = ["vocabulary.sorted", "merges.sorted"];

/** A key as JSON and a tab, with each of its UTF-8 bytes as one character: such a string takes half the memory. */
const lineStart = (key: string) => Buffer.from(`${JSON.stringify(key)}\t`).toString("latin1");

/** A read-only map over a file of sorted lines. */
class SortedTable extends Map<string, number> {
  readonly #lines: string;

  constructor(file: string) {
    super();
    this.#lines = fs.readFileSync(file, "latin1");
  }

  static write(file: string, entries: [string, number][]): void {
    const lines = entries.map(([key, value]) => `${lineStart(key)}${value}\n`);
    fs.writeFileSync(file, lines.toSorted().join(""), "latin1");
  }

  override get(key: string): number | undefined {
    const [lines, wanted] = [this.#lines, lineStart(key)];
    for (let [low, high] = [0, lines.length]; low < high;) {
      const start = lines.lastIndexOf("\n", ((low + high) >> 1) - 1) + 1;
      const end = lines.indexOf("\n", start);
      if (lines.startsWith(wanted, start)) return Number(lines.slice(start + wanted.length, end));
      if (lines.slice(start, end) < wanted) low = end + 1;
      else high = start;
    }
    return undefined;
  }

  override has(key: string): boolean {
    return this.get(key) !== undefined;
  }
}

export function convertTokenizer(folder: string): void {
  const tokenizer = definition.parse(readJsonFile(folder, TOKENIZER));
  const { type, vocab, merges = [], unk_token: unknown } = tokenizer.model;
  if (type !== "BPE") return;
  const pairs = merges.map((merge) => JSON.stringify(Array.isArray(merge) ? merge : merge.split(" ", 2)));
  SortedTable.write(path.join(folder, VOCABULARY), Object.entries(vocab));
  SortedTable.write(
    path.join(folder, MERGES),
    pairs.map((pair, rank) => [pair, rank]),
  );
  Object.assign(tokenizer.model, { vocab: pick(vocab, unknown ? [unknown] : []), merges: [] });
  fs.writeFileSync(path.join(folder, TOKENIZER), JSON.stringify(tokenizer));
}

/** Reads what `convertTokenizer` left. The function that it returns gives at most `limit` tokens. */
export function loadTokenizer(folder: string, limit: number): (text: string) => number[] {
  const tokenizer = new Tokenizer(readJsonFile(folder, TOKENIZER)!, readJsonFile(folder, TOKENIZER_CONFIG)!);
  if (tokenizer.model instanceof BPE) {
    tokenizer.model.tokens_to_ids = new SortedTable(path.join(folder, VOCABULARY));
    tokenizer.model.bpe_ranks = new SortedTable(path.join(folder, MERGES));
  }
  return (text) => {
    const { ids } = tokenizer.encode(text);
    // The last token marks the end, so it is kept.
    return ids.length > limit ? [...ids.slice(0, limit - 1), ids.at(-1)!] : ids;
  };
}
