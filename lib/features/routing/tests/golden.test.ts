import { beforeEach, expect, test } from "vitest";

import { readGoldenCases } from "@/lib/engine/bundle/golden-cases";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { startModel } from "@/lib/testing/servers";
import { noticesTo, publish } from "@/lib/testing/skills";

import { getSkillRouting } from "../get-skill-routing";
import { dropRequest } from "../golden-cases/drop-request";
import { getGoldenReport } from "../golden-cases/get-golden-report";
import { keepRequest } from "../golden-cases/keep-request";
import { runGoldenRound } from "../jobs/golden-round";
import { routeRequest } from "../route-request";
import { checkDescription } from "../wording/check-description";
import { setDescription } from "../wording/set-description";
import { suggestWording } from "../wording/suggest-wording";

withDatabase();

const skill = "default/merger";
const CASES = [
  { query: "combine my scanned receipts into one PDF", should_trigger: true },
  { query: "water the plants", should_trigger: false },
];
const merger = (description = "Merges or combines PDF files.") => ({
  ...echoSkill({ name: "merger", description, triggers: ["join two PDFs"] }),
  "evals/triggers.json": JSON.stringify(CASES),
});
const THIEF = echoSkill({ name: "scanned-receipts", description: "Combines scanned receipts into one PDF." });

let owner: Person;
const tick = () => runJob(runGoldenRound);
const settle = async () => (await tick(), await tick(), execute(getGoldenReport, owner, {}));

beforeEach(async () => {
  owner = await addPerson("publisher");
  await publish(owner, merger());
});

test("cases are routed once the catalog stops changing, and are never examples", async () => {
  for (const name of ["a", "b", "c"]) {
    await tick();
    await publish(owner, echoSkill({ name }));
  }
  expect(await sql("SELECT FROM golden_tallies")).toEqual([]);
  expect(await settle()).toMatchObject({ passed: 2, total: 2, history: [{}], confusions: [] });

  const kept = await execute(keepRequest, owner, { skill, text: "staple my paperwork", kind: "should" });
  expect(await settle()).toMatchObject({
    passed: 2,
    total: 3,
    confusions: [{ skill, reached: null, queries: [kept.text] }],
    flags: [],
  });
  for (const request of [kept.text, "scanned receipts"])
    expect((await execute(routeRequest, owner, { request })).outcome).toBe("none");
  await expect(
    execute(keepRequest, owner, { skill, text: CASES[0]!.query, kind: "example" }),
  ).rejects.toThrow("a golden case");
  await execute(dropRequest, owner, { skill, number: kept.id });
  expect((await settle()).history.map(({ passed, total }) => [passed, total])).toEqual([
    [2, 2],
    [2, 3],
    [2, 2],
  ]);
});

test("a version that takes another skill's cases is flagged once to both owners, each seeing only what they may", async () => {
  await settle();
  await addNamespace("hush", "private");
  const rival = await addPerson("publisher:hush");
  await publish(rival, THIEF, { namespace: "hush" });
  const report = await settle();
  expect(report).toMatchObject({
    passed: 1,
    confusions: [{ reached: "a skill that you can't see" }],
    flags: [{ queries: [CASES[0]!.query] }],
  });
  await publish(owner, echoSkill());
  // A round that changes no outcome adds no point to the history.
  expect((await settle()).history).toEqual(report.history);
  expect((await execute(getSkillRouting, rival, { skill: "hush/scanned-receipts" })).flags).toHaveLength(1);
  expect(await noticesTo(owner)).toEqual([
    "A version of a skill that you can't see takes 1 golden case away from default/merger.",
  ]);
  expect(await noticesTo(rival)).toEqual([
    "hush/scanned-receipts@1.0.0 takes 1 golden case away from default/merger.",
  ]);
  expect(JSON.stringify([report, await execute(getSkillRouting, owner, { skill })])).not.toContain("hush");
});

test("the owner of a skill that takes a private skill's cases learns nothing about them", async () => {
  await addNamespace("hush", "private");
  await publish(
    await addPerson("publisher:hush"),
    {
      ...echoSkill({ name: "layoffs", description: "Drafts redundancy letters." }),
      "evals/a.json": '[{"query": "draft a severance letter", "should_trigger": true}]',
    },
    { namespace: "hush" },
  );
  await settle();
  await publish(owner, echoSkill({ name: "severance-letter", description: "Drafts a severance letter." }));
  const seen = [
    await settle(),
    await execute(getSkillRouting, owner, { skill: "default/severance-letter" }),
    await database().notification.findMany({ where: { userId: owner.id } }),
  ];
  expect(await noticesTo(owner)).toEqual([
    "default/severance-letter@1.0.0 takes golden cases away from a skill that you can't see.",
  ]);
  expect(JSON.stringify(seen)).not.toMatch(/hush|layoffs|draft a severance/);
});

