// Whether one skill's "not for" line gives a job to another skill.

import { memoize } from "es-toolkit";

import { withWhenToUse } from "@/lib/engine/bundle/manifest/invocation";

import { excludedItemsOf, isGeneric, isRefusal, splitDescription } from "./exclusions";
import { translate } from "./lexicon";
import { type ComparedSkill, isInChinese } from "./likeness";
import { isChinese, simplify, termsIn } from "./tokens";

const FIRST_SENTENCE = /^.{0,200}?(?:[.!?](?:\s|$)|[。！？\n]|$)|^.{0,200}/s;

const stemsOf = (text: string) => translate(simplify(text)).flatMap(({ stems }) => stems);

interface Wording {
  lines: string;
  /** The terms of each job that the lines exclude. */
  items: string[][];
  /** The terms of the name and the rest of the description. */
  terms: Set<string>;
  /** Those of the name and the first sentence, which state the main job, and their translations. */
  main: Set<string>;
  translated: Set<string>;
  isChinese: boolean;
}

function readWording(skill: ComparedSkill): Wording {
  const { wanted, ruledOut } = splitDescription(withWhenToUse(skill));
  // "To run the test, use test-runner" shows the way to another skill, but turns no request down.
  const lines = ruledOut.split("\n").filter(isRefusal).join("\n");
  const main = `${skill.name} ${FIRST_SENTENCE.exec(wanted)![0]}`;
  return {
    lines,
    items: excludedItemsOf(lines).map((item) => item.filter((term) => !isGeneric(term))),
    terms: termsIn(`${skill.name} ${wanted}`),
    main: termsIn(main),
    translated: new Set(stemsOf(main)),
    isChinese: isInChinese(skill),
  };
}

export function createExclusionCheck(): (ours: ComparedSkill, theirs: ComparedSkill) => boolean {
  const wordingOf = memoize(readWording);
  return (ours, theirs) => {
    const { lines, items } = wordingOf(ours);
    if (!lines) return false;
    const isNameable = theirs.slug !== ours.slug && /[-_]|\p{Script=Han}/u.test(theirs.name);
    return (
      mentions(lines, theirs.id) ||
      (isNameable && mentions(lines, theirs.name)) ||
      items.some((item) => isTheirJob(item, wordingOf(ours), wordingOf(theirs)))
    );
  };
}

/** A long description has many words by chance, so it must have most of the item's. Its main job needs only half. */
function isTheirJob(item: string[], ours: Wording, theirs: Wording): boolean {
  const isInMain = (term: string) =>
    theirs.main.has(term) ||
    (isChinese(term)
      ? !theirs.isChinese && stemsOf(term).some((stem) => theirs.main.has(stem))
      : theirs.isChinese && theirs.translated.has(term));
  const said = item.filter((term) => theirs.terms.has(term) || isInMain(term));
  // Words that the skill also uses of itself, such as "PDF", don't tell whose job is meant.
  const telling = item.filter((term) => !ours.terms.has(term));
  if (telling.length === 0) return said.length > 1 && said.length === item.length;
  return (
    (said.length > 1 && 3 * said.length >= 2 * item.length && telling.some((term) => said.includes(term))) ||
    (2 * said.length >= item.length && 2 * telling.filter(isInMain).length >= telling.length)
  );
}

/** "pdf-merge" is not mentioned by "pdf-merge-fast". */
function mentions(text: string, name: string): boolean {
  const parts = text.split(name);
  return parts.slice(1).some((after, at) => !/^[\w-]/.test(after) && !/[\w-]$/.test(parts[at]!));
}
