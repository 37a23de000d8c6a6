// Recall, collections and holders, through the built command line.

import fs from "node:fs";
import path from "node:path";

import { beforeAll, expect, test } from "vitest";

import { listHolders } from "@/lib/features/agents/installs/list-holders";
import { setGroup } from "@/lib/features/identity/groups/set-group";
import { deleteCollection } from "@/lib/features/registry/collections/delete-collection";
import { requireCollection } from "@/lib/features/registry/collections/require-collection";
import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { setLabel } from "@/lib/features/registry/releases/set-label";
import { setMinimumVersion } from "@/lib/features/registry/releases/set-minimum-version";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newFolder } from "@/lib/testing/archives";
import { sql, withDatabase } from "@/lib/testing/database";
import { skillMd, writeFiles } from "@/lib/testing/files";
import { logIn } from "@/lib/testing/installing";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { publish } from "@/lib/testing/skills";

withDatabase("file");

let admin: Person;
beforeAll(async () => {
  await addNamespace("hush", "private");
  admin = await addPerson("admin");
});

const SKILLS = ".claude/skills";
const release = (name: string, version = "1.0.0", more = "", namespace = "default") =>
  publish(
    admin,
    { "SKILL.md": skillMd(name, `Does ${name}.`, `version: ${version}\n${more}`) },
    { namespace },
  );
const yank = (skill: string) => execute(yankVersion, admin, { skill, version: "1.0.0", reason: "It leaks" });
const read = (...parts: string[]) => fs.readFileSync(path.join(...parts), "utf8");
const installedIn = (project: string) =>
  fs
    .readdirSync(path.join(project, SKILLS))
    .filter((name) => name !== "skillyard.lock")
    .toSorted();

function editJson(file: string, change: (value: any) => void): void {
  const value = JSON.parse(read(file));
  change(value);
  fs.writeFileSync(file, JSON.stringify(value));
}

test("update replaces or removes a recalled copy, and only on the server's word", async () => {
  const viewer = await addPerson("viewer", "viewer:hush");
  const { run, proxy, requests } = await logIn(viewer);
  const names = ["foreign", "labelled", "lone", "pinned", "shelved", "unlocked"];
  for (const name of names) await release(name);
  await release("secret", "1.0.0", "", "hush");
  await execute(setLabel, admin, { skill: "default/labelled", label: "stable", version: "1.0.0" });
  const project = newFolder({});
  const at = (...parts: string[]) => path.join(project, SKILLS, ...parts);
  await run(
    project,
    "install",
    ..."foreign labelled@stable lone pinned@1.0.0 secret shelved unlocked".split(" "),
  );

  for (const name of ["pinned", "labelled"]) await release(name, "2.0.0");
  await execute(setMinimumVersion, admin, { skill: "default/labelled", version: "2.0.0" });
  for (const name of ["foreign", "lone", "pinned", "unlocked"]) await yank(`default/${name}`);
  await yank("hush/secret");
  await execute(archiveSkill, admin, { skill: "default/shelved", archived: true });
  await sql(`DELETE FROM role_grants WHERE namespace = 'hush' AND user_id = '${viewer.id}'`);
  writeFiles(at(), { "pinned/SKILL.md": "mine", "lone/notes.txt": "added" });
  editJson(at("foreign/.skillyard-installed.json"), (receipt) => (receipt.versionId = "another server's"));
  // As 0.1.0 wrote it.
  editJson(at("shelved/.skillyard-installed.json"), (receipt) => delete receipt.versionId);
  editJson(at("skillyard.lock"), (lockfile) => delete lockfile.skills.unlocked);
  const holders = async () => (await execute(listHolders, admin, { skill: "default/pinned" })).items;
  expect(await holders()).toMatchObject([{ version: "1.0.0", recalled: "yanked", client: "claude-code" }]);

  for (const page of [
    { status: 404, type: "application/problem+json", body: '{"code": "not_found", "detail": "Gone."}' },
    { status: 200, type: "application/json", body: '{"skills": []}' },
  ]) {
    proxy.page = page;
    expect((await run(project, "update")).code).toBe(1);
  }
  expect(installedIn(project)).toHaveLength(7);
  proxy.page = undefined;

  const results = JSON.parse((await run(project, "update", "--json")).stdout) as any[];
  const resultOf = (name: string) => results.find(({ skill }) => skill.endsWith(`/${name}`));
  expect(installedIn(project)).toEqual(["foreign", "labelled", "pinned", "secret"]);
  expect(resultOf("pinned")).toMatchObject({
    version: "2.0.0",
    recalled: expect.stringContaining("It leaks"),
  });
  expect(read(resultOf("pinned").movedTo, "SKILL.md")).toBe("mine");
  expect(read(resultOf("lone").movedTo, "notes.txt")).toBe("added");
  expect(resultOf("lone").movedTo).toContain("/.claude/skillyard-set-aside/");
  expect(resultOf("shelved")).not.toHaveProperty("movedTo");
  expect(JSON.parse(read(at("skillyard.lock"))).skills).toMatchObject({
    pinned: { follows: "2.0.0", version: "2.0.0" },
    labelled: { follows: "stable", version: "2.0.0" },
  });
  expect(await holders()).toMatchObject([{ version: "2.0.0", recalled: null }]);

  requests.length = 0;
  await run(project, "update");
  expect([requests.length, installedIn(project).length]).toEqual([1, 4]);
});

