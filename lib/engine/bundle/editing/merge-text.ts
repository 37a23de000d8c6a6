// Three-way merges of text with Unix line ends. The browser uses these too.

import { countBy, isEqual, range, sumBy } from "es-toolkit";
import { diff3Merge } from "node-diff3";

/** The library's time grows with the pairs of equal lines or words. What would take a merge past this is a conflict. */
const MAX_EQUAL_PAIRS = 500_000;

/** Longer passages, counted in all three versions, are merged only by line. */
const MAX_WORD_MERGE_LENGTH = 60_000;

const [OPENING, DIVIDER, CLOSING] = ["<<<<<<< first edit", "======= second edit", ">>>>>>> end of conflict"];
const CONFLICT = new RegExp(
  `^${OPENING}\\n((?:(?!^${OPENING}$)[^])*?)^${DIVIDER}\\n((?:(?!^${OPENING}$)[^])*?)^${CLOSING}$\\n?`,
  "m",
);

/** A word with the spaces before it. Chinese has no spaces, so each character is a word, except within a number. */
const WORD = /[^\S\n]*(?:[〇零一二两三四五六七八九十百千万亿]+|[^\s\u2e80-\u9fff\uff00-\uffef]+|\S)|\s/gu;

/** The base, the first edit and the second edit, as lines or as words. */
type Versions = [o: string[], a: string[], b: string[]];
type Region = { ok: string[]; conflict?: never } | { ok?: never; conflict: Versions };
type Budget = { pairs: number };

/** `first` and `second` are two edits of `base`. Where they disagree, both are kept, between markers. */
export function mergeText(base: string, first: string, second: string): string {
  if (first === base || first === second) return second;
  if (second === base) return first;
  const chosen = repeatChoice(base, first, second) ?? repeatChoice(base, second, first);
  if (chosen !== null) return chosen;
  const budget = { pairs: MAX_EQUAL_PAIRS };
  const o = base.split("\n");
  return findRegions([o, toLines(first, o), toLines(second, o)], budget)
    .flatMap(({ ok, conflict }) => ok ?? mergeRegion(conflict, budget))
    .join("\n");
}

/**
 * In a conflict that the base doesn't have, someone else's side counts as one line. Otherwise a line that both sides
 * share could be matched with the wrong side, and further typing would nest a second conflict.
 */
function toLines(text: string, base: string[]): string[] {
  const lines = text.split("\n");
  if (!lines.some(isMarker) || base.some(isMarker)) return lines;
  const known = new Set(base);
  const markers = lines.flatMap((line, at) => (isMarker(line) ? [at] : []));
  const parts = markers.map((at, index) => {
    const following = lines.slice(at + 1, markers[index + 1]);
    const isForeign = lines[at] !== CLOSING && following.some((line) => !known.has(line));
    return [lines[at]!, ...(isForeign ? [following.join("\n")] : following)];
  });
  return [...lines.slice(0, markers[0]), ...parts.flat()];
}

function findRegions([o, a, b]: Versions, budget: Budget): Region[] {
  const shortest = Math.min(o.length, a.length, b.length);
  const agreeAt = (at: number) => o.at(at) === a.at(at) && o.at(at) === b.at(at);
  let [head, tail] = [0, 0];
  while (head < shortest && agreeAt(head)) head++;
  while (head + tail < shortest && agreeAt(-1 - tail)) tail++;
  const middleOf = (parts: string[]) => parts.slice(head, parts.length - tail);
  const middle = compare([middleOf(o), middleOf(a), middleOf(b)], budget);
  return [{ ok: o.slice(0, head) }, ...middle, { ok: o.slice(o.length - tail) }];
}

function compare(versions: Versions, budget: Budget): Region[] {
  // Keys have a prefix, because the library keeps them in a plain object.
  const [o, a, b] = versions.map((parts) => parts.map((part) => `.${part}`));
  const counts = countBy(o!, (key) => key);
  const pairs = sumBy([...a!, ...b!], (key) => counts[key] ?? 0);
  if (pairs > budget.pairs) return [{ conflict: versions }];
  budget.pairs -= pairs;
  const toParts = (keys: string[]) => keys.map((key) => key.slice(1));
  return diff3Merge(a!, o!, b!).map(({ ok, conflict }): Region =>
    conflict
      ? { conflict: [toParts(conflict.o), toParts(conflict.a), toParts(conflict.b)] }
      : { ok: toParts(ok!) },
  );
}

