import { describe, expect, test } from "vitest";

import { Refusal } from "@/lib/platform/errors/errors";
import { type Files, skillSource, sourceFiles } from "@/lib/testing/files";

import { readBundle } from "./read-bundle";
import { readTestCases } from "./test-cases";

const read = (files: Files) => readBundle(skillSource(files));
const withFrontmatter = (fields: string) => read({ "SKILL.md": `---\n${fields}\n---\n\n# Body\n` });
const withManifest = (fields: string, files: Files = {}) =>
  read({ "skill.yaml": `description: Does a thing.\n${fields}`, ...files });

describe("what a skill says of itself", () => {
  test("the manifest's fields win over the frontmatter's", async () => {
    const bundle = await read({
      "SKILL.md": "---\nname: first\ndescription: From the frontmatter.\ntags: [Text]\n---\nInstructions.",
      "skill.json": '{\n\t"name": "second_name",\n\t"version": 1.10,\n\t"tags": ["billing"]\n}',
    });
    expect(bundle).toMatchObject({
      name: "second_name",
      slug: "second-name",
      description: "From the frontmatter.",
      version: "1.10.0",
      tags: ["billing", "text"],
      instructions: "Instructions.",
    });
  });

  test("a bare SKILL.md is named by its folder and described by its first paragraph", async () => {
    const bundle = await read({
      "skill.md": "# Title\n\n```\ncode\n```\n\nCounts the\nwords.\n\nMore.",
      "executor.py": "",
    });
    expect(bundle).toMatchObject({ name: "folder-name", description: "Counts the words.", version: null });
    expect(bundle.manifest).toMatchObject({ scripts: ["executor.py"], executor: { function: null } });
  });

  test.each([
    ["值班表", "zhi-ban-biao"],
    ["PDF 转换 Tool", "pdf-zhuan-huan-tool"],
    ["Café_Menu!", "cafe-menu"],
    ["007", "007"],
    ["长城", "chang-cheng"],
    ["重置密码", "chong-zhi-mi-ma"],
    ["信用卡还款", "xin-yong-ka-huan-kuan"],
    ["銀行", "yin-hang"],
    ["执行会议", "zhi-xing-hui-yi"],
    ["Straße", "strasse"],
    ["Отчёт PDF", "folder-name"],
    ["請求書の作成", "folder-name"],
  ])("the name %s gives the slug %s", async (name, slug) => {
    expect(await withFrontmatter(`name: ${name}\ndescription: d`)).toMatchObject({ name, slug });
  });
});

describe("files as people save and type them", () => {
  const clean = "---\nname: rota\ndescription: 排出值班顺序。\n---\nBody\n";
  test.each([
    ["a byte-order mark", `\uFEFF${clean}`],
    ["Windows line ends", clean.replaceAll("\n", "\r\n")],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["a blank line first", `\n${clean}`],
  ])("%s changes nothing, and the bytes are kept", async (_, content) => {
    const bundle = await read({ "SKILL.md": content });
    expect(bundle).toMatchObject({ name: "rota", description: "排出值班顺序。", instructions: "Body\n" });
    expect(bundle.files[0]!.bytes).toEqual(Buffer.from(content));
  });

  test.each([
    ["Looks up trains. Use when: someone asks.", "Looks up trains. Use when: someone asks."],
    ["Fixes ticket #12 and more", "Fixes ticket #12 and more"],
    ["Does a thing.   # a real comment", "Does a thing."],
    ["Use when: asked,\n  over two lines", "Use when: asked, over two lines"],
    ['"Wrapped without\nan indent"', "Wrapped without an indent"],
    ['"Tidy" or "clean"', '"Tidy" or "clean"'],
    ["'It's quoted'", "It's quoted"],
    [">\n  Folded: text", "Folded: text"],
    ["\n  Usage: on the next line #2", "Usage: on the next line #2"],
    ["Wrapped at\nthe margin", "Wrapped at the margin"],
    ["\n  en: English.\n  zh: 中文。", "English. 中文。"],
  ])("description: %s", async (typed, meant) => {
    expect(await withFrontmatter(`description: ${typed}\nname: after`)).toMatchObject({
      description: meant,
      name: "after",
    });
  });

  test("a parameter's description may hold a colon too", async () => {
    const { manifest } = await withManifest(
      "parameters:\n  day:\n    description: For example: Monday\n    type: string",
    );
    expect(manifest.inputSchema.properties).toEqual({
      day: { description: "For example: Monday", type: "string" },
    });
  });
});

