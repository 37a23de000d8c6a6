import { msg } from "@/lib/platform/messages/message";

import { invalidSkill } from "../invalid-skill";

interface Instructions {
  /** Padded with blank lines, so that errors have the file's line numbers. Empty if there is none. */
  frontmatter: string;
  body: string;
}

// A licence comment or a title may come first. Word processors turn "---" into a dash, and chats into a code fence.
const OPENING =
  /^\s*(?:<!--(?:(?!-->)[^])*-->\s*)?(?:# .*\s+(?=---\n(?:name|description):))?(?:-{3,}|—-?|```ya?ml(?:\n---)?(?=\n(?:name|description):))[ \t\u00A0]*\n/;
const CLOSING = /^(?:-{3,}|—-?|\.\.\.)[ \t\u00A0]*$/m;
const CLOSING_FENCE = /^(?:---\n)?```$|^---$/m;
const NAMING_FIELD = /^\s*["']?(name|description|名称|描述)["']? *[:：]/im;

/** Splits a SKILL.md. `whole` has Unix line ends. */
export function splitInstructions(whole: string, file: string): Instructions {
  const text = whole.replace(/^(`{3,})(?:markdown|md)?(\n[^]*\n)\1\s*$/, (fenced, _, inner: string) =>
    /^\s*(---|#)/.test(inner) ? inner : fenced,
  );
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return splitWithoutFrontmatter(text, file);
  const rest = text.slice(opening.length);
  const closing = (opening.includes("```") ? CLOSING_FENCE : CLOSING).exec(rest);
  const fields = rest.slice(0, closing?.index);
  // A horizontal rule above the title is not frontmatter.
  if (
    fields.trim() &&
    !/^[\w"'{-]+ *[:：]/.test(fields.replace(/^#.*/gm, "").trim()) &&
    !NAMING_FIELD.test(fields)
  ) {
    return { frontmatter: "", body: rest };
  }
  if (!closing)
    throw invalidSkill(
      msg("frontmatter_unclosed", '{file}: The frontmatter has no closing "---" line.', { file }),
    );
  return {
    frontmatter: opening.replace(/[^\n]/g, "") + fields,
    body: rest.slice(closing.index + closing[0].length).replace(/^\n+/, ""),
  };
}

function splitWithoutFrontmatter(text: string, file: string): Instructions {
  if (text.startsWith("+++"))
    throw invalidSkill(
      msg("frontmatter_toml", '{file}: The frontmatter is TOML. Write it as YAML, between "---" lines.', {
        file,
      }),
    );
  if (!/^\s*(-{3} *)?(name|description) *[:：]/i.test(text)) return { frontmatter: "", body: text };
  throw invalidSkill(
    msg(
      "frontmatter_undelimited",
      '{file}: The frontmatter needs a line with only "---" above it and another below it.',
      { file },
    ),
  );
}
