import { describe, expect, test } from "vitest";

import { inEnglish } from "@/lib/platform/messages/translator";
import { type Files, skillMd, sourceFiles } from "@/lib/testing/files";

import { readBundle } from "../read-bundle";
import { findSkills, sourceRoot } from "./find-skills";
import { selectFiles } from "./select-files";

async function layoutOf(files: Files) {
  const skills = await findSkills(sourceFiles(files), "upload.zip");
  return skills.map((skill) => `${sourceRoot(skill)}: ${skill.files.map((file) => file.path).join(" ")}`);
}

const readAll = async (files: Files, name = "upload.zip") =>
  Promise.all((await findSkills(sourceFiles(files), name)).map(readBundle));

test("finds skills at any depth, in any letter case", async () => {
  expect(
    await layoutOf({ "README.md": "", "x/y/Skill.MD": "", "x/y/a/b.txt": "", "z/SKILL.YML": "" }),
  ).toEqual(["x/y: Skill.MD a/b.txt", "z: SKILL.YML"]);
});

test("a nested skill is its own, and a part of the one around it only if that refers to it", async () => {
  const files = {
    "SKILL.md": "Read used/SKILL.md first.",
    "used/SKILL.md": "",
    "used/a.txt": "",
    "other/SKILL.md": "",
    "templates/basic/SKILL.md": "",
  };
  expect(await layoutOf(files)).toEqual([
    ".: SKILL.md used/SKILL.md used/a.txt templates/basic/SKILL.md",
    "other: SKILL.md",
    "used: SKILL.md a.txt",
  ]);
});

test("version folders are one skill's versions, oldest first, each with its changelog", async () => {
  const manifest = "description: Writes a card.";
  const bundles = await readAll({
    "card/v10/skill.yaml": manifest,
    "card/v10/CHANGELOG": "Shorter.\n",
    "card/v2/skill.yaml": `${manifest}\nversion: 2.1`,
    "card/V1/skill.yaml": manifest,
    "card/v11.0.0-beta.1/skill.yaml": manifest,
    "card/CHANGELOG.md": "# Changes\n\n## [2.1.0] - 2030-01-01\n\nWarmer.\n\n## v1\nThe first.",
  });
  expect(bundles.map(({ slug, version, changelog }) => [slug, version, changelog])).toEqual([
    ["card", "1.0.0", "The first."],
    ["card", "2.1.0", "Warmer."],
    ["card", "10.0.0", "Shorter."],
    ["card", "11.0.0-beta.1", null],
  ]);
  await expect(readAll({ "card/v2/skill.yaml": `${manifest}\nversion: 1.0.0` })).rejects.toThrow(
    "says version 1.0.0, but its folder is v2",
  );
});

test.each([
  [{ "my-skill-main/SKILL.md": "Text." }, "my-skill-main.zip", "my-skill"],
  [{ "SKILL.md": "Text." }, "tool.v2.tar.gz", "tool.v2"],
  [{ "SKILL.md": "# Word Tally\n\nText." }, "download (2).zip", "Word Tally"],
])("a skill with no name, as %j in %s, is called %s", async (files, upload, name) => {
  expect((await readAll(files, upload))[0]!.name).toBe(name);
});

test("a client sends the skills' files alone, and leaves behind a skill that is too large", async () => {
  const [big, ...rest] = sourceFiles({
    "a/big.bin": "",
    "a/SKILL.md": "",
    "b/SKILL.md": "",
    "b/.env": "",
    "video.mp4": "",
  });
  const { files, refused } = await selectFiles([{ ...big!, size: 2e9 }, ...rest], "tree");
  expect(files.map((file) => file.path)).toEqual(["b/SKILL.md"]);
  expect(refused).toMatchObject([
    { path: "a", error: { key: "file_too_large", params: { name: "big.bin" } } },
  ]);
});

