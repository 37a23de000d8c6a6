const WORDS_A_MINUTE = 230;
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}]|(?<=\p{L})['’-](?=\p{L}))+/gu;
// A full stop ends a sentence only before a space, so that 3.14 is not two.
const SENTENCE_END = /[.!?]\s|[。！？]|\n\s*\n/;

/** @param {{ text: string }} input */
export function main({ text }) {
  const words = text.match(WORD)?.length ?? 0;
  const sentences = text.split(SENTENCE_END).filter((part) => /[\p{L}\p{N}]/u.test(part)).length;
  return { words, sentences, reading_seconds: Math.ceil((words / WORDS_A_MINUTE) * 60) };
}
