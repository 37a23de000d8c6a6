import { expect, test } from "vitest";

import { splitDescription } from "./exclusions";
import { Comparison } from "./likeness";
import { passagesOf } from "./meaning";
import { findOverlaps, keyOf } from "./overlap";
import { scoreRequest } from "./ranking";
import { markSharedTerms } from "./shared-terms";
import { SkillIndex } from "./skill-index";
import { tokenize } from "./tokens";

const termsOf = (text: string) => tokenize(text).map((token) => token.term);

/** Each skill's id is its place in the list. */
async function rankPairs(texts: (string | [description: string, instructions: string])[]) {
  const index = new SkillIndex();
  const skills = texts.map((text, at) => {
    const [description, instructions = ""] = [text].flat() as [string, string?];
    const skill = { name: "", slug: `${at}`, description, tags: [], examples: [], instructions };
    return { ...skill, id: `${at}`, namespace: "default", risk: "low", slot: index.add(skill) };
  });
  const found = await findOverlaps(
    new Comparison({ index, skills, withInstructions: async (some) => some }),
    skills,
  );
  const pairs = found.flatMap(({ overlaps }) => overlaps).toSorted((a, b) => b.score - a.score);
  return new Map(pairs.map((pair) => [keyOf(pair), pair]));
}

test("splits English into stems and Chinese into pairs", () => {
  expect(termsOf("Use when parsing the HTMLPages of ＰＤＦ files")).toEqual([
    "pars",
    "html",
    "page",
    "pdf",
    "file",
  ]);
  expect(termsOf("PDFs pdfs APIs 會議")).toEqual(["pdf", "pdf", "api", "会议"]);
  expect(termsOf("分析nginx日志的报错")).toEqual(["分析", "nginx", "日志", "报错"]);
});

test("ranks similar texts first in either language, and leaves out those that share nothing", async () => {
  const pairs = await rankPairs([
    "Converts miles to kilometres. Use when someone gives a distance.",
    "把会议录音整理成会议纪要",
    "Convert a distance in kilometres to miles",
    "根据录音生成会议纪要",
    "Waters the office plants. Use when someone asks.",
    "Converts currencies",
  ]);
  expect([...pairs.keys()]).toEqual(["0 2", "1 3", "0 5", "2 5"]);
});

test("a small catalog on one subject is not one big conflict", async () => {
  const pairs = await rankPairs(Array.from({ length: 20 }, (_, at) => `Sales pipeline a${at} b${at}`));
  expect(Math.max(...Array.from(pairs.values(), ({ score }) => score))).toBeLessThan(0.2);
});

test("the same description is a conflict whatever the instructions say, and so are the same instructions", async () => {
  const [first, second, third] = ["a", "b", "c"].map((letter) =>
    Array.from({ length: 300 }, (_, at) => `${letter}${at}`).join(" "),
  );
  const pairs = await rankPairs([
    ["Waters the office plants.", first!],
    ["Waters office plants.", second!],
    ["Files expenses.", third!],
    ["Books flights.", third!],
  ]);
  expect([...pairs].filter(([, { score }]) => score > 0.85).map(([key]) => key)).toEqual(["0 1", "2 3"]);
});

test.each([
  ["Not for turning PDFs into Word documents.", "Converts PDF files to Word.", true],
  ["Not for translating PDFs.", "翻译 PDF 文件。", true],
  ["不适用于翻译。", "Translates a PDF.", true],
  ["Not for large files.", "Merges PDF files.", false],
  ["Not for data.", "Merges PDF files. Keeps their data.", false],
  ["Not for splitting encrypted PDFs.", "Merges PDFs. Not for splitting encrypted PDFs.", false],
])("“%s” sets a skill apart from “%s”: %s", async (line, other, isApart) => {
  const pairs = await rankPairs([`Merges PDFs. ${line}`, other]);
  expect(pairs.get("0 1")!.toldApartBy).toEqual(isApart ? ["0"] : []);
});

test.each([
  ["Merges PDFs. Not for .docx files. Use when asked.", "Not for .docx files."],
  ["Merges PDFs (do NOT use for Word), quickly.", "do NOT use for Word)"],
  ["Not for Word, but for PDFs.", "Not for Word"],
  ["Plans a test. To run it, use test-runner.", "To run it, use test-runner"],
  ["整理会议。不适用于翻译，适用于录音。", "不适用于翻译"],
  ["整理會議。不適用於翻譯。", "不適用於翻譯。"],
  ["Finds what is not formatted.", ""],
])("%s rules out: %s", (description, ruledOut) => {
  expect(splitDescription(description).ruledOut).toBe(ruledOut);
});

test("marks shared wording without changing the text", () => {
  const text = "Counts words quickly. 统计文章字数";
  const segments = markSharedTerms(text, new Set(termsOf("count a word, 统计字数")));
  expect(segments.map((segment) => segment.text).join("")).toBe(text);
  expect(segments.filter((segment) => segment.shared).map((segment) => segment.text)).toEqual([
    "Counts words",
    "统计",
    "字数",
  ]);
});

test.each([
  ["Merges PDFs and splits PDFs. Not for splitting PDFs.", "Merges PDFs"],
  ["Merges PDFs and splits PDFs. Not for splitting encrypted PDFs.", "Merges PDFs and splits PDFs."],
  ["Merges PDFs. Not for merging PDFs.", "Merges PDFs."],
  ["Reads scans (fast). Not for Word (use word-reader), video (any kind) or audio.", "Reads scans (fast)."],
  ["合并报表，也可以翻译报表。不适用于报表翻译。", "合并报表，"],
  ["迭代产品，适用于目标不明确的场景。不适用于目标明确。", "迭代产品，适用于目标不明确的场景。"],
])("%s is for: %s", (description, wanted) => {
  expect(splitDescription(description).wanted.trim()).toBe(wanted);
});

test("a skill's passages are its description, its examples, and what it lists under when to use it", () => {
  const instructions =
    "## When to use\n- A **scan** is unreadable\n## When not to use\n- Photos\n## Steps\n1. Open the file";
  const description = 'Reads scans, as in "what does this say". Not for video.';
  expect(
    passagesOf({
      name: "scanReader-pro",
      slug: "",
      description,
      tags: [],
      examples: ["read it"],
      instructions,
    }),
  ).toEqual([
    'scan Reader pro: Reads scans, as in "what does this say".',
    "read it",
    "what does this say",
    "A scan is unreadable",
  ]);
});

test("a word counts once for a skill that has it in both languages", () => {
  const index = new SkillIndex();
  const slots = ["Merges lists. 排序", "Merges lists. 合并", "Sorts lists. 合并"].map((description) =>
    index.add({ name: "", slug: "", description, tags: [], examples: [], instructions: "" }),
  );
  const [english, both, chinese] = scoreRequest({ index, scope: index.scopeOf(slots) }, "merge");
  expect([both, chinese! > 0]).toEqual([english, true]);
});

test.each([
  ["daima-shencha", "代码审查"],
  ["dai-ma-shen-cha", "代码审查"],
  ["pingshen", "评审"],
  ["daima-review", "daima review"],
  ["hetong", "hetong"],
])("the name %s is embedded as %s", (name, expected) => {
  const skill = {
    name,
    slug: name,
    description: "审查代码。",
    tags: [],
    examples: [],
    instructions: "# 评审",
  };
  expect(passagesOf(skill)).toEqual([`${expected}: 审查代码。`]);
});