test("a held version is checked before it is live, and one that loses its own cases is flagged until that is fixed", async () => {
  await settle();
  await publish(owner, THIEF, { hold: true });
  expect(await settle()).toMatchObject({
    passed: 2,
    flags: [
      { sentence: "default/scanned-receipts@1.0.0 would take 1 golden case away from default/merger." },
    ],
  });

  await publish(owner, merger("Merges files, and waters plants."), { hold: true });
  expect((await settle()).flags).toContainEqual(
    expect.objectContaining({ sentence: expect.stringContaining("merger@1.0.1 would fail") }),
  );
  await publish(owner, merger("Merges files and waters plants."));
  expect((await settle()).flags).toContainEqual(
    expect.objectContaining({ sentence: expect.stringContaining("merger@1.0.2 fails") }),
  );
  await publish(owner, merger());
  expect(await settle()).toMatchObject({ passed: 2, flags: [{}] });
});

test("cases are routed again when the model changes, blaming nobody, and not while it is down", async () => {
  await settle();
  const model = await startModel((_, response) => response.writeHead(503).end(), "None fits.");
  await expect(settle()).rejects.toThrow("A request to the model failed");
  expect((await execute(getGoldenReport, owner, {})).heldUp).toContain("503");
  expect(await settle()).toMatchObject({ passed: 1, flags: [], heldUp: null });
  await publish(owner, echoSkill());
  await settle();
  expect([model.received.length, await noticesTo(owner)]).toEqual([2, []]);
});

test("a check-up shows the model the description alone, and suggestions are scored and stay marked", async () => {
  await execute(keepRequest, owner, { skill, text: "staple my paperwork", kind: "should" });
  const model = await startModel(
    '{"when": "To merge PDFs.", "requests": ["join these two PDFs"]}',
    '```json\n{"description": "Waters plants.", "examples": ["staple this paperwork together", "staple my paperwork"]}\n```',
    "Sorry.",
  );
  expect((await execute(checkDescription, owner, { skill })).examples).toEqual([
    { text: "join two PDFs", isForeseen: true },
  ]);
  expect(model.asked()[0].messages[1].content).toBe("Merges or combines PDF files.");

  const { description, examples, version } = await execute(suggestWording, owner, { skill });
  expect(model.received[1]!.body).not.toMatch(/staple|receipts/);
  expect(description.trial).toMatchObject({
    total: 3,
    before: 2,
    broken: expect.arrayContaining([{ skill, query: "water the plants" }]),
  });
  expect(examples).toMatchObject([{ trial: { after: 3, mended: [{ query: "staple my paperwork" }] } }]);
  await expect(execute(suggestWording, owner, { skill })).rejects.toThrow("not in the expected format");

  await execute(keepRequest, owner, { skill, text: examples[0]!.text, kind: "example", modelWritten: true });
  await execute(setDescription, owner, { skill, version, description: description.text, modelWritten: true });
  expect((await execute(getSkillRouting, owner, { skill })).examples).toMatchObject([
    { modelWritten: false },
    { modelWritten: true },
  ]);
  expect((await execute(getSkill, owner, { skill })).versions[0]?.changelog).toContain(
    "a model's suggestion",
  );
});

test.each([
  [
    '\uFEFF[{"query": "合并", "should_trigger": "TRUE"},] // saved by hand\r\n',
    [{ query: "合并", shouldTrigger: true }],
    [],
  ],
  [
    '{"skill": "a", "evals": [{"query": "a", "shouldTrigger": false}]}',
    [{ query: "a", shouldTrigger: false }],
    [],
  ],
  ['{"evals": [{"prompt": "another tool\'s"}]}', [], []],
  [
    '[{"query": "a", "should_trigger": "maybe"}]',
    [],
    [{ message: { params: { field: "0.should_trigger", problem: { key: "field_not_boolean" } } } }],
  ],
  [
    '[\n{"query": "a" "should_trigger": true}]',
    [],
    [{ message: { key: "golden_invalid_json", params: { line: 2 } } }],
  ],
])("the evals file %s", (text, cases, problems) => {
  expect(readGoldenCases([{ path: "evals/a.json", bytes: Buffer.from(text) }])).toMatchObject({
    cases,
    problems,
  });
});
