import { beforeAll, expect, test } from "vitest";

import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addNamespace, addPerson, throughToken } from "@/lib/testing/people";
import { publish } from "@/lib/testing/skills";

import { configureSkill } from "../../catalog/configure-skill";
import { archiveSkill } from "../../releases/archive-skill";
import { setLabel } from "../../releases/set-label";
import { setMinimumVersion } from "../../releases/set-minimum-version";
import { yankVersion } from "../../releases/yank-version";
import { deleteCollection } from "../delete-collection";
import { getCollection } from "../get-collection";
import { listCollections } from "../list-collections";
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
