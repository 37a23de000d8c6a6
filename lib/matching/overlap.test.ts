import { expect, test } from "vitest";

import { rankSimilarPairs } from "./overlap";
import { markSharedWording } from "./shared-wording";
import { tokenize } from "./tokens";

const termsOf = (text: string) => tokenize(text).map((token) => token.term);

test("splits English into stems and Chinese into pairs", () => {
  expect(termsOf("Use when parsing the HTMLPages of ＰＤＦ files")).toEqual([
    "pars",
    "html",
    "page",
    "pdf",
    "file",
  ]);
  expect(termsOf("分析nginx日志的报错")).toEqual(["分析", "nginx", "日志", "报错"]);
});

test("ranks alike texts first in either language, and leaves out those that share nothing", async () => {
  const pairs = await rankSimilarPairs([
    "Converts miles to kilometres. Use when someone gives a distance.",
    "把会议录音整理成会议纪要",
    "Convert a distance in kilometres to miles",
    "根据录音生成会议纪要",
    "Waters the office plants. Use when someone asks.",
    "Converts currencies",
  ]);
  expect(pairs.slice(0, 2).map(({ pair }) => pair)).toEqual([
    [0, 2],
    [1, 3],
  ]);
  expect(pairs.flatMap(({ pair }) => pair)).not.toContain(4);
});

test("scores by the cosine of TF-IDF vectors", async () => {
  const [same] = await rankSimilarPairs(["apple pear", "pear apple"]);
  expect(same!.score).toBeCloseTo(1);
  // "apple" is in both, with weight 1; each other word is in one, with weight 1 + ln(3/2).
  const [half] = await rankSimilarPairs(["apple pear", "apple plum"]);
  expect(half!.score).toBeCloseTo(1 / (1 + (1 + Math.log(1.5)) ** 2));
});

test("marks shared wording without changing the text", () => {
  const text = "Counts words quickly. 统计文章字数";
  const segments = markSharedWording(text, new Set(termsOf("count a word, 统计字数")));
  expect(segments.map((segment) => segment.text).join("")).toBe(text);
  expect(segments.filter((segment) => segment.shared).map((segment) => segment.text)).toEqual([
    "Counts words",
    "统计",
    "字数",
  ]);
});