describe("how it runs", () => {
  test("the short form of parameters becomes a closed schema, in the author's order", async () => {
    const { manifest } = await withManifest(
      "parameters:\n  zone: { type: string, required: true }\n  type: { type: integer, default: 1 }",
    );
    expect(JSON.stringify(manifest.inputSchema)).toBe(
      '{"type":"object","properties":{"zone":{"type":"string"},"type":{"type":"integer","default":1}},"required":["zone"],"additionalProperties":false}',
    );
  });

  test("a manifest with no entrypoint gets executor.py:main, and the default limits", async () => {
    const { manifest } = await withManifest("", { "executor.py": "" });
    expect(manifest.executor).toMatchObject({
      file: "executor.py",
      function: "main",
      timeoutSeconds: 30,
      memoryMb: 512,
    });
    expect(manifest.approval.expiresInSeconds).toBe(3600);
  });

  test.each([
    ["permissions: { allow: [process.spawn] }", "low"],
    ["permissions: { allow: [http.get] }", "medium"],
    ["permissions: { secrets: [KEY] }", "medium"],
    ["permissions: { allow: [inbox.send] }", "high"],
    ["permissions: { allow: [made.up] }", "high"],
    ["permissions: { allow: [smtp.send], deny: [smtp.send] }", "low"],
    ["permissions: { allow: [database.write, http.get], deny: [database.*] }", "medium"],
    ["risk: High", "high"],
    ["risk: low\npermissions: { allow: [inbox.send] }", "high"],
  ])("%j is %s risk", async (fields, risk) => {
    expect((await withManifest(fields)).risk).toBe(risk);
  });
});

describe("bad input names the file and the cause", () => {
  test.each<[Files, string]>([
    [{ "skill.yaml": "name: a\ntags: [a, b\nversion: 1" }, "skill.yaml, line 3:"],
    [{ "SKILL.md": "---\nname: a\nname: b\n---\nText" }, 'SKILL.md, line 3: "name" appears twice'],
    [{ "SKILL.md": "---\nname: a\nText" }, 'SKILL.md: The frontmatter has no closing "---"'],
    [
      { "skill.json": '{\n"name": "a"\n"tags": []}' },
      'skill.json is not valid JSON at “"tags": []}”, on line 3. Expected “,”.',
    ],
    [{ "skill.json": '{"name": "a"' }, "It ends too early, on line 1. Expected “}”."],
    [
      { "SKILL.md": "name: a\ndescription: b\n---\nText" },
      'The frontmatter needs a line with only "---" above it',
    ],
    [{ "skill.yaml": "description: d\n  version: 2" }, "skill.yaml, line"],
    [{ "SKILL.md": Buffer.from([0xd6, 0xb5, 0xb0, 0xe0]) }, "SKILL.md is not UTF-8"],
    [{ "skill.yaml": "name: a" }, "skill.yaml: A description is required"],
    [{ "skill.yaml": "- a list" }, "skill.yaml: Must contain named fields"],
    [{ "skill.yaml": "description: d", "skill.json": "{}" }, "both skill.json and skill.yaml"],
    [{ "skill.yaml": `description: d\nx: ${"[".repeat(70)}${"]".repeat(70)}` }, "limit of 64 levels"],
    [{ "skill.yaml": `description: d\nx: ${"[".repeat(100_000)}` }, "skill.yaml"],
    [{ "skill.yaml": `description: d\nx:\n${"- ".repeat(100_000)}a` }, "limit of 64 levels"],
    [{ "skill.yaml": "description: d\nx: &x [*x]" }, "limit of 64 levels"],
  ])("case %#", async (files, message) => {
    await expect(read(files)).rejects.toMatchObject({
      code: "invalid_skill",
      message: expect.stringContaining(message),
    });
  });

  test.each([
    ["risk: extreme", "risk: Must be one of: low, medium, high"],
    ["executor: { entrypoint: gone.py:main }", 'executor.entrypoint: The skill has no file "gone.py"'],
    ["executor: { timeout_seconds: long }", "executor.timeout_seconds: Must be a number"],
    ["parameters: { day: { type: weekday } }", "parameters: properties.day.type: Must be one of"],
    [
      "parameters: { day: { type: string, pattern: '(' } }",
      "parameters: A pattern in the schema is not valid",
    ],
    ["input_schema: { $async: true }", "input_schema: $async is not supported"],
    ['approval: { summary: "{{ input. }}" }', "approval.summary: {{ input. }} is not valid JMESPath"],
  ])("%s", async (fields, message) => {
    await expect(withManifest(fields)).rejects.toThrow(message);
  });

  test("a schema that would take seconds to compile is refused, and a long enum is not", async () => {
    const names = Array.from({ length: 10_001 }, (_, index) => `p${index}`);
    await expect(
      withManifest(`parameters:\n${names.map((name) => `  ${name}: int`).join("\n")}`),
    ).rejects.toThrow("skill.yaml: parameters: A schema can have at most 10,000 fields and keywords");
    const { manifest } = await withManifest(`parameters:\n  code:\n    enum: [${names.join()}]`);
    expect(manifest.inputSchema.properties).toEqual({ code: { enum: names } });
  });

  test.each([
    [[{ path: "SKILL.md", size: 2 ** 20 + 1 }], "SKILL.md is larger than the limit of 1 MiB"],
    [[{ path: "big.bin", size: 50_000_001 }], "big.bin is larger than the limit of 50 MB"],
    [
      ["a", "b", "c"].map((path) => ({ path, size: 40_000_000 })),
      "The skill is larger than the limit of 100 MB",
    ],
    [Array.from({ length: 5001 }, (_, index) => ({ path: `${index}`, size: 1 })), "limit of 5,000 files"],
  ])("past a limit, nothing is even read: case %#", async (sizes, message) => {
    const files = sizes.map((file) => ({
      ...file,
      executable: false,
      read: () => Promise.reject(new Error("It was read")),
    }));
    await expect(readBundle({ path: ".", folderName: "a", files })).rejects.toThrow(message);
  });
});

