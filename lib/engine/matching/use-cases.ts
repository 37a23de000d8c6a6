// Finds the places where a skill says when to use it. They are worded like requests, so they serve as examples.

const MAX_USE_CASES = 10;
const MAX_LENGTH = 200;

const QUOTED = /["“「]([^"”」\n]{4,100})["”」]/g;
/** A Markdown heading, or a line in bold. */
const HEADING = /^(?:#|\*\*[^*]+\*\*[:：]?\s*$)/;
const ABOUT_USE =
  /when to (?:use|apply|invoke|activate)|use (?:this|when|cases)|trigger|example (?:requests|prompts|questions)|何[时時]|[适適使]用[场場]景|[触觸][发發]|信[号號]/i;
const NEGATED = /\bnot\b|n['’]t|不/i;
const LIST_ITEM = /^\s*(?:[-*]|\d+[.、])\s+(.{4,})/;

/** The phrases that the description quotes, and the list items under a heading such as "When to use". */
export function findUseCases(description: string, instructions: string): string[] {
  const found = Array.from(description.matchAll(QUOTED), ([, phrase]) => phrase!);
  let isAboutUse = false;
  for (const line of instructions.split("\n")) {
    if (HEADING.test(line)) isAboutUse = ABOUT_USE.test(line) && !NEGATED.test(line);
    const item = isAboutUse && LIST_ITEM.exec(line)?.[1];
    if (item) found.push(item.replace(/[*`"“”]/g, "").slice(0, MAX_LENGTH));
  }
  return [...new Set(found)].slice(0, MAX_USE_CASES);
}
