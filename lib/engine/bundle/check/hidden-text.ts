import { msg } from "@/lib/platform/messages/message";

import type { Finding } from "./finding";
import { findMatches, type TextFile } from "./text-file";

// The flags of England, Scotland and Wales use tag characters. They are matched first, so that they are skipped.
const INVISIBLE =
  /\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}|(\p{Default_Ignorable_Code_Point}{1,1000})/gu;
const TAGS = /[\u{E0000}-\u{E007F}]/gu;
const REORDERS = /[\u202A-\u202E\u2066-\u2069]/;
/** Invisible characters that emoji and some scripts need. */
const ORDINARY = /^\p{Variation_Selector}?[\u200C-\u200F\u00AD\u061C]?$/u;
const [LONG_RUN, MAX_STRAYS] = [4, 50];

export function scanForHiddenText(file: TextFile): Finding[] {
  let strayCount = 0;
  return findMatches(file, INVISIBLE, ([, run]) => {
    if (!run || ORDINARY.test(run)) return null;
    const codes = Array.from(run, (character) => character.codePointAt(0)!);
    const name = `U+${codes[0]!.toString(16).toUpperCase().padStart(4, "0")}`;
    const spelt = run
      .match(TAGS)
      ?.map((tag) => String.fromCodePoint(tag.codePointAt(0)! - 0xe0000))
      .join("");
    if (spelt)
      return [
        "hidden-text",
        msg("finding_hidden_tags", "Invisible tag characters spell out {text}.", {
          text: JSON.stringify(spelt.slice(0, 100)),
        }),
      ];
    if (REORDERS.test(run))
      return [
        "hidden-text",
        msg(
          "finding_reordered_text",
          "{character} displays text in a different order from how an agent reads it.",
          { character: name },
        ),
      ];
    if (codes.length >= LONG_RUN)
      return [
        "hidden-text",
        msg(
          "finding_invisible_run",
          "{count} invisible characters in a row, starting with {character}, could hide a message.",
          { count: codes.length, character: name },
        ),
      ];
    if (++strayCount === MAX_STRAYS)
      return [
        "hidden-text",
        msg(
          "finding_many_invisible",
          "The file has {count} or more invisible characters, which could hide a message.",
          { count: MAX_STRAYS },
        ),
        file.text,
      ];
    return strayCount === 1
      ? [
          "invisible-character",
          msg(
            "finding_invisible_character",
            "{character} is invisible, and can break searches and commands.",
            { character: name },
          ),
        ]
      : null;
  });
}
