import { beforeAll, expect, test } from "vitest";

import { reportLoads } from "@/lib/features/agents/report-loads";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill, skillMd } from "@/lib/testing/files";
import { addCalls } from "@/lib/testing/history";
import { addNamespace, addPerson, throughToken } from "@/lib/testing/people";
import { addLiveSkill, publish } from "@/lib/testing/skills";

import { checkFavourites } from "../catalog/check-favourites";
import { configureSkill } from "../catalog/configure-skill";
import { getImage } from "../catalog/get-image";
import { listSkills } from "../catalog/list-skills";
import { setFavourite } from "../catalog/set-favourite";

withDatabase("file");

let admin: Person;
let reader: Person;

/** Every page of the list, two skills at a time. */
async function names(filters: object, person = reader, cursor?: string): Promise<string[]> {
  const { items, nextCursor } = await execute(listSkills, person, { ...filters, limit: 2, cursor });
  return [...items.map(({ name }) => name), ...(nextCursor ? await names(filters, person, nextCursor) : [])];
}

beforeAll(async () => {
  await addNamespace("hush", "private");
  [admin, reader] = [await addPerson("admin"), await addPerson("operator")];
  for (const name of ["step-10", "step-2", "Toll"])
    await publish(admin, echoSkill({ name, description: "Counts the hives." }));
  await publish(admin, { "SKILL.md": skillMd("周报", "写周报。"), "map.svg": "<svg/>", "notes.html": "<p>" });
  await publish(admin, { "SKILL.md": skillMd("排班", "安排值班。") });
  await addCalls(await addLiveSkill(echoSkill({ name: "hidden" }), "hush"), admin, 9);

  await addCalls("default/toll", reader, 2);
  await execute(reportLoads, await throughToken(reader), {
    events: ["a", "b", "c"].map((id) => ({ id, skill: "default/zhou-bao" })),
  });
  await addCalls("default/step-2", admin, 4, { failing: 1 });
  await addCalls("default/step-10", admin, 1);
  await addCalls("default/step-10", admin, 8, { failing: 8, daysAgo: 40 });
});

test.each([
  [{ sort: "use" }, ["step-2", "周报", "Toll", "step-10", "排班"]],
  [{ sort: "success" }, ["Toll", "step-10", "step-2", "排班", "周报"]],
  [{ sort: "recency" }, ["排班", "周报", "Toll", "step-2", "step-10"]],
  [{ sort: "name" }, ["step-2", "step-10", "Toll", "排班", "周报"]],
  [{ sort: "use", q: "hives" }, ["step-2", "Toll", "step-10"]],
  [{ sort: "use", kind: "instructions" }, ["周报", "排班"]],
  [{ only: "recent" }, ["周报", "Toll"]],
  [{ only: "recent", sort: "name" }, ["Toll", "周报"]],
  [{ only: "recent", q: "hives" }, ["Toll"]],
])("the catalog with %j", async (filters, expected) => {
  expect(await names(filters)).toEqual(expected);
});

test("a release moves a skill up, and a scheduled run is not its requester's recent use", async () => {
  await publish(admin, echoSkill({ name: "step-2", description: "Counts the hives again." }));
  await publish(admin, echoSkill({ name: "step-10", description: "Waits." }), { hold: true });
  expect(await names({ sort: "recency", kind: "code" })).toEqual(["step-2", "Toll", "step-10"]);
  await sql("UPDATE runs SET trigger = 'schedule' WHERE skill_id = 'default/step-10'");
  expect(await names({ only: "recent" }, admin)).toEqual(["step-2", "hidden"]);
});

test("favourites are each person's own, and one that they can no longer see is left out", async () => {
  const set = (skill: string, favourite = true) => execute(setFavourite, reader, { skill, favourite });
  await Promise.all([set("default/toll"), set("default/toll"), set("default/step-2")]);
  await set("default/step-2", false);
  await expect(set("hush/hidden")).rejects.toMatchObject({ code: "not_found" });
  await sql("INSERT INTO favourites VALUES ($1, 'hush/hidden')", reader.id);
  expect(await execute(listSkills, reader, { only: "favourites" })).toMatchObject({
    items: [{ name: "Toll", kind: "code" }],
    total: 1,
  });
  const skills = ["default/toll", "default/step-2", "hush/hidden"];
  expect(await execute(checkFavourites, reader, { skills })).toEqual({ favourites: ["default/toll"] });
  expect(await names({ only: "favourites" }, admin)).toEqual([]);
});

test("only images are served as they are, and only to those who may read the files", async () => {
  const skill = "default/zhou-bao";
  const { version } = (await execute(listSkills, reader, { q: "周报" })).items[0]!;
  const get = (person: Person, path: string) => execute(getImage, person, { skill, version, path });
  const image = await get(reader, "map.svg");
  expect([image.type, await image.text()]).toEqual(["image/svg+xml", "<svg/>"]);
  await expect(get(reader, "notes.html")).rejects.toMatchObject({ code: "invalid_input" });
  await execute(configureSkill, admin, { skill, serverOnly: true });
  await expect(get(reader, "map.svg")).rejects.toMatchObject({ code: "forbidden" });
  expect((await get(admin, "map.svg")).size).toBe(6);
});
