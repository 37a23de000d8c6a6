// A field's value as a list of segments, some of which are marked.

import type { T } from "@/components/language/console-translator";
import type { EffectField, Variable } from "@/lib/engine/capabilities/effect";
import { type Message, phrase } from "@/lib/platform/messages/message";

export interface Segment {
  text: string;
  /** Says in words what a variable part stands for. */
  variable?: Message;
  /** `omitted` stands for text that two versions share. */
  mark?: "added" | "removed" | "omitted";
}

export function toSegments({ value, variables = [] }: Pick<EffectField, "value" | "variables">): Segment[] {
  const segments: Segment[] = [];
  let position = 0;
  for (const variable of variables.toSorted((a, b) => a.start - b.start)) {
    if (variable.start < position) continue;
    // The preview made up the id in an answer, so its value would only mislead.
    const text = variable.kind === "answer" ? "" : value.slice(variable.start, variable.end);
    segments.push(
      { text: value.slice(position, variable.start) },
      { text, variable: describeVariable(variable) },
    );
    position = variable.end;
  }
  return [...segments, { text: value.slice(position) }].filter(({ text, variable }) => text || variable);
}

/** The value, with each variable part replaced by what it stands for. */
export function nameVariables(t: T, field: Pick<EffectField, "value" | "variables">): string {
  return toSegments(field)
    .map(({ text, variable }) => (variable ? `[${t(variable)}]` : text))
    .join("");
}

function describeVariable(variable: Variable): Message {
  if (variable.kind === "time") return describeTime(variable.offset);
  if (variable.kind !== "answer")
    return variable.kind === "id" ? phrase("a new random ID") : phrase("a signature");
  return variable.effect < 0
    ? phrase("the ID returned by an earlier effect")
    : phrase("the ID returned by effect {number}", { number: variable.effect + 1 });
}

function describeTime(offset: number): Message {
  const minutes = Math.round(Math.abs(offset) / 60_000);
  if (minutes === 0) return phrase("the current time");
  const amount =
    minutes % 1440 === 0
      ? phrase("{count, plural, one {# day} other {# days}}", { count: minutes / 1440 })
      : minutes % 60 === 0
        ? phrase("{count, plural, one {# hour} other {# hours}}", { count: minutes / 60 })
        : phrase("{count, plural, one {# minute} other {# minutes}}", { count: minutes });
  return offset > 0
    ? phrase("the current time plus {amount}", { amount })
    : phrase("the current time minus {amount}", { amount });
}

/** The first segments, up to a number of characters. A line break counts for a line, so that blank lines can't fill the page. */
export function truncateSegments(segments: Segment[], limit: number): { shown: Segment[]; hidden: number } {
  const LINE_LENGTH = 40;
  const shown: Segment[] = [];
  let [left, hidden] = [limit, 0];
  for (const segment of segments) {
    let end = 0;
    const isReached = left > 0;
    for (const character of segment.text) {
      if (left <= 0) break;
      left -= character === "\n" ? LINE_LENGTH : 1;
      end += character.length;
    }
    if (isReached) shown.push({ ...segment, text: segment.text.slice(0, end) });
    hidden += isReached ? segment.text.length - end : Math.max(segment.text.length, 1);
  }
  return { shown, hidden };
}
