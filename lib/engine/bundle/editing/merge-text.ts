// Three-way merges of text with Unix line ends. The browser uses these too.

import { countBy, isEqual, range, sumBy } from "es-toolkit";
import { diff3Merge } from "node-diff3";

/** The library's time grows with the pairs of equal lines. Past this many, the part that differs is one conflict. */
const MAX_EQUAL_PAIRS = 500_000;

const [OPENING, DIVIDER, CLOSING] = ["<<<<<<< first edit", "======= second edit", ">>>>>>> end of conflict"];
const CONFLICT = new RegExp(
  `^${OPENING}\\n((?:(?!^${OPENING}$)[^])*?)^${DIVIDER}\\n((?:(?!^${OPENING}$)[^])*?)^${CLOSING}$\\n?`,
  "m",
);

/** `first` and `second` are two edits of `base`. Where they disagree, both are kept, between markers. */
export function mergeText(base: string, first: string, second: string): string {
  if (first === base || first === second) return second;
  if (second === base) return first;
  const [o, a, b] = [base.split("\n"), first.split("\n"), second.split("\n")];
  const shortest = Math.min(o.length, a.length, b.length);
  const agreeAt = (at: number) => o.at(at) === a.at(at) && o.at(at) === b.at(at);
  let [head, tail] = [0, 0];
  while (head < shortest && agreeAt(head)) head++;
  while (head + tail < shortest && agreeAt(-1 - tail)) tail++;
  const middleOf = (lines: string[]) => lines.slice(head, lines.length - tail);
  const middle = mergeLines(middleOf(o), middleOf(a), middleOf(b));
  return [...o.slice(0, head), ...middle, ...o.slice(o.length - tail)].join("\n");
}

function mergeLines(o: string[], a: string[], b: string[]): string[] {
  // Keys have a prefix, because the library keeps lines in a plain object.
  const [keysO, keysA, keysB] = [o, a, b].map((lines) => lines.map((line) => `.${line}`));
  const counts = countBy(keysO!, (key) => key);
  if (sumBy([...keysA!, ...keysB!], (key) => counts[key] ?? 0) > MAX_EQUAL_PAIRS) return mergeRegion(o, a, b);
  const toLines = (keys: string[]) => keys.map((key) => key.slice(1));
  return diff3Merge(keysA!, keysO!, keysB!).flatMap(({ ok, conflict }) =>
    conflict ? mergeRegion(toLines(conflict.o), toLines(conflict.a), toLines(conflict.b)) : toLines(ok!),
  );
}

/** Edits of neighbouring lines, such as a name and a description, are a conflict to diff3 but not to their authors. */
function mergeRegion(o: string[], a: string[], b: string[]): string[] {
  if (isEqual(a, b)) return a;
  const continued = continueInConflict(o, a, b) ?? continueInConflict(o, b, a);
  if (continued) return continued;
  const isLineByLine =
    a.length === o.length &&
    b.length === o.length &&
    o.every((line, at) => a[at] === line || b[at] === line || a[at] === b[at]);
  return isLineByLine
    ? o.map((line, at) => (a[at] === line ? b[at]! : a[at]!))
    : [OPENING, ...a, DIVIDER, ...b, CLOSING];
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

/** The first conflict that is whole, with the text around it. */
export function findConflict(
  text: string,
): { before: string; first: string; second: string; after: string } | null {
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
