import fs from "node:fs";
import path from "node:path";

import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { expect, test } from "vitest";

import { newFolder } from "@/lib/testing/archives";

import { convertTokenizer, loadTokenizer } from "./tokenizer";

const LETTERS = ["a", "b", '"', "\\", "\t", "\n", "é", "技", "😀"];

test("a converted tokenizer gives the tokens that the library's own tables give", () => {
  const merges = LETTERS.flatMap((first, at) => LETTERS.slice(at % 3, 7).map((second) => [first, second]));
  merges.push(["ab", "a"], ["ab", "ab"], ["技é", "😀"]);
  const tokens = ["<unk>", ...LETTERS, ...merges.map((pair) => pair.join(""))];
  const definition = {
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: null,
    model: {
      type: "BPE",
      unk_token: "<unk>",
      merges,
      vocab: Object.fromEntries(tokens.map((each, id) => [each, id])),
    },
  };
  const folder = newFolder();
  fs.writeFileSync(path.join(folder, "tokenizer.json"), JSON.stringify(definition));
  fs.writeFileSync(path.join(folder, "tokenizer_config.json"), "{}");
  convertTokenizer(folder);

  const [ours, theirs] = [loadTokenizer(folder, 100), new Tokenizer(definition, {})];
  const text = fc.string({ unit: fc.constantFrom(...LETTERS, "?"), minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(text, (each) => ours(each).join() === theirs.encode(each).ids.join()),
    { numRuns: 500, seed: 1 },
  );
  expect(loadTokenizer(folder, 3)("????ab")).toEqual([0, 0, tokens.indexOf("ab")]);
});
