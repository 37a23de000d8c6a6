import { expect, test } from "vitest";

import { inEnglish } from "@/lib/platform/messages/translator";
import { startModel } from "@/lib/testing/servers";

import { checkAssertion } from "./assertions";
import type { ExpectationType } from "./cases";
import { judgeAnswer } from "./judge";
import { readEvaluationCases } from "./read-cases";

function read(files: Record<string, unknown>) {
  const { cases, problems } = readEvaluationCases(
    Object.entries(files).map(([path, content]) => ({
      path,
      bytes: Buffer.from(typeof content === "string" ? content : JSON.stringify(content)),
    })),
  );
  return { cases, problems: problems.map(({ file, message }) => `${file}: ${inEnglish(message)}`) };
}

const byModel = (value: string, weight = 1) => ({ type: "model" as const, value, weight });

test("reads each format in evals/, and skips golden cases and other files", () => {
  const { cases, problems } = read({
    "evals/evals.json": {
      evals: [
        {
          id: 1,
          prompt: "a",
          expected_output: "A table",
          files: ["evals/files/a.csv"],
          expectations: ["Has totals"],
        },
        { id: "short", prompt: "b", expected_output: "A poem", files: ["files"], assertions: [] },
        {
          question: "c",
          expected_behavior: [
            { name: "x", text: "Asks first" },
            { type: "contains_pattern", text: "Counts", pattern: "\\d" },
          ],
        },
        { query: "d", should_trigger: true },
      ],
    },
    "evals/files/a.csv": "1",
    "evals/golden.json": [{ query: "e", should_trigger: false }],
    "evals/summary.json": "{ not even JSON",
    "evals/refund/task.md": "Refund it.",
    "evals/refund/inputs/order.txt": "7",
    "evals/refund/criteria.json": {
      context: "Refunds",
      checklist: [
        { name: "n", description: "Is polite", max_score: 70 },
        { criterion: "Is short", max_score: 30 },
      ],
    },
  });
  expect(problems).toEqual([]);
  expect(cases).toMatchObject([
    {
      prompt: "a",
      reference: "A table",
      files: ["evals/files/a.csv"],
      expectations: [byModel("Has totals")],
    },
    { name: "short", files: ["evals/files/a.csv"], expectations: [byModel("A poem")] },
    { prompt: "c", expectations: [byModel("Asks first"), { type: "regex", value: "\\d" }] },
    {
      name: "refund",
      prompt: "Refund it.",
      files: ["evals/refund/inputs/order.txt"],
      expectations: [byModel("Is polite", 70), byModel("Is short", 30)],
    },
  ]);
});

const good = { prompt: "a", expectations: ["b"] };

test.each<[unknown, RegExp, number]>([
  ['{\n"evals": [}', /line 2 is not valid/, 0],
  [{ tests: [] }, /a list of cases named evals/, 0],
  [[good, { expectations: ["b"] }], /Case 2: prompt: This field is required/, 1],
  [[good, null], /Case 2: prompt/, 1],
  [[{ ...good, files: ["gone.pdf"] }], /"gone.pdf" is not an input file/, 0],
  [[{ ...good, files: ["evals/evals.json"] }], /is not an input file/, 0],
  [[{ ...good, expectations: [{ type: "regex", value: "(" }] }], /not a valid regular expression/, 0],
  [[{ ...good, expectations: [{ type: "file_exists", value: "a" }] }], /Must be one of: model, contains/, 0],
  [Array.from({ length: 51 }, () => good), /Only the first 50/, 50],
])("a bad evals.json names its cause, and keeps its good cases: %#", (content, problem, kept) => {
  const { cases, problems } = read({ "evals/evals.json": content });
  expect([cases.length, ...problems]).toEqual([kept, expect.stringMatching(problem)]);
});

test.each<[ExpectationType, string, string, boolean | null]>([
  ["contains", "total: 5", "ＴＯＴＡＬ： 5", true],
  ["not_contains", "赔偿", "我们会赔偿", false],
  ["equals", "yes", " Yes\n", true],
  ["equals", "yes", "yes, but", false],
  ["regex", "(?im)^a\\-b$", "x\nA-B", true],
  ["not_regex", "\\p{Script=Han}", "你好", false],
  ["regex", "^(a+)+$", `${"a".repeat(60)}!`, null],
  ["json", "", '```json\n{"a": 1}\n```', true],
  ["json", "", "{a: 1}", false],
  ["max_length", "2", "😀好", true],
])("%s %s on %s is %s", (type, value, answer, passed) => {
  expect(checkAssertion({ type, value, weight: 1 }, answer).passed).toBe(passed);
});

test("a judge that fails or skips an expectation fails nothing, and no answer meets nothing", async () => {
  const { received } = await startModel(
    'Sure: {"results": [{"number": 2, "met": "false"}, {"number": 1, "met": true, "reason": "So it is"}]}',
    '{"results": [{"number": 1, "met": true}, {"number": 2, "met": "perhaps"}]}',
    (_, response) => response.writeHead(400).end("{}"),
  );
  const expectations = [byModel("a"), { type: "not_contains" as const, value: "z", weight: 1 }, byModel("b")];
  const evaluationCase = { name: "", prompt: "p", files: [], reference: "", source: null, expectations };
  const judge = async (answer: string) =>
    (await judgeAnswer(evaluationCase, { answer, steps: [] }, new AbortController().signal)).map(
      ({ passed }) => passed,
    );
  expect(await judge("x")).toEqual([true, true, false]);
  expect(await judge("x")).toEqual([true, true, null]);
  expect(await judge("x")).toEqual([null, true, null]);
  expect(await judge("")).toEqual([false, false, false]);
  expect(received).toHaveLength(3);
});
