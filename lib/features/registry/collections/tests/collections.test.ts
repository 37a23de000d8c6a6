import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { beforeAll, expect, onTestFinished, test } from "vitest";

import { selectFiles } from "@/lib/engine/bundle/upload/select-files";
import { deleteGroup } from "@/lib/features/identity/groups/delete-group";
import { setGroup } from "@/lib/features/identity/groups/set-group";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { type Files, skillMd, sourceFiles, writeFiles } from "@/lib/testing/files";
import { addNamespace, addPerson, reload, throughToken } from "@/lib/testing/people";
import { noticesTo, publish } from "@/lib/testing/skills";

import { configureSkill } from "../../catalog/configure-skill";
import { publishFiles, uploadResults } from "../../publishing/shared/publish-all";
import { archiveSkill } from "../../releases/archive-skill";
import { setLabel } from "../../releases/set-label";
import { setMinimumVersion } from "../../releases/set-minimum-version";
import { yankVersion } from "../../releases/yank-version";
import { createSource } from "../../sources/create-source";
import { syncSources } from "../../sources/jobs/sync-sources";
import { requestSync } from "../../sources/request-sync";
import { deleteCollection } from "../delete-collection";
import { getCollection } from "../get-collection";
import { listCollections } from "../list-collections";
import { listNeeds } from "../list-needs";
import { requireCollection } from "../require-collection";
import { setCollection } from "../set-collection";
import { collectionsRevision, resolveCollections, resolveSkills } from "../shared/resolve-collections";

withDatabase("file");

let admin: Person;
let publisher: Person;

beforeAll(async () => {
  await addNamespace("hush", "private");
  [admin, publisher] = [await addPerson("admin"), await addPerson("publisher")];
  await add("secret", "1.0.0", { namespace: "hush" });
});

function add(name: string, version = "1.0.0", { more = "", ...options }: Options = {}) {
  return publish(admin, { "SKILL.md": skillMd(name, undefined, `version: ${version}\n${more}`) }, options);
}
type Options = { more?: string; namespace?: string; hold?: boolean };

const at = (name: string) => ({ namespace: "default", name });
const put = (person: Person, name: string, skills: string[], more = {}) =>
  execute(setCollection, person, { ...at(name), skills, ...more });

async function installs(person: Person, name: string): Promise<string[]> {
  const { installs } = await execute(getCollection, person, at(name));
  return installs.map(({ skillId, version }) => `${skillId}@${version}`);
}

test("a member follows its pin or the live version, and gives way when that can't be installed", async () => {
  for (const name of ["a", "b", "c"]) for (const version of ["1.0.0", "2.0.0"]) await add(name, version);
  await add("a", "3.0.0", { hold: true });
  await execute(setLabel, admin, { skill: "default/c", label: "stable", version: "1.0.0" });
  await put(await throughToken(publisher), "pins", ["default/c@stable", "default/b@v1.0.0", "default/a"]);
  expect(await installs(publisher, "pins")).toEqual([
    "default/a@2.0.0",
    "default/b@1.0.0",
    "default/c@1.0.0",
  ]);

  await put(publisher, "pins", ["default/a@3.0.0", "default/b@1.0.0", "default/c@stable"]);
  await execute(yankVersion, admin, { skill: "default/b", version: "1.0.0", reason: "Wrong." });
  await execute(setMinimumVersion, admin, { skill: "default/c", version: "2.0.0" });
  expect((await execute(getCollection, publisher, at("pins"))).installs).toMatchObject([
    { version: "2.0.0", pinProblem: "default/a@3.0.0 has not been released." },
    { version: "2.0.0", pinProblem: "default/b@1.0.0 was yanked." },
    { version: "2.0.0", pinProblem: "default/c@1.0.0 is below the minimum version, 2.0.0." },
  ]);
  // A version that someone names themselves is exact.
  expect(await resolveSkills(database(), publisher, ["default/a@3.0.0", "default/b@1.0.0"])).toMatchObject({
    skills: [{ version: "3.0.0" }],
    leftOut: [{ skillId: "default/b", reason: { key: "version_yanked" } }],
  });

  await execute(archiveSkill, admin, { skill: "default/a", archived: true });
  await execute(yankVersion, admin, { skill: "default/b", version: "2.0.0", reason: "Wrong." });
  await execute(configureSkill, admin, { skill: "default/c", serverOnly: true });
  const [resolved] = await resolveCollections(database(), publisher, { ids: ["default/pins"] });
  expect(resolved).toMatchObject({ skills: [], leftOut: { length: 3 } });
});

