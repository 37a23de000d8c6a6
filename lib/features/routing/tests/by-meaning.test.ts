// What uses the embedding model besides routing itself.

import { beforeEach, expect, test } from "vitest";

import { listGaps } from "@/lib/features/insights/list-gaps";
import { listSkills } from "@/lib/features/registry/catalog/list-skills";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { prunePayloads } from "@/lib/features/system/retention/jobs/prune-payloads";
import { setRetention } from "@/lib/features/system/retention/set-retention";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addCalls } from "@/lib/testing/history";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { startEmbeddingModel } from "@/lib/testing/servers";
import { publish } from "@/lib/testing/skills";

import { getSkillRouting } from "../get-skill-routing";
import { getGoldenReport } from "../golden-cases/get-golden-report";
import { keepRequest } from "../golden-cases/keep-request";
import { embedSkills } from "../jobs/embed-skills";
import { runGoldenRound } from "../jobs/golden-round";
import { learnFromRoutes } from "../jobs/learn-from-routes";
import { routeRequest } from "../route-request";
import { tryWording } from "../wording/try-wording";

withDatabase();

let owner: Person;
let model: Awaited<ReturnType<typeof startEmbeddingModel>>;
const add = (name: string, description: string, options = {}) =>
  publish(owner, echoSkill({ name, description }), options);

beforeEach(async () => {
  owner = await addPerson("admin");
  model = await startEmbeddingModel(/催款|\bowes?\b|debt/, /PDF|staple/, /ferns|cactus/);
  await add("催款", "向客户催款。");
  await add("merger", "Merges PDF files.");
  await runJob(embedSkills);
});

test("search finds a skill by meaning alone, after an exact name, and by words if the model fails", async () => {
  const reader = await addPerson("viewer");
  const find = async (q: string) => (await execute(listSkills, reader, { q })).items.map(({ name }) => name);
  await add("debt", "Names a band.");
  await addNamespace("hush", "private");
  await publish(
    await addPerson("publisher:hush"),
    echoSkill({ name: "hidden", description: "Collects a debt." }),
    { namespace: "hush" },
  );
  await runJob(embedSkills);
  expect([await find("debt"), await find("staple"), await find("qzxv")]).toEqual([
    ["debt", "催款"],
    ["merger"],
    [],
  ]);
  // To the model, this typo is about debt.
  await add("debug", "Starts a debugger.");
  expect(await find("debtugger")).toEqual(["debug"]);
  model.isDown = true;
  expect([await find("they owe us"), await find("merge")]).toEqual([[], ["merger"]]);
});

test("a trial and a held version are judged as routing would judge them, and each case is embedded once", async () => {
  const [skill, query] = ["default/merger", "staple my paperwork"];
  const settle = async () => {
    for (let tick = 0; tick < 2; tick++) await runJob(runGoldenRound);
    return execute(getGoldenReport, owner, {});
  };
  await execute(keepRequest, owner, { skill, text: query, kind: "should" });
  expect(await settle()).toMatchObject({ passed: 1 });
  const description = "Merges files.";
  expect(await execute(tryWording, owner, { skill, description })).toMatchObject({
    before: 1,
    broken: [{ query }],
    note: null,
  });
  await add("merger", description, { hold: true });
  expect((await settle()).flags).toMatchObject([{ sentence: expect.stringContaining("would fail") }]);
  await execute(releaseVersion, owner, { skill, version: "1.0.1" });
  expect(await settle()).toMatchObject({ passed: 0 });
  expect(model.texts.filter((text) => text === query)).toHaveLength(1);
  expect(await sql("SELECT FROM text_vectors")).toHaveLength(2);

  model.isDown = true;
  expect(await execute(tryWording, owner, { skill, description: "Staples paperwork." })).toMatchObject({
    mended: [{ query }],
    note: expect.stringContaining("keywords only"),
  });
});

test("requests that found no skill are grouped by meaning, and their vectors are deleted with them", async () => {
  for (const request of ["my ferns look dry", "mist the cactus", "book a flight"])
    await execute(routeRequest, owner, { request });
  await add("gardener", "Waters ferns.");
  await runJob(embedSkills);
  model.isDown = true;
  expect((await execute(listGaps, owner, {})).items).toMatchObject([
    { examples: ["mist the cactus", "my ferns look dry"], nowReaches: "default/gardener" },
    { examples: ["book a flight"], nowReaches: null },
  ]);
  await sql("UPDATE routes SET at = now() - interval '1 year' WHERE request <> 'book a flight'");
  await execute(setRetention, owner, { days: 30 });
  await runJob(prunePayloads);
  expect(await sql("SELECT FROM text_vectors")).toHaveLength(1);
});

test("requests that led to a successful run join a skill's vector, within limits, and never its words", async () => {
  const [skill, user] = ["default/merger", await addPerson("operator")];
  const use = async (person: Person, request: string, failing = 0) => {
    const { id } = await execute(routeRequest, person, { request });
    await addCalls(skill, person, 1, { failing });
    await sql("UPDATE runs SET route_id = $1 WHERE route_id IS NULL", id);
  };
  const learn = async () => {
    for (const job of [learnFromRoutes, embedSkills]) await runJob(job);
    return (await execute(getSkillRouting, owner, { skill })).learned;
  };
  const ask = () => execute(routeRequest, owner, { request: "cactus" });
  await use(owner, "merge PDF files, which fails", 1);
  await use(owner, "book a flight, which found no skill");
  for (const number of [1, 1, 2, 3, 4, 5, 6]) await use(user, `merge PDF files about cactus ${number}`);
  expect((await ask()).outcome).toBe("none");
  expect(await learn()).toBe(5);
  expect(await ask()).toMatchObject({
    outcome: expect.not.stringMatching("none"),
    candidates: { 0: { skill, reasons: ["The skill is similar in meaning."] } },
  });

  for (const number of [1, 2])
    await execute(keepRequest, owner, {
      skill,
      text: `merge PDF files about cactus ${number}`,
      kind: "should",
    });
  expect([(await execute(getSkillRouting, owner, { skill })).learned, await learn()]).toEqual([3, 4]);
  await sql("UPDATE routes SET at = now() - interval '91 days'");
  expect([await learn(), (await ask()).outcome]).toEqual([0, "none"]);
});
