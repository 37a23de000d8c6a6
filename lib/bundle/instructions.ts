import { Refusal } from "@/lib/base/errors";

interface Instructions {
  /** Padded to start on its real line, so that errors name the right one. */
  frontmatter: string;
  body: string;
}

/** Splits a SKILL.md. `text` has Unix line ends. */
export function splitInstructions(text: string, file: string): Instructions {
  const opening = /^\s*---[ \t]*\n/.exec(text)?.[0];
  if (opening === undefined) return { frontmatter: "", body: text };
  const rest = text.slice(opening.length);
  const closing = /^---[ \t]*$/m.exec(rest);
  if (!closing) throw new Refusal("invalid_skill", `${file}: the frontmatter has no closing "---" line.`);
  return {
    frontmatter: opening.replace(/[^\n]/g, "") + rest.slice(0, closing.index),
    body: rest.slice(closing.index + closing[0].length).replace(/^\n+/, ""),
  };
}

/** Stands in for a description that the author left out. */
export function firstParagraph(body: string): string {
  const prose = body
    .split(/^```.*$/m)
    .filter((_, index) => index % 2 === 0)
    .join("\n\n")
    .replace(/^#.*$/gm, "");
  const paragraph = prose.split(/\n[ \t]*\n/).find((block) => /^[\s>*_]*[\p{L}\p{N}]/u.test(block)) ?? "";
  return paragraph.replace(/^>/gm, "").replace(/\s+/g, " ").trim();
}