test("guarantee 2: a hidden member is invisible, and survives an edit by someone who can't see it", async () => {
  await add("open");
  await put(admin, "mixed", ["default/open", "hush/secret"]);
  const [listed, got] = [
    await execute(listCollections, publisher, { q: "mixed" }),
    await execute(getCollection, publisher, at("mixed")),
  ];
  expect(listed.items).toMatchObject([{ skillCount: 1 }]);
  const events = await database().auditEvent.findMany({
    where: { namespace: "default" },
    select: { after: true },
  });
  expect(JSON.stringify([listed, got, events])).not.toContain("hush");
  expect((await execute(listCollections, publisher, { skill: "hush/secret" })).total).toBe(0);
  for (const skill of ["hush/secret", "hush/none", "default/open@9.0.0"])
    await expect(put(publisher, "mixed", [skill])).rejects.toThrow(`were not found: ${skill}.`);

  await put(publisher, "mixed", []);
  expect(await installs(admin, "mixed")).toEqual(["hush/secret@1.0.0"]);
});

test("a name may be Chinese, nothing is overwritten by accident, and only a change moves the revision", async () => {
  const revision = () => collectionsRevision(database(), publisher);
  const seen = [await revision()];
  expect(await put(publisher, "财务", [], { description: "Money" })).toMatchObject({
    id: "default/cai-wu",
    title: "财务",
  });
  seen.push(await revision());
  expect(await put(publisher, "cai-wu", [])).toMatchObject({
    title: "财务",
    description: "Money",
    revision: 1,
  });
  await execute(setCollection, admin, { namespace: "hush", name: "other", skills: [] });
  expect(await revision()).toBe(seen[1]);

  for (const [name, more] of [["财物"], ["财务", { ifRevision: 0 }], ["财务", { ifRevision: 2 }]] as const)
    await expect(put(publisher, name, [], more)).rejects.toMatchObject({ code: "conflict" });
  await expect(put(publisher, "财务", ["default/open", "default/open@1.0.0"])).rejects.toThrow(
    "more than one",
  );
  await execute(deleteCollection, publisher, at("财务"));
  expect(new Set([...seen, await revision()]).size).toBe(3);
});

test("only an instance admin requires a collection, and then only an admin changes it", async () => {
  const [member, localAdmin] = [await addPerson("viewer"), await addPerson("admin:default")];
  await execute(setGroup, admin, { name: "team", members: [member.email] });
  await put(publisher, "basics", []);
  const requireFor = (person: Person, groups: string[]) =>
    execute(requireCollection, person, { ...at("basics"), groups });
  for (const person of [publisher, localAdmin, await throughToken(admin)])
    await expect(requireFor(person, ["team"])).rejects.toMatchObject({ code: "forbidden" });
  await expect(requireFor(admin, ["nobody"])).rejects.toMatchObject({ code: "invalid_input" });
  const revision = await collectionsRevision(database(), member);
  await requireFor(admin, ["team"]);
  expect(await collectionsRevision(database(), member)).not.toBe(revision);

  await expect(put(publisher, "basics", ["default/open"])).rejects.toMatchObject({ code: "forbidden" });
  await put(localAdmin, "basics", ["default/open"]);
  // A script that sends the same list again changes nothing.
  await put(publisher, "basics", ["default/open"]);
  const required = async (person: Person) =>
    resolveCollections(database(), await reload(person), { ids: [], orRequired: true });
  expect(await required(member)).toMatchObject([{ id: "default/basics", isRequired: true }]);
  expect(await required(publisher)).toEqual([]);
  expect((await execute(listCollections, admin, { q: "basics" })).items).toMatchObject([
    { isRequired: false, requiredFor: ["team"] },
  ]);
  await expect(execute(deleteCollection, admin, at("basics"))).rejects.toThrow("is required");
  await expect(execute(deleteGroup, admin, { name: "team" })).rejects.toThrow("default/basics");

  await requireFor(admin, []);
  expect((await noticesTo(member)).join()).toMatch(/required for you.*changed the skills.*optional for you/);
  await execute(deleteGroup, admin, { name: "team" });
});

