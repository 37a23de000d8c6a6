import { expect, test } from "vitest";

import { findConflict, hasConflict, mergeText } from "./merge-text";
import { canKeepBoth, changeForm, type FormChange, readForm, type SkillTexts } from "./skill-form";

test.each([
  ["edits apart", "a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\nd\n", "A\nb\nC\nd\n"],
  ["neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  [
    "two sentences",
    "Be kind. Be brief.",
    "Be very kind. Be brief.",
    "Be kind. Be exact.\nSign. ",
    "Be very kind. Be exact.\nSign. ",
  ],
  [
    "Chinese sentences",
    "先道歉。再退款。",
    "先诚恳道歉。再退款。",
    "先道歉。再换货😀。",
    "先诚恳道歉。再换货😀。",
  ],
  ["the same edit twice", "a\nb\nc", "A\nb\nc", "A\nb\nC", "A\nb\nC"],
  [
    "lines that are names in every object",
    "x\nconstructor\n__proto__\ny",
    "X\nconstructor\n__proto__\ny",
    "x\nconstructor\n__proto__\ny\nz",
    "X\nconstructor\n__proto__\ny\nz",
  ],
])("%s merge cleanly", (_, base, first, second, merged) => {
  expect(mergeText(base, first, second)).toBe(merged);
});

test("a conflict keeps both sides, also in text that is too repetitive to compare", () => {
  expect(findConflict(mergeText("a\nb\nc", "a\n一\nc", "a\n二\nc"))).toEqual({
    before: "a\n",
    first: "一\n",
    second: "二\n",
    after: "c",
  });
  for (const [base, first, second] of [
    ["v: 1.0.0", "v: 1.1.0", "v: 1.0.1"],
    ["三十天内", "五十天内", "三十五天内"],
    ["a\nb c\nd", "a\nd", "a\nb c e\nd"],
  ] as const)
    expect(hasConflict(mergeText(base, first, second))).toBe(true);
  const blank = "\n".repeat(200_000);
  const merged = mergeText(`a${blank}z`, `A${blank}z`, `a${blank}\nZ`);
  expect([hasConflict(merged), merged.includes("A"), merged.includes("Z")]).toEqual([true, true, true]);
});

test("typing on after a conflict changes one's own side, and nests no second conflict", () => {
  const conflicted = mergeText("a\nb\nc", "a\n一\nc", "a\n二\nc");
  const continued = mergeText("a\n二\nc", mergeText("a\n一\nc", conflicted, "a\n一\n三\nc"), "a\n二四\nc");
  expect(findConflict(continued)).toEqual({ before: "a\n", first: "一\n三\n", second: "二四\n", after: "c" });
  const alike = mergeText("a b", "a\n一 b", "a\n二 b");
  expect(mergeText("a\n二 b", alike, "a\n二四 b")).toBe(alike.replace("二", "二四"));
  const typedOn = conflicted.replace("二", "二四");
  expect(mergeText(conflicted, typedOn, "a\n二\nc")).toBe("a\n二四\nc");
  expect(mergeText(conflicted, typedOn, "a\n一\nc")).toBe(typedOn);
});

test.each([
  ["SKILL.md", "---\ndescription: @\n---\n", false],
  ["skill.yaml", "parameters:\n  日期: @\n", false],
  ["SKILL.md", "---\ntriggers:\n  - Note: @\n---\n", true],
  ["SKILL.md", "---\nname: a\n---\nNote: @\n", true],
])("both sides are kept only where no field would repeat: %s %j", (path, text, expected) => {
  const merged = mergeText(text, text.replace("@", "a"), text.replace("@", "b"));
  expect(canKeepBoth(path, findConflict(merged)!)).toBe(expected);
});

const apply = (texts: SkillTexts, ...changes: FormChange[]) =>
  changes.reduce((all, change) => ({ ...all, ...changeForm(all, change)! }), texts);

test("the form changes its own fields, and keeps the rest and their comments", () => {
  const skillMd = (description: string, last: string) =>
    `---\n# Ours.\nname: memo\n${description}\n\n# Legal says so.\nlicense:   MIT\nallowed-tools: [Read,Grep]\nmetadata:\n  version: 1.10 # bumped\n  triggers:\n    - write a memo # the usual one\n    - ${last}\n---\n\n# Memo\n`;
  const edited = apply(
    { "SKILL.md": skillMd("description: Use when: memos", "old") },
    { field: "description", value: "写备忘录: #1 $&" },
    { field: "examples", value: ["write a memo", "true"] },
  );
  expect(edited).toEqual({ "SKILL.md": skillMd('description: "写备忘录: #1 $&"', '"true"') });
  expect(readForm(edited)).toMatchObject({ version: "1.10", instructions: { body: "# Memo\n" } });
});

test.each<SkillTexts>([
  { "SKILL.md": "Just text.\n" },
  { "SKILL.md": "---\nName: a\ndescription: >\n  Two\n\n  parts.\nmetadata:\ntriggers:\n- one\n---\nText." },
  {
    "SKILL.md": "---\ndescription: a\ntriggers: [b]\n---\n",
    "skill.yaml": "description: c\ntriggers: [d]\nparameters:",
  },
  { "skill.json": '{\n  // Ours.\n  "name": "a", "description": "b"\n}' },
])("every field reads back as it was set in %j", (texts) => {
  const values = { name: "周报 2", description: "First.\n---\nSecond: 'x'", examples: ["- a: b", "12"] };
  const edited = apply(
    texts,
    { field: "name", value: values.name },
    { field: "description", value: values.description },
    { field: "examples", value: values.examples },
    { field: "parameter", name: "a", value: { type: "string" } },
    { field: "parameter", name: "b", value: { type: "file" } },
    { field: "parameter", name: "a", value: { name: "日期", required: true, description: "When" } },
    { field: "parameter", name: "b", value: null },
  );
  expect(readForm(edited)).toMatchObject({
    ...values,
    parameters: [{ name: "日期", type: "string", required: true, description: "When" }],
  });
  expect(readForm(edited)!.instructions?.body).toBe(readForm(texts)!.instructions?.body);
});

test("a parameter keeps what the form doesn't show, and the form leaves alone what it can't keep", () => {
  const manifest = "parameters:\n  tone: { type: string, enum: [a, b] } # Short.\n  count: int\n";
  const edited = apply(
    { "skill.yaml": manifest },
    { field: "parameter", name: "tone", value: { required: true } },
    { field: "parameter", name: "count", value: { description: "How many" } },
  );
  expect(edited["skill.yaml"]).toBe(
    "parameters:\n  tone: { type: string, enum: [ a, b ], required: true } # Short.\n  count: { type: integer, description: How many }\n",
  );
  expect(readForm({ "skill.yaml": "parameters: { type: object }" })!.parameters).toBeNull();
  expect(readForm({ "SKILL.md": "---\nname: [a\n" })).toBeNull();
});