describe("mirrors", () => {
  const text = skillMd("tide");
  const real = { "skills/tide/SKILL.md": text, "skills/tide/a.txt": "A" };
  const mirrorLinks = {
    ".claude/skills/tide": "../../skills/tide",
    ".agents/skills/tide/SKILL.md": "../../../skills/tide/SKILL.md",
    ".cursor/skills": "../skills",
    ".codex/skills/tide/SKILL.md": "../../../.cursor/skills/tide/SKILL.md",
  };
  async function foldersOf(files: Files, links: Files = {}) {
    const listed = [...sourceFiles(files), ...sourceFiles(links).map((file) => ({ ...file, link: true }))];
    return (await findSkills(listed, "repo")).map((skill) => `${skill.path}: ${skill.files.length}`);
  }

  test.each<[string, Files, Files]>([
    [
      "copies",
      { ".agents/skills/tide/SKILL.md": text, ".claude/skills/tide/SKILL.md": text.replaceAll("\n", "\r\n") },
      {},
    ],
    ["links", {}, mirrorLinks],
    ["the files that git on Windows makes of links", mirrorLinks, {}],
  ])("that are %s give one skill, from the real folder", async (_, files, links) => {
    expect(await foldersOf({ ...files, ...real }, links)).toEqual(["skills/tide: 2"]);
  });

  test("may point at an agent's folder, or at a skill that is the whole repository", async () => {
    expect(
      await foldersOf(
        { ".agents/skills/tide/SKILL.md": text },
        { "skills/tide/SKILL.md": "../../.agents/skills/tide/SKILL.md" },
      ),
    ).toEqual([".agents/skills/tide: 1"]);
    expect(
      await foldersOf(
        { "SKILL.md": text, ".agents/skills/tide/SKILL.md": text },
        { ".claude/skills/tide": "../.." },
      ),
    ).toEqual([".: 1"]);
  });

  test("may be at the top of the repository and under skills/, either way round", async () => {
    expect(await foldersOf({ "SKILL.md": text, "a.txt": "A", ...real })).toEqual([".: 2"]);
    expect(await foldersOf({ "README.md": "", ...real }, { "SKILL.md": "skills/tide/SKILL.md" })).toEqual([
      "skills/tide: 2",
    ]);
  });

  test("are known beside a translation of the same name", async () => {
    const others = { "docs/zh/tide/SKILL.md": `${text}潮汐`, ".claude/skills/tide/SKILL.md": text };
    expect(await foldersOf({ ...others, ...real })).toEqual(["docs/zh/tide: 1", "skills/tide: 2"]);
  });

  test("hand Codex's metadata to the real folder", async () => {
    const copy = { ".agents/skills/tide/SKILL.md": text, ".agents/skills/tide/agents/openai.yaml": "" };
    expect(await layoutOf({ ...copy, ...real })).toEqual(["skills/tide: SKILL.md a.txt agents/openai.yaml"]);
  });

  test("that differ are not dropped, and come after the real folder", async () => {
    expect(await foldersOf({ ".claude/skills/tide/SKILL.md": `${text}More.`, ...real })).toEqual([
      "skills/tide: 2",
      ".claude/skills/tide: 1",
    ]);
  });
});

test("a marketplace's plugins and what they leave out are known, also from the files that a client sends", async () => {
  const plugins = [
    { name: "docs", source: "./", skills: ["./skills/pdf"], version: "3.0.0" },
    { name: "cider", source: "./plugins/cider" },
    { name: "chores", source: "./plugins/chores" },
    { name: "remote", source: { source: "github", repo: "a/b" } },
  ];
  const listed = sourceFiles({
    ".claude-plugin/marketplace.json": JSON.stringify({ plugins }),
    "plugins/chores/agents/sweeper.md": "",
    "plugins/cider/.claude-plugin/plugin.json": '{"name": "cider", "version": "2.3.0", "hooks": "./h.json"}',
    "plugins/cider/.mcp.json": "private",
    "plugins/cider/commands/bottle.md": "",
    "plugins/cider/skills/setup/SKILL.md": "",
    "skills/pdf/SKILL.md": "",
    "template/SKILL.md": "",
  });
  const sent = (await selectFiles(listed, "repo")).files;
  expect(sent.find(({ path }) => path.endsWith(".mcp.json"))?.size).toBe(0);
  for (const files of [listed, sent])
    expect(
      (await findSkills(files, "repo")).map(({ plugin, notes }) => [
        plugin,
        notes?.map((note) => inEnglish(note)).join(" "),
      ]),
    ).toEqual([
      [
        { name: "cider", version: "2.3.0" },
        expect.stringContaining(".mcp.json, commands/bottle.md, and plugin.json#hooks"),
      ],
      [{ name: "docs", version: "3.0.0" }, ""],
      [undefined, expect.stringMatching(/chores: agents\/sweeper.md.*: remote/)],
    ]);
});
