const FILLER = new Set(
  `a about an and any are at be can could do does for from get have how i i'm if in is it many me much my need of on or our
  please should tell that the there to we what what's when where which who why will with would you
  我 我们 我的 你 的 了 吗 呢 吧 是 在 有 要 想 请 请问 怎么 怎样 如何 什么 哪里 多少 可以 能 应该 一下 和 怎么办 办`.split(
    /\s+/,
  ),
);

/** @param {{ question: string }} input */
export function main({ question }) {
  const plain = question.normalize("NFKC").toLowerCase().replaceAll("’", "'");
  const words = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(plain)]
    .filter(({ segment, isWordLike }) => isWordLike && !FILLER.has(segment))
    .map(({ segment }) => segment.replace(/(?<=[a-z]{4})(ing|ed|es|e|s|'s)$/, ""));
  return { terms: [...new Set(words)] };
}
