// login, search, info, install, update and uninstall, through the built command line.

import fs from "node:fs";
import path from "node:path";

import { beforeEach, expect, test } from "vitest";

import { publishAll } from "@/lib/features/registry/publishing/shared/publish-all";
import { deprecateSkill } from "@/lib/features/registry/releases/deprecate-skill";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { sha256 } from "@/lib/platform/digest";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder } from "@/lib/testing/archives";
import { sql, withDatabase } from "@/lib/testing/database";
import { type Files, skillMd, skillSource, writeFiles } from "@/lib/testing/files";
import { logIn } from "@/lib/testing/installing";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { addLiveSkill } from "@/lib/testing/skills";

import { findChanges, hashFiles, placeFiles } from "./place-files";

withDatabase();

let admin: Person;
beforeEach(async () => {
  admin = await addPerson("admin");
});

const loggedIn = async () => (await logIn(await addPerson("viewer"))).run;

async function release(version: string, files: Files) {
  const source = skillSource({
    "SKILL.md": skillMd("tidy", "Tidies a folder.", `version: ${version}`),
    ...files,
  });
  source.files = source.files.map((file) => ({ ...file, executable: file.path === "go.sh" }));
  const upload = { actor: admin, namespace: "default", name: "upload", optionsFor: () => ({}) };
  expect(await publishAll([source], upload)).toMatchObject([{ status: "live" }]);
}
const read = (...parts: string[]) => fs.readFileSync(path.join(...parts), "utf8");

test("a colleague gets the same bytes from the lockfile, and an update never overwrites an edit unasked", async () => {
  const run = await loggedIn();
  await release("1.0.0", { "go.sh": "#!/bin/sh\r\necho 一\n", notes: "a file", "old.txt": "old" });
  const project = newFolder({});
  expect((await run(project, "install", "tidy", "--agent", "codex")).stdout).toMatch(/^installed/);
  const folder = path.join(project, ".agents/skills/tidy");
  expect(fs.statSync(path.join(folder, "go.sh")).mode & 0o100).toBe(0o100);

  await release("1.1.0", { "go.sh": "echo 二\n", "notes/now.md": "a folder" });
  const lockfile = ".agents/skills/skillyard.lock";
  const colleague = newFolder({ [lockfile]: `\uFEFF${read(project, lockfile).replaceAll("\n", "\r\n")}` });
  expect((await run(colleague, "install")).code).toBe(0);
  expect(read(colleague, ".agents/skills/tidy/go.sh")).toBe("#!/bin/sh\r\necho 一\n");

  writeFiles(folder, { "go.sh": "mine", "added.txt": "mine too" });
  expect(await run(project, "update")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("go.sh has local changes"),
  });
  expect([read(folder, "go.sh"), read(folder, "notes")]).toEqual(["mine", "a file"]);
  expect(JSON.parse((await run(project, "update", "--force", "--json")).stdout)).toMatchObject([
    { status: "updated", version: "1.1.0" },
  ]);
  expect(fs.readdirSync(folder).toSorted()).toEqual([
    ".skillyard-installed.json",
    "SKILL.md",
    "added.txt",
    "go.sh",
    "notes",
  ]);
  expect(read(folder, "notes/now.md")).toBe("a folder");
  expect((await run(project, "install", "Tidy@1.0.0")).stdout).toMatch(/^updated/);

  writeFiles(project, { [lockfile]: '{"format": 1, "skills": {}}' });
  expect((await run(project, "install")).stderr).toContain(
    "default/tidy is in .agents/skills and not in its lockfile",
  );
  await run(project, "uninstall", "tidy");
  expect(fs.readdirSync(folder)).toEqual(["added.txt"]);
});

test("line ends that git has converted are no edit, under a receipt from 0.1.0 too", () => {
  const published = {
    "unix.md": "a\nb\n",
    "windows.bat": "a\r\nb\r\n",
    "mixed.sh": "a\r\nb\n",
    "logo.png": "\0\n",
  };
  const wanted = Object.entries(published).map(([path, text]) => ({
    path,
    executable: false,
    bytes: Buffer.from(text),
  }));
  const folder = path.join(newFolder(), "skill");
  placeFiles(folder, wanted, {});
  const files = { ...hashFiles(wanted), "windows.bat": sha256(published["windows.bat"]) };
  writeFiles(folder, {
    "unix.md": "a\r\nb\r\n",
    "windows.bat": "a\nb\n",
    "mixed.sh": "a\r\nb\r\n",
    "logo.png": "\0\r\n",
  });
  expect(findChanges(folder, { files })).toEqual({ edited: ["logo.png"], missing: [] });
  writeFiles(folder, { "logo.png": "\0\n" });
  placeFiles(folder, [{ ...wanted[0]!, bytes: Buffer.from("new\n") }], files);
  expect([fs.readdirSync(folder), read(folder, "unix.md")]).toEqual([["unix.md"], "new\n"]);
});

test("it warns of yanked and deprecated versions, and writes nothing that has the wrong digest", async () => {
  const run = await loggedIn();
  await release("1.0.0", { "a.txt": "one" });
  const project = newFolder({});
  await run(project, "install", "default/tidy", "--dir", ".");
  await release("2.0.0", { "a.txt": "two" });
  await execute(yankVersion, admin, { skill: "default/tidy", version: "1.0.0", reason: "It loses files" });
  expect((await run(project, "install")).stderr).toMatch(/yanked.*It loses files/);
  const replacement = await addLiveSkill({ "SKILL.md": skillMd("neat") });
  await execute(deprecateSkill, admin, { skill: "default/tidy", replacement });
  expect((await run(project, "update")).stderr).toMatch(/deprecated.*default\/neat/);

  await sql("ALTER TABLE blobs DISABLE TRIGGER USER; UPDATE blobs SET bytes = 'TWO' WHERE bytes = 'two'");
  const other = newFolder({});
  expect((await run(other, "install", "default/tidy")).stdout).toContain("doesn't have the digest");
  expect(fs.readdirSync(other)).toEqual([]);
});

test("search and info find a Chinese skill, and no command finds a private one", async () => {
  await addNamespace("hush", "private");
  const run = await loggedIn();
  const id = await addLiveSkill({ "SKILL.md": skillMd("会议纪要", "整理会议纪要。") });
  await addLiveSkill({ "SKILL.md": skillMd("board", "整理董事会的会议纪要。") }, "hush");
  const here = newFolder({});
  expect(JSON.parse((await run(here, "search", "会议纪要", "--json")).stdout)).toMatchObject([{ id }]);
  expect((await run(here, "info", id)).stdout).toContain("整理会议纪要。");
  await run(here, "install", "default/会议纪要");
  expect((await run(here, "uninstall", "会议纪要")).stdout).toMatch(/^removed/);
  expect(fs.readdirSync(path.join(here, ".claude/skills"))).toEqual(["skillyard.lock"]);
  expect((await run(here, "install", "hush/board")).stdout).toContain("not found");
});
