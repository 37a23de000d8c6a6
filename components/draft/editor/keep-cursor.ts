// When someone else's edit is merged in, the cursor and the selection stay at the same words.

import { ChangeSet, type ChangeSpec } from "@codemirror/state";
import { diffChars, diffLines } from "diff";
import { type SyntheticEvent, useLayoutEffect, useRef } from "react";

export function changesBetween(before: string, after: string): ChangeSet {
  const parts = diffChars(before, after, { timeout: 100 }) ?? diffLines(before, after, { timeout: 100 });
  let from = 0;
  const changes = parts?.flatMap(({ added, removed, value }): ChangeSpec[] => {
    if (added) return [{ from, insert: value }];
    from += value.length;
    return removed ? [{ from: from - value.length, to: from }] : [];
  });
  return ChangeSet.of(changes ?? { from: 0, to: before.length, insert: after }, before.length);
}

/** Props for a text area that shows `value`. A browser would move the cursor to the end of a replaced text. */
export function useKeptCursor(value: string) {
  const last = useRef<{ field: HTMLTextAreaElement; text: string; start: number; end: number }>(null);
  useLayoutEffect(() => {
    if (!last.current) return;
    const { field, text, start, end } = last.current;
    if (text === value || field !== document.activeElement) return;
    const changes = changesBetween(text, value);
    last.current = { field, text: value, start: changes.mapPos(start), end: changes.mapPos(end) };
    field.setSelectionRange(last.current.start, last.current.end);
  }, [value]);
  function remember({ currentTarget: field }: SyntheticEvent<HTMLTextAreaElement>) {
    last.current = { field, text: field.value, start: field.selectionStart, end: field.selectionEnd };
  }
  return { value, onInput: remember, onSelect: remember };
}