/** Edits of neighbouring lines, or of two sentences in one line, are a conflict to diff3 but not to their authors. */
function mergeRegion([o, a, b]: Versions, budget: Budget): string[] {
  if (isEqual(a, b)) return a;
  const continued = continueInConflict(o, a, b) ?? continueInConflict(o, b, a);
  if (continued) return continued;
  const isLineByLine =
    a.length === o.length &&
    b.length === o.length &&
    o.every((line, at) => a[at] === line || b[at] === line || a[at] === b[at]);
  return isLineByLine
    ? o.map((line, at) => (a[at] === line ? b[at]! : a[at]!))
    : (mergeWords([o, a, b], budget) ?? [OPENING, ...a, DIVIDER, ...b, CLOSING]);
}

/** Null if both changed the same word or neighbouring words, or one removed the lines that the other changed. */
function mergeWords([o, a, b]: Versions, budget: Budget): string[] | null {
  const isPlain = (lines: string[]) => lines.length > 0 && !lines.some(isMarker);
  if (![o, a, b].every(isPlain) || sumBy([...o, ...a, ...b], (line) => line.length) > MAX_WORD_MERGE_LENGTH)
    return null;
  const toWords = (lines: string[]) => lines.join("\n").match(WORD) ?? [];
  const regions = findRegions([toWords(o), toWords(a), toWords(b)], budget);
  if (regions.some(({ conflict }) => conflict)) return null;
  const words = regions.flatMap(({ ok }) => ok!);
  return words.join("").split("\n");
}

/**
 * One person resolved a conflict while another went on typing. The choice is applied to the newer text, unless that
 * would drop words that the chooser never saw: then the conflict stays. Null if this is not such a case.
 */
function repeatChoice(base: string, resolved: string, edited: string): string | null {
  const countMarkers = (text: string) => text.split("\n").filter(isMarker).length;
  const [seen, now] = [findConflict(base), findConflict(edited)];
  if (!seen || !now || countMarkers(base) !== countMarkers(edited)) return null;
  const choice = CHOICES.find((each) => resolveConflict(seen, each) === resolved);
  if (!choice) return null;
  const dropped = choice === "first" ? "second" : "first";
  return choice === "both" || seen[dropped] === now[dropped] ? resolveConflict(now, choice) : edited;
}

/**
 * Someone goes on typing before they see that their lines have become one side of a conflict. That edit belongs in
 * their side, since nobody could resolve conflicts within conflicts. Null if this is not such a case.
 */
function continueInConflict(o: string[], marked: string[], edited: string[]): string[] | null {
  if (!marked.some(isMarker) || [...o, ...edited].some(isMarker)) return null;
  const isOwnSide = (at: number) =>
    (at === 0 || marked[at - 1] === OPENING || marked[at - 1] === DIVIDER) &&
    [undefined, DIVIDER, CLOSING].includes(marked[at + o.length]) &&
    o.every((line, offset) => marked[at + offset] === line);
  const at = range(marked.length - o.length + 1).find(isOwnSide);
  return at === undefined ? null : [...marked.slice(0, at), ...edited, ...marked.slice(at + o.length)];
}

const isMarker = (line: string) => line === OPENING || line === DIVIDER || line === CLOSING;

/** Whether any marker is left, even of a conflict that someone has half resolved by hand. */
export function hasConflict(text: string): boolean {
  return text.split("\n").some(isMarker);
}

export interface TextConflict {
  before: string;
  first: string;
  second: string;
  after: string;
}

const CHOICES = ["first", "second", "both"] as const;
export type ConflictChoice = (typeof CHOICES)[number];

export function resolveConflict(
  { before, first, second, after }: TextConflict,
  keep: ConflictChoice,
): string {
  return before + { first, second, both: first + second }[keep] + after;
}

/** The first conflict that is whole, with the text around it. */
export function findConflict(text: string): TextConflict | null {
  const found = CONFLICT.exec(text);
  if (!found) return null;
  const [whole, first, second] = found;
  return {
    before: text.slice(0, found.index),
    first: first!,
    second: second!,
    after: text.slice(found.index + whole.length),
  };
}
