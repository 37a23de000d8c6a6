// What differs between the effect that was approved and the one that a run now wants to perform.

import { diffWordsWithSpace } from "diff";

import type { T } from "@/components/language/console-translator";
import type { EffectField } from "@/lib/engine/capabilities/effect";

import { nameVariables, type Segment, toSegments } from "./segments";

/** A field that was added has no `before`, and one that was removed has no `after`. */
export interface FieldChange {
  before?: EffectField;
  after?: EffectField;
}

export function findFieldChanges(before: EffectField[], after: EffectField[]): FieldChange[] {
  const [old, current] = [byKey(before), byKey(after)];
  return [...new Set([...current.keys(), ...old.keys()])]
    .map((key) => ({ before: old.get(key), after: current.get(key) }))
    .filter((change) => !change.before || !change.after || !isSame(change.before, change.after));
}

/** A name can repeat, as in `?id=1&id=2`, so the key counts its occurrences. */
function byKey(fields: EffectField[]): Map<string, EffectField> {
  const counts = new Map<string, number>();
  return new Map(
    fields.map((field) => {
      const name = JSON.stringify([field.part, field.name, field.row ?? 0]);
      counts.set(name, (counts.get(name) ?? 0) + 1);
      return [`${name} ${counts.get(name)}`, field];
    }),
  );
}

function isSame(before: EffectField, after: EffectField): boolean {
  if (before.isLiteral !== after.isLiteral || before.file?.digest !== after.file?.digest) return false;
  return before.value === after.value || fixedPartsOf(before) === fixedPartsOf(after);
}

/** An effect's number changes from one request to the next, so it is not compared. */
export function withoutEffectNumbers(field: EffectField): EffectField {
  const variables = field.variables?.map((each) => (each.kind === "answer" ? { ...each, effect: -1 } : each));
  return { ...field, variables };
}

function fixedPartsOf(field: EffectField): string {
  return JSON.stringify(
    toSegments(withoutEffectNumbers(field)).map(({ text, variable }) => (variable ? [variable] : text)),
  );
}

const MAX_COMPARED_LENGTH = 100_000;
const MAX_EDITS = 300;
const CONTEXT_LENGTH = 60;

/** Both values with their differing words marked. Long stretches that they share are left out. */
export function compareValues(t: T, before: EffectField, after: EffectField): [Segment[], Segment[]] {
  const [old, current] = [before, after].map((field) => nameVariables(t, withoutEffectNumbers(field))) as [
    string,
    string,
  ];
  const [start, end] = sharedEndsOf(old, current);
  const [removed, added] = [old.slice(start, old.length - end), current.slice(start, current.length - end)];
  const words =
    removed.length + added.length <= MAX_COMPARED_LENGTH &&
    diffWordsWithSpace(removed, added, { maxEditLength: MAX_EDITS });
  const middle: Segment[] = words
    ? words.map((each) => ({
        text: each.value,
        mark: each.added ? "added" : each.removed ? "removed" : undefined,
      }))
    : [
        { text: removed, mark: "removed" },
        { text: added, mark: "added" },
      ];
  const all = [{ text: old.slice(0, start) }, ...middle, { text: old.slice(old.length - end) }].flatMap(
    (segment) => shorten(t, segment),
  );
  return [all.filter(({ mark }) => mark !== "added"), all.filter(({ mark }) => mark !== "removed")];
}

/** The lengths of the start and the end that two texts share. Neither stops inside a number, a Latin word or a character. */
function sharedEndsOf(a: string, b: string): [number, number] {
  const shortest = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shortest && a[start] === b[start]) start++;
  for (let n = 0; n < CONTEXT_LENGTH && /[\w\uD800-\uDBFF]/.test(a[start - 1] ?? ""); n++) start--;
  while (end < shortest - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  for (let n = 0; n < CONTEXT_LENGTH && end > 0 && /[\w\uDC00-\uDFFF]/.test(a.at(-end)!); n++) end--;
  return [start, end];
}

function shorten(t: T, segment: Segment): Segment[] {
  const { text, mark } = segment;
  if (mark || text.length <= 4 * CONTEXT_LENGTH) return text ? [segment] : [];
  return [
    { text: text.slice(0, CONTEXT_LENGTH).replace(/\p{Cs}$/u, "") },
    {
      text: t("{count, number} unchanged characters", { count: text.length - 2 * CONTEXT_LENGTH }),
      mark: "omitted",
    },
    { text: text.slice(-CONTEXT_LENGTH).replace(/^\p{Cs}/u, "") },
  ];
}
