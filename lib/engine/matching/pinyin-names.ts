// Agents want a skill's name in ASCII, so Chinese skills are often named in pinyin. A model can't read that: it takes
// "daima-shencha" (code review) to be closer to "hetong-shencha" (contract review) than to "code-reviewer".

import { maxBy } from "es-toolkit";

import { toPinyin } from "@/lib/engine/bundle/naming/pinyin";

/** One syllable stands for too many characters. */
const WORD_LENGTHS = [2, 3, 4];

/** The name in the characters that `text` has for it, or null unless all of it is the pinyin of words there. */
export function toCharacters(name: string, text: string): string | null {
  if (!/^[a-z][a-z _-]*$/i.test(name)) return null;
  const words = (text.match(/\p{Script=Han}{2,100}/gu) ?? []).flatMap((run) => {
    const [characters, syllables] = [Array.from(run), toPinyin(run).split(" ")];
    return WORD_LENGTHS.flatMap((length) =>
      characters.slice(length - 1).map((_, at) => ({
        written: characters.slice(at, at + length).join(""),
        spelled: syllables.slice(at, at + length).join(""),
      })),
    );
  });
  let [rest, found] = [name.toLowerCase().replace(/[ _-]/g, ""), ""];
  while (rest) {
    const fitting = words.filter(({ spelled }) => spelled && rest.startsWith(spelled));
    const word = maxBy(fitting, ({ spelled }) => spelled.length);
    if (!word) return null;
    found += word.written;
    rest = rest.slice(word.spelled.length);
  }
  return found;
}