test("needed skills come along, through a cycle and past those that can't", async () => {
  const needs = (names: string) => ({ more: `requires:\n  skills: [${names}]\n` });
  await add("top", "1.0.0", needs("中间, top, absent, hush/behind"));
  await add("中间", "1.0.0", { more: "metadata:\n  openclaw:\n    requires: { skills: [base, top] }\n" });
  await add("behind", "1.0.0", { ...needs("default/open"), namespace: "hush" });
  await add("base", "1.0.0", { more: "requires: [python]\n" });
  await add("base", "2.0.0", needs("c"));

  await put(publisher, "tree", ["default/top"]);
  const chain = ["default/base@2.0.0", "default/top@1.0.0", "default/zhong-jian@1.0.0"];
  expect(await installs(publisher, "tree")).toEqual(chain);
  expect(await installs(admin, "tree")).toEqual(expect.arrayContaining(["default/open@1.0.0"]));
  expect(await execute(listNeeds, publisher, { skill: "default/top" })).toMatchObject({
    installs: [{ skillId: "default/base", neededBy: "default/zhong-jian" }, { name: "中间" }],
    leftOut: [
      { reason: "default/absent was not found.", name: null },
      { reason: expect.stringContaining("server-only"), neededBy: "default/base" },
      { reason: "hush/behind was not found.", name: null },
    ],
    neededBy: { items: [{ name: "中间" }] },
  });
  expect((await execute(listNeeds, publisher, { skill: "default/open" })).neededBy.items).toEqual([]);

  // The pinned version needs nothing.
  await put(publisher, "tree", ["default/top", "default/base@1.0.0"]);
  expect((await execute(getCollection, publisher, at("tree"))).leftOut).toHaveLength(2);
  await expect(
    add("greedy", "1.0.0", needs([...Array(51).keys()].map((n) => `s${n}`).join())),
  ).rejects.toThrow("at most 50");
});

const marketplace = (...plugins: object[]) => ({
  ".claude-plugin/marketplace.json": JSON.stringify({ plugins }),
});
const plugin = (name: string, more = {}) => ({ name, source: `./${name}`, ...more });

test("an upload makes a collection for each plugin, with the skills that plugins share", async () => {
  const upload = async (files: Files) => {
    const selected = await selectFiles(sourceFiles(files), "upload");
    const results = await publishFiles(selected.files, {
      actor: publisher,
      namespace: "default",
      name: "upload",
    });
    return uploadResults
      .parse(results)
      .items.map(({ note }) => note)
      .join();
  };
  await put(publisher, "mine", []);
  const files = {
    ...marketplace(plugin("cider", { description: "Apples" }), plugin("perry"), plugin("mine"), {
      name: "sampler",
      source: "./",
      skills: ["./cider/skills/press"],
    }),
    "cider/skills/press/SKILL.md": skillMd("press", undefined, "requires: { skills: [setup] }\n"),
    "cider/skills/setup/SKILL.md": skillMd("setup", "Sets up cider."),
    "cider/skills/bottle/SKILL.md": skillMd("bottle"),
    "perry/skills/bottle/SKILL.md": skillMd("bottle"),
    "perry/skills/setup/SKILL.md": skillMd("setup", "Sets up perry."),
    "mine/skills/own/SKILL.md": skillMd("own"),
  };
  expect(await upload(files)).toMatch(/Created the collection default\/cider.*default\/mine was not updated/);
  const get = (name: string) => execute(getCollection, publisher, at(name));
  expect(await get("cider")).toMatchObject({ description: "Apples", plugin: "cider", skills: { length: 3 } });
  expect((await get("perry")).skills).toEqual(["default/bottle", "default/perry-setup"]);
  expect((await get("sampler")).installs).toMatchObject([
    { skillId: "default/cider-setup" },
    { name: "press" },
  ]);
  expect((await get("mine")).skills).toEqual([]);

  await put(publisher, "perry", ["default/bottle"]);
  const { "cider/skills/bottle/SKILL.md": _, ...fewer } = files;
  await upload({ ...fewer, "cider/skills/setup/SKILL.md": new Uint8Array([0xff, 0, 0xfe]) });
  expect((await get("cider")).skills).toEqual(["default/cider-setup", "default/press"]);
  expect(await get("perry")).toMatchObject({ plugin: null, skills: ["default/bottle"] });
});

test("a source's collections follow its plugins", async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "plugins-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  writeFiles(folder, {
    ...marketplace(plugin("tea"), plugin("coffee")),
    "tea/skills/steep/SKILL.md": skillMd("steep"),
    "coffee/skills/grind/SKILL.md": skillMd("grind"),
  });
  fs.symlinkSync("../../tea/skills/steep", path.join(folder, "coffee/skills/steep"));
  const { id } = await execute(createSource, admin, { folder });
  await runJob(syncSources);
  expect(await installs(admin, "coffee")).toEqual(["default/grind@1.0.0", "default/steep@1.0.0"]);

  fs.rmSync(path.join(folder, "coffee"), { recursive: true });
  writeFiles(folder, { "tea/skills/pour/SKILL.md": skillMd("pour") });
  await execute(requestSync, admin, { id });
  await runJob(syncSources);
  expect(await installs(admin, "tea")).toEqual(["default/pour@1.0.0", "default/steep@1.0.0"]);
  await expect(installs(admin, "coffee")).rejects.toMatchObject({ code: "not_found" });
});
