import { beforeAll, expect, test } from "vitest";

import { routeRequest } from "@/lib/features/routing/route-request";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { echoSkill, skillMd } from "@/lib/testing/files";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { publish } from "@/lib/testing/skills";

import { listSkills } from "../catalog/list-skills";

withDatabase("file");

const SKILLS = {
  "c-review": "Reviews C changes. Use for C code.",
  "cpp-review": "Reviews C++ changes. Use for C++ code.",
  "csharp-review": "Reviews C# changes. Use for C# code.",
  "do-it": "Carries out the agreed plan. Use after planning.",
  "farmops-feed": "Orders fodder. Use for livestock.",
  "farmops-water": "Opens valves. Use for irrigation.",
  getWeatherNow: "Reports conditions outside. Use before spraying.",
  "how-to": "Writes a stepwise guide. Use for tutorials.",
  k8s: "Restarts pods. Use for cluster trouble.",
  "postgresql-tuning": "Tunes a PostgreSQL server. Use for slow queries.",
  mirror: "Copies a repository to GitHub, as a PDF.",
  chuchai: "预订出差的机票和酒店。",
  zhaopin: "筛选简历。",
};

let person: Person;
const find = async (q: string, reader = person) =>
  (await execute(listSkills, reader, { q })).items.map(({ name }) => name);

beforeAll(async () => {
  person = await addPerson("publisher");
  for (const [name, description] of Object.entries(SKILLS))
    await publish(person, echoSkill({ name, description }));
});

test.each([
  ["C++", ["cpp-review"]],
  ["c＃", ["csharp-review"]],
  ["c sharp", ["csharp-review", "c-review"]],
  ["用C++写的", ["cpp-review"]],
  ["do it", ["do-it"]],
  ["how to", ["how-to"]],
  ["farm ops", ["farmops-feed", "farmops-water"]],
  ["farmpos", ["farmops-feed", "farmops-water"]],
  ["weather", ["getWeatherNow"]],
  ["wether", ["getWeatherNow"]],
  ["getweathernwo", ["getWeatherNow"]],
  ["K8S", ["k8s"]],
  ["postgres", ["postgresql-tuning"]],
  ["postgers", ["postgresql-tuning"]],
  ["postgersql tunign", ["postgresql-tuning"]],
  ["irigation", ["farmops-water"]],
  ["github", ["mirror"]],
  ["pfd", ["mirror"]],
  ["hotel", ["chuchai"]],
  ["resume", ["zhaopin"]],
  // A real word is not a typo for "pods", and neither is an acronym.
  ["pots", []],
  ["PODZ", []],
  ["qzxv wrbl", []],
])("searching for %s finds only %j", async (q, expected) => {
  expect(await find(q)).toEqual(expected);
});

test.each([
  ["C", "c-review"],
  ["c reveiw", "c-review"],
  ["review my C++17 code", "cpp-review"],
  ["reveiw C# code", "csharp-review"],
  ["farmops watr", "farmops-water"],
])("search and routing both put %s's skill first", async (request, expected) => {
  const { candidates } = await execute(routeRequest, person, { request });
  expect([(await find(request))[0], candidates[0]?.name]).toEqual([expected, expected]);
});

test("guarantee 2: a hidden skill neither supplies a correction nor prevents one", async () => {
  const ask = async () => [
    await find("irigation"),
    await find("tutorail"),
    await find("sprayde"),
    await find("zebr"),
  ];
  // Only words of a name, a description or an example are completed, and these are instructions.
  await publish(person, { "SKILL.md": `${skillMd("safari", "Plans a trip.")}\nCount the zebras.` });
  const before = await ask();
  await addNamespace("hush", "private");
  const insider = await addPerson("publisher:hush");
  const description = "Irigation: a tutorial, sprayed on zebras.";
  await publish(insider, echoSkill({ name: "secret", description }), { namespace: "hush" });
  expect(await ask()).toEqual(before);
  expect(await find("sprayde", insider)).toContain("secret");
});
