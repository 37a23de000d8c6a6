// Dictionary lookups for the words of a request. scripts/lexicon.mjs generates the tables.

import fs from "node:fs";
import path from "node:path";

import { once } from "es-toolkit/function";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

const LONGEST_WORD = 4;
const SPACE = 32;

/** A table is a line of credit and then sorted lines, each a key and its values. As a Map it would take five times the memory. */
function lazyTable(name: string): (key: string) => string[] | undefined {
  const read = once(() => {
    const text = fs.readFileSync(
      path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "dist/lexicon", name),
      "utf8",
    );
    const starts = [];
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
    return { text, starts: Int32Array.from(starts) };
  });
  return (key) => {
    const { text, starts } = read();
    for (let low = 0, high = starts.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      const order = compareKey(text, starts[middle]!, key);
      if (order === 0)
        return text
          .slice(starts[middle], starts[middle + 1]! - 1)
          .split(" ")
          .slice(1);
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return undefined;
  };
}

/** Compares the key of the line at `start` with `key`, without making a string of it. */
function compareKey(text: string, start: number, key: string): number {
  for (let at = 0; at < key.length; at++) {
    const order = text.charCodeAt(start + at) - key.charCodeAt(at);
    if (order !== 0) return order;
  }
  return text.charCodeAt(start + key.length) > SPACE ? 1 : 0;
}

const [lookUpEnglish, lookUpChinese] = [lazyTable("english.txt"), lazyTable("glosses.txt")];

/** From 0 for a word that the dictionary never uses, to about 1 for its commonest. */
export function commonnessOf(stem: string): number {
  return Math.min(1, Math.log1p(Number(lookUpEnglish(stem)?.[0] ?? 0)) / 7);
}

/** English stems that translate the same Chinese words as `stem`, each with a closeness from 0 to 1. */
export function synonymsOf(stem: string): [stem: string, closeness: number][] {
  return (lookUpEnglish(stem)?.slice(1) ?? []).map((entry) => [
    entry.split(":")[0]!,
    Number(entry.split(":")[1]),
  ]);
}

/** Splits simplified Chinese into dictionary words, longest match first, and gives their English stems. */
export function translate(text: string): { word: string; start: number; stems: string[] }[] {
  const words = [];
  for (const { 0: run, index } of text.matchAll(/[\u4E00-\u9FFF]+/g)) {
    for (let at = 0, length = 1; at < run.length; at += length) {
      length = Math.min(LONGEST_WORD, run.length - at);
      while (length > 1 && !lookUpChinese(run.slice(at, at + length))) length--;
      const word = run.slice(at, at + length);
      if (length > 1) words.push({ word, start: index + at, stems: lookUpChinese(word)! });
    }
  }
  return words;
}