test("the digest follows bytes, paths and executable bits, and not the order of the files", async () => {
  const files = sourceFiles({ "SKILL.md": "Text.", "run.sh": "a" });
  const digestOf = async (list: typeof files) =>
    (await readBundle({ path: ".", folderName: "a", files: list })).digest;
  const original = await digestOf(files);
  expect(await digestOf(files.toReversed())).toBe(original);
  for (const change of [{ executable: true }, { path: "go.sh" }, { read: async () => Buffer.from("b") }]) {
    expect(await digestOf([files[0]!, { ...files[1]!, ...change }])).not.toBe(original);
  }
});

test.each([
  ["input: { pattern: *.txt }", "Unresolved alias"],
  ["name: b", '"name" appears twice, at line 2'],
])("a test case with %s is refused with its cause", (line, cause) => {
  const readCases = () =>
    readTestCases([{ path: "tests/a.yaml", bytes: Buffer.from(`- name: a\n  ${line}`) }]);
  expect(readCases).toThrow(Refusal);
  expect(readCases).toThrow(`tests/a.yaml: ${cause}`);
});

test.each([
  ["Новый отчёт", /^noviy-otchyot$/],
  ["きょうのニュース", /^kyounonyuusu$/],
  ["レポート作成", /^repooto-[\da-f]{8}$/],
  ["보고서", /^[\da-f]{8}$/],
])("%s, in a folder of that name, is romanized as far as it can be read", async (name, slug) => {
  const source = skillSource({ "SKILL.md": `---\nname: ${name}\ndescription: d\n---\n` }, name);
  expect((await readBundle(source)).slug).toMatch(slug);
});

test("a package.json that nests too deep to parse makes the skill unrunnable, and is no server error", async () => {
  const { manifest } = await withManifest("executor: a.js", {
    "a.js": "",
    "package.json": "[".repeat(100_000),
  });
  expect(manifest.needs.flaw).toMatchObject({ key: "package_json_invalid" });
});
