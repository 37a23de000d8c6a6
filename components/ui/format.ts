export function durationOf({
  startedAt,
  finishedAt,
}: {
  startedAt: Date | null;
  finishedAt: Date | null;
}): number | null {
  return startedAt && finishedAt && finishedAt.getTime() - startedAt.getTime();
}

const INVISIBLE = /[\u2800\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
/** Just after one of those: tabs, ordinary line ends, and the joiner and variation selector where emoji and some scripts need them. */
const HARMLESS =
  /(?<=[\t\n]|[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{M}\p{Script=Arabic}]\u200D|\p{Extended_Pictographic}\uFE0F)|(?<=\uFE0F)\u20E3|(?<=\r)\n/u;
const HIDDEN = new RegExp(`${INVISIBLE.source}(?!${HARMLESS.source})`, "gu");

/** Spells out the characters that hide or reorder text, so that a reader sees all that a program will. */
export function revealHidden(text: string): string {
  return text.replace(
    HIDDEN,
    (character) => `‹U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

export function choicesOf(values: readonly string[], label: (value: string) => string): [string, string][] {
  return values.map((value) => [value, label(value)]);
}
