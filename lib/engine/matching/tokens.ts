import { stem } from "porter2";
import { eng } from "stopword";

import simplifications from "./generated/simplifications.json";

export interface TextToken {
  /** What is compared: an English stem, or two Chinese characters. */
  term: string;
  /** The token's position in the text. */
  start: number;
  end: number;
}

// Nearly every description has these, so they say nothing about any one.
const STOP_WORDS = new Set([
  ...eng,
  ..."when not no so its use uses used using user users skill skills asks ask wants want needs someone".split(
    " ",
  ),
  ..."使用 用户 用于 适用 技能 需要 可以 进行 一个 当用 时使 或者 以及".split(" "),
]);
const MAX_TERM_LENGTH = 40;
const CHINESE_PARTICLES = /[的了和与或及把请吗呢]/;

/** C++, C# and F#, which would otherwise be plain letters. They are compared as "cpp", "csharp" and "fsharp". */
const LANGUAGE = String.raw`(?<![A-Za-z\d])(?:[Cc][+＋]{2}|[CcFf][#＃](?![A-Za-z]))`;

// A run of Chinese, or a word; "parseHTMLPage" is three words, and "PDFs" is one.
const WORD = new RegExp(
  String.raw`${LANGUAGE}|\p{Script=Han}+|\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+\p{N}*|\p{Lu}+(?!\p{Ll})\p{N}*|\p{N}+|(?:(?!\p{Script=Han})\p{L}\p{M}*)+`,
  "gu",
);
const ROUGH_WORD = new RegExp(
  String.raw`${LANGUAGE}|(?:(?!${LANGUAGE})[A-Za-z\d\u00C0-\u1FFF\u3040-\uFEFF\uFF10-\uFF19\uFF21-\uFF5A])+`,
  "g",
);

export function isChinese(text: string): boolean {
  return /^\p{Script=Han}/u.test(text);
}

const SIMPLIFIED = new Map(
  simplifications.lines.split("\n").map((line) => line.split(" ") as [string, string]),
);

/** Converts traditional Chinese to simplified. The length stays the same, so positions in the text remain valid. */
export function simplify(text: string): string {
  return text.replace(/\p{Script=Han}/gu, (character) => {
    const simple = SIMPLIFIED.get(character);
    return simple?.length === character.length ? simple : character;
  });
}

export function tokenize(text: string): TextToken[] {
  const tokens: TextToken[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    if (isChinese(word)) {
      addCharacterPairs(tokens, simplify(word), start);
      continue;
    }
    const lower = word.normalize("NFKC").toLowerCase().replace("++", "pp").replace("#", "sharp");
    if (!STOP_WORDS.has(lower) && lower.length <= MAX_TERM_LENGTH)
      tokens.push({ term: stemOf(lower), start, end: start + word.length });
  }
  return tokens;
}

/** The stemmer leaves words without vowels unchanged, but "pdfs" is still a plural. */
function stemOf(word: string): string {
  return /^[^aeiouy]{3,}s$/.test(word) ? word.slice(0, -1) : stem(word);
}

/** Chinese has no spaces, and overlapping pairs match better than a segmenter's guess at the words. */
function addCharacterPairs(tokens: TextToken[], run: string, offset: number): void {
  const characters = Array.from(run);
  let start = offset;
  for (const [index, character] of characters.entries()) {
    const term = character + (characters[index + 1] ?? "");
    const isPair = index + 1 < characters.length;
    if ((isPair || index === 0) && !STOP_WORDS.has(term) && !CHINESE_PARTICLES.test(term)) {
      tokens.push({ term, start, end: start + term.length });
    }
    start += character.length;
  }
}

/** A fast, rough split. Tokenizing each piece gives the same tokens as tokenizing the whole text. */
export function wordsIn(text: string): string[] {
  return text.match(ROUGH_WORD) ?? [];
}

/** The words that can have a typo, in lower case. "getWeather" gives "getweather" as well as its two parts. */
export function spelledWordsIn(text: string): { word: string; start: number; end: number }[] {
  return [...text.matchAll(/[A-Za-z]{3,}\d*/g)].flatMap(({ 0: whole, index }) => {
    if (whole.length > MAX_TERM_LENGTH) return [];
    const parts = /[a-z][A-Z]|[A-Z]{2}[a-z]/.test(whole) ? [...whole.matchAll(WORD)] : [];
    return [{ 0: whole, index: 0 }, ...parts]
      .filter(({ 0: word }) => word.length >= 3)
      .map(({ 0: word, index: at }) => ({
        word: word.toLowerCase(),
        start: index + at,
        end: index + at + word.length,
      }));
  });
}

export function termsIn(text: string): Set<string> {
  return new Set(tokenize(text).map(({ term }) => term));
}

export function countShared(ours: Set<string>, theirs: Set<string>): number {
  return [...ours].filter((term) => theirs.has(term)).length;
}