test("update follows a collection's members, and keeps what is wanted for another reason", async () => {
  const viewer = await addPerson("viewer", "viewer:hush");
  const { run } = await logIn(viewer);
  await release("guarded", "1.0.0", "", "hush");
  for (const name of ["base", "edited", "joins", "leaves", "named"]) await release(name);
  await release("top", "1.0.0", "requires:\n  skills: [base, ghost, hush/guarded]");
  const collection = { namespace: "default", name: "kit" };
  const setMembers = (...names: string[]) =>
    execute(setCollection, admin, { ...collection, skills: names.map((name) => `default/${name}`) });
  await setMembers("edited", "leaves", "named", "top");
  const project = newFolder({});
  expect((await run(project, "install", "named", "--collection", "default/kit")).stderr).toContain(
    "default/top needs a skill that was not installed. default/ghost was not found.",
  );
  expect(installedIn(project)).toEqual(["base", "edited", "guarded", "leaves", "named", "top"]);
  const lockfile = `${SKILLS}/skillyard.lock`;
  const colleague = newFolder({ [lockfile]: read(project, lockfile) });

  await setMembers("joins", "top");
  await run(colleague, "install");
  expect([installedIn(colleague), read(colleague, lockfile)]).toEqual([
    installedIn(project),
    read(project, lockfile),
  ]);
  writeFiles(project, {
    [`${SKILLS}/edited/SKILL.md`]: "mine",
    [`${SKILLS}/.skillyard-work/joins/half`]: "",
  });
  await sql(`DELETE FROM role_grants WHERE namespace = 'hush' AND user_id = '${viewer.id}'`);
  const both = await Promise.all([run(project, "update"), run(project, "update")]);
  expect(both.map(({ code }) => code)).toEqual([0, 0]);
  expect(installedIn(project)).toEqual(["base", "guarded", "joins", "named", "top"]);
  const movedTo = /moved to (.*)/.exec(both.map(({ stdout }) => stdout).join("\n"))![1]!;
  expect(read(movedTo, "SKILL.md")).toBe("mine");

  await execute(deleteCollection, admin, collection);
  expect((await run(project, "update")).stderr).toContain(
    "default/kit was not found, so its skills were kept",
  );
  expect((await run(project, "uninstall", "base")).stdout).toContain("while default/top needs it");
  await run(project, "uninstall", "--collection", "default/kit");
  expect(installedIn(project)).toEqual(["named"]);
});

test("--auto brings required collections to the user's own folder only, and is silent when nothing changes", async () => {
  const viewer = await addPerson("viewer");
  const { run, home } = await logIn(viewer);
  await release("policy");
  const collection = { namespace: "default", name: "must" };
  await execute(setCollection, admin, { ...collection, skills: ["default/policy"] });
  await execute(setGroup, admin, { name: "staff", members: [viewer.email] });
  await execute(requireCollection, admin, { ...collection, groups: ["staff"] });
  const empty = '{"format": 1, "skills": {}}';
  const project = newFolder({
    [`${SKILLS}/skillyard.lock`]: empty,
    ".agents/skills/skillyard.lock": "<<<<<<< ours",
  });

  expect(JSON.parse((await run(project, "update", "--auto", "--json")).stdout)).toMatchObject({
    changed: true,
    errors: [expect.stringContaining("merge conflict")],
  });
  expect([installedIn(home), read(project, SKILLS, "skillyard.lock")]).toEqual([["policy"], empty]);
  expect(await run(newFolder({}), "update", "--auto")).toEqual({ code: 0, stdout: "", stderr: "" });
});
