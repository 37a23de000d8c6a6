// Finds a skill's "not for …" statements. Indexed as ordinary text, they would attract the requests they exclude.

import { translate } from "./lexicon";
import { isFiller } from "./query";
import { isChinese, simplify, termsIn, tokenize } from "./tokens";

const OPENING = [
  String.raw`\b(?:not (?:for|intended|suitable|meant|to be used)|(?:do not|don['’]t|never|should not|must not) (?:use|trigger|invoke|apply|activate)|does(?: not|n['’]t) (?:cover|handle|apply))\b`,
  "不适用|不適用|不适合|不適合|不用于|不用於|不要(?:用|使用|触发|觸發|调用|調用)|不负责|不負責|不处理|不處理",
].join("|");
/** The text returns to what the skill is for. */
const RESUMPTION = "[,;，；] ?(?:but |use (?:it |this )?(?:when|for)|适用|適用)";
const PARENTHESIS = String.raw`[(（][^()（）\n]{0,200}[)）]`;
/** A closing bracket ends a clause that started inside the brackets. */
const ENDING = String.raw`(?<!e\.g|i\.e|\bvs)\.(?=\s|$)|[。!)）]|$|(?=${RESUMPTION})`;
/** "To design the test, use measure-experiment." */
const REFERRAL = String.raw`(?<=^|[.;] )(?:for|to|if) [^.;\n]{1,200}, (?:use|see|prefer) [\w\x60/]+-[^.;\n]*`;

const EXCLUSION_CLAUSE = new RegExp(
  `(?:${OPENING})(?:${PARENTHESIS}|(?!${PARENTHESIS}).)*?(?:${ENDING})|${REFERRAL}`,
  "gim",
);
const EXCLUSION_SECTION =
  /^#{1,6} .{0,40}(?:when not to|do not use|don't use|not for|what to avoid|out of scope|不适用|不適用|何时不|不要使用|不要在).*\n(?:(?!#).*(?:\n|$))*/gim;
const NOT_AN_ITEM = new RegExp(
  String.raw`(?:${OPENING})[于於]?|e\.g\.|such as|(?:use|see|prefer) [\w\x60/]+-[^.;)\n]*|(?:\bunless\b|\bexcept\b|除非).*`,
  "gi",
);
/** Matches just before each phrase of a description, so that splitting there loses no text. */
const PHRASE_START = /(?<=[,;，；。、\n]|\. )|(?=\b(?:and|or) |(?<!合)[并並]|[也还還][可能支]|[或和]|以及)/i;
/** “目标不明确” is not excluded by “目标明确”. */
const NEGATION = /\b(?:not|no|without)\b|[不没沒无無非]/i;
/** Naming one of these doesn't narrow what is excluded. */
const GENERIC = termsIn("file document task request 文件 文档 任务");
const REFUSAL = new RegExp(OPENING, "i");

export const isGeneric = (term: string) => GENERIC.has(term);

/** Whether a clause of `ruledOut` says "not for", and isn't only a referral to another skill. */
export const isRefusal = (clause: string) => REFUSAL.test(clause);

/** `wanted` has no "not for" clause, and no phrase that describes a job which such a clause excludes. */
export function splitDescription(description: string): { wanted: string; ruledOut: string } {
  const ruledOut = description.match(EXCLUSION_CLAUSE)?.join("\n") ?? "";
  if (!ruledOut) return { wanted: description, ruledOut };
  const rest = description.replace(EXCLUSION_CLAUSE, " ");
  return { wanted: withoutExcludedPhrases(rest, excludedItemsOf(ruledOut)), ruledOut };
}

/**
 * A phrase is excluded if it says all that an item says. "Not for splitting encrypted PDFs" says more than "splits
 * PDFs", so that phrase stays.
 */
function withoutExcludedPhrases(description: string, items: string[][]): string {
  const phrases = description.split(PHRASE_START).map((text) => ({ text, terms: new Set(keywordsOf(text)) }));
  // Later phrases leave out the subject that the first one names, as in "Reviews contracts and translates them".
  const isSubject = (term: string) => phrases[0]!.terms.has(term);
  const excluded = items.flatMap((item) => {
    const terms = item.filter((term) => !GENERIC.has(term));
    return phrases.filter((phrase, at) => {
      const said = terms.filter((term) => phrase.terms.has(term));

      return (
        !NEGATION.test(phrase.text) &&
        said.length >= Math.max(1, phrase.terms.size / 4) &&
        (at === 0 ? said.length > 1 : !said.every(isSubject)) &&
        terms.every((term) => said.includes(term) || isSubject(term))
      );
    });
  });
  const kept = phrases.filter((phrase) => !excluded.includes(phrase));
  return kept.some(({ terms }) => terms.size > 0) ? kept.map(({ text }) => text).join("") : description;
}

/** The terms of each excluded item. "Not for splitting PDFs or video" has two items. */
export function excludedItemsOf(ruledOut: string): string[][] {
  return ruledOut
    .replace(NOT_AN_ITEM, ",")
    .split(/[,;:()\n，、；：（）]|\b(?:or|nor)\b|或者?|以及/i)
    .map(keywordsOf)
    .filter((terms) => terms.length > 0);
}

/** Leaves out the Chinese pairs that span two words, so that 合同翻译 and 翻译这份合同 have the same terms. */
function keywordsOf(text: string): string[] {
  const boundaries = new Set(
    translate(simplify(text)).flatMap(({ word, start }) => [start, start + word.length]),
  );
  const tokens = tokenize(text).filter(
    ({ term, start, end }) =>
      !isFiller(term) && !(isChinese(term) && end - start === 2 && boundaries.has(start + 1)),
  );
  return [...new Set(tokens.map(({ term }) => term))];
}

export function withoutExclusions(instructions: string): string {
  return instructions.replace(EXCLUSION_SECTION, "");
}
