import pg from "pg";
import { beforeEach, describe, expect, test } from "vitest";

import { MATCH_SCORE } from "@/lib/engine/matching/outcome";
import { listSkills } from "@/lib/features/registry/catalog/list-skills";
import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { Catalog, currentCatalog } from "@/lib/features/registry/shared/catalog";
import { startRun } from "@/lib/features/runs/start-run";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, databaseUrl, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill } from "@/lib/testing/files";
import { NOT_FOR_CASES } from "@/lib/testing/not-for-cases";
import { addNamespace, addPerson, reload } from "@/lib/testing/people";
import { setEnv, startEmbeddingModel, startModel } from "@/lib/testing/servers";
import { addLiveSkill, publish } from "@/lib/testing/skills";

import { keepRequest } from "../golden-cases/keep-request";
import { embedNewSkills } from "../internal/embeddings";
import { listRoutes } from "../list-routes";
import { routeRequest } from "../route-request";

withDatabase();

const SKILLS = {
  "pdf-merger": "Merges several PDF files into one. Not for converting to Word.",
  translator: "Translates a text into another language.",
  "invoice-chaser": "Emails a customer about an overdue invoice.",
  会议纪要: "把会议录音整理成会议纪要。",
};

let publisher: Person;
const add = (name: string, description: string, fields = {}, options = {}) =>
  publish(publisher, echoSkill({ name, description, ...fields }), options);
const route = (request: string, person = publisher, more = {}) =>
  execute(routeRequest, person, { request, ...more });
const chosenFor = async (request: string) =>
  (await route(request)).choices.map(({ skill }) => skill.split("/")[1]);

beforeEach(async () => {
  publisher = await addPerson("publisher");
  for (const [name, description] of Object.entries(SKILLS))
    await add(
      name,
      description,
      name === "translator"
        ? { parameters: { to: { type: "string", required: true }, copies: "integer" } }
        : {},
    );
});

test("a request finds its skill in English, in either Chinese, and across the two languages, and is told why", async () => {
  expect(await route("Please merge these two PDFs")).toMatchObject({
    outcome: "match",
    decidedBy: "words",
    candidates: [
      {
        skill: "default/pdf-merger",
        reasons: ["The name matches “PDFs”.", "The description matches “merge”."],
      },
    ],
  });
  expect([await chosenFor("帮我整理一下会议录音"), await chosenFor("幫我整理一下會議錄音")]).toEqual([
    ["hui-yi-ji-yao"],
    ["hui-yi-ji-yao"],
  ]);
  expect(await route("提醒客户发票逾期了")).toMatchObject({
    outcome: "match",
    candidates: [
      {
        skill: "default/invoice-chaser",
        reasons: expect.arrayContaining([expect.stringContaining("“发票” (in English)")]),
      },
    ],
  });
  expect((await route("write up the minutes from this meeting recording")).candidates[0]).toMatchObject({
    name: "会议纪要",
    reasons: expect.arrayContaining([expect.stringContaining("“meeting” (in Chinese)")]),
  });
  expect((await execute(listSkills, publisher, { q: "翻譯" })).items).toMatchObject([
    { id: "default/translator" },
  ]);
});

test("advice and reasons are worded in the reader's language", async () => {
  expect(await route("Please merge these two PDFs", { ...publisher, language: "zh-CN" })).toMatchObject({
    advice: "建议使用 default/pdf-merger。",
    candidates: [{ reasons: ["名称命中“PDFs”。", "描述命中“merge”。"] }],
  });
});

test("nothing fits what is ruled out or unrelated, and near-identical skills are ambiguous", async () => {
  expect((await route("convert this PDF to Word")).outcome).toBe("none");
  await add(
    "resizer",
    "Resizes images and photos. Don't use for backgrounds, e.g. product cutouts. Never use it for video.",
  );
  for (const request of ["product cutouts", "resize this video"])
    expect((await route(request)).outcome).toBe("none");
  expect(await chosenFor("resize these photos")).toEqual(["resizer"]);
  expect((await route("merge the PDF files, then book a flight to Paris")).advice).toBe(
    "Use default/pdf-merger. No skill was found for “book a flight to Paris”.",
  );
  expect(await route("water the office plants")).toMatchObject({ outcome: "none", choices: [] });
  await add("pdf-joiner", "Merges PDF files into one.");
  expect(await route("merge PDF files")).toMatchObject({
    outcome: "ambiguous",
    choices: [],
    advice: expect.stringMatching(/^Ask the user which skill they mean: .*pdf-.* or .*pdf-/),
  });
  await expect(route("a".repeat(16_001))).rejects.toThrow("at most 16000");
});

test("a “not for” line gives a job away, even one that the description mentions", async () => {
  await execute(archiveSkill, publisher, { skill: "default/pdf-merger", archived: true });
  for (const { name, description, line } of NOT_FOR_CASES.flat()) await add(name, `${description} ${line}`);
  for (const { name, requests } of NOT_FOR_CASES.flat())
    for (const request of requests)
      expect({ request, ...(await route(request)) }).toMatchObject({
        request,
        outcome: "match",
        candidates: { 0: { name } },
      });
});

test("a score is a probability, and a weak lead is not a match", async () => {
  const { outcome, advice, candidates } = await route("is this customer happy?");
  expect([outcome, advice]).toEqual(["ambiguous", "Ask the user whether they mean default/invoice-chaser."]);
  expect(candidates[0].score).toBeLessThan(MATCH_SCORE);
  for (const name of ["pdf-joiner", "pdf-binder"]) await add(name, "Merges PDF files into one.");
  const scores = (await route("merge PDF files")).candidates.map(({ score }) => score);
  expect(scores.reduce((sum, score) => sum + score)).toBeCloseTo(1, 1);
});

test("a request with several parts gets a skill for each, in order, or the chain that has them as its steps", async () => {
  expect(
    await chosenFor(
      "Translate this text, then merge the PDF files and email the customer about the overdue invoice",
    ),
  ).toEqual(["translator", "pdf-merger", "invoice-chaser"]);
  expect(await chosenFor("先整理会议录音，然后翻译成其他语言")).toEqual(["hui-yi-ji-yao", "translator"]);
  expect(await chosenFor("merge the first and the second PDF")).toEqual(["pdf-merger"]);
  const twin = await add("text-translator", "Translates prose into another language.");
  expect(await route("merge the PDFs, then translate the text")).toMatchObject({
    outcome: "ambiguous",
    choices: [],
    advice: expect.stringContaining("default/text-translator"),
  });
  await execute(archiveSkill, publisher, { skill: twin.skill, archived: true });
  await publish(
    publisher,
    chainSkill(
      [
        { id: "a", skill: "translator", input: "{{ input }}" },
        { id: "b", skill: "pdf-merger" },
      ],
      { name: "dossier" },
    ),
  );
  expect(await route("translate the text then merge the PDFs")).toMatchObject({
    chain: "default/dossier",
    advice: "Use default/dossier.",
  });
});

test("only visible, live and available skills are offered, and a hidden one affects no score", async () => {
  const before = await route("merge PDF files");
  await addNamespace("hush", "private");
  const description = "Merges PDF files.";
  await addLiveSkill(echoSkill({ name: "hidden", description }), "hush");
  expect((await route("merge PDF files", await reload(publisher), { namespace: "hush" })).candidates).toEqual(
    [],
  );
  await add("held", description, {}, { hold: true });
  await add("unreviewed", description, { risk: "high" });
  await execute(archiveSkill, publisher, {
    skill: (await add("archived", description)).skill,
    archived: true,
  });
  expect((await route("merge PDF files", await reload(publisher))).candidates).toEqual(before.candidates);
  await add("lacking", description, { permissions: { connections: ["none"] } });
  expect(await chosenFor("merge PDF files")).toEqual(["pdf-merger"]);
});

test("another process finds a change at once, also one that commits after a later one", async () => {
  const other = new Catalog();
  const tagsOf = async (id: string) => (await other.catchUp(), other.entries.get(id)?.tags);
  expect(await tagsOf("default/translator")).toEqual([]);
  const slow = new pg.Client(databaseUrl());
  await slow.connect();
  await slow.query("BEGIN; UPDATE skills SET tags = '{slow}' WHERE id = 'default/translator'");
  await add("gardener", "Waters plants.", { tags: ["quick"] });
  expect(await tagsOf("default/gardener")).toEqual(["quick"]);
  await slow.query("COMMIT");
  await slow.end();
  expect(await tagsOf("default/translator")).toEqual(["slow"]);
});

test("a route is recorded with the run that followed, and a request that is kept as an example is found from then on", async () => {
  const operator = await addPerson("operator");
  const request = "nudge Acme, they still haven't paid";
  const { id: routeId, outcome } = await route(request, operator);
  const [skill, other] = ["default/invoice-chaser", await addPerson("operator")];
  const run = await execute(startRun, operator, { skill, routeId });
  await expect(execute(startRun, other, { skill, routeId })).rejects.toThrow(
    "not one of your routing requests",
  );
  expect([outcome, (await execute(listRoutes, other, {})).items]).toEqual(["none", []]);
  expect((await execute(listRoutes, operator, {})).items).toMatchObject([
    { request, outcome, runs: [{ id: run.id }] },
  ]);
  expect((await execute(listRoutes, publisher, {})).items).toMatchObject([
    { request, runs: [{ id: null, skill }] },
  ]);
  await route(request, operator);
  await execute(listRoutes, publisher, {});
  expect((await auditTrail(operator.email)).filter(({ action }) => action === "routes.read")).toMatchObject([
    { actor: publisher.email },
  ]);

  await execute(keepRequest, publisher, { skill, text: request, kind: "example" });
  await add("invoice-chaser", `${SKILLS["invoice-chaser"]} Politely.`);
  expect(await chosenFor("nudge Globex, they haven't paid")).toEqual(["invoice-chaser"]);
  await expect(execute(keepRequest, publisher, { skill, text: request, kind: "should" })).rejects.toThrow(
    "only test itself",
  );
});

// The models are played by a local server, so these show the protocol and nothing of accuracy.
describe("with a chat model", () => {
  const answering =
    (message: object, finish_reason = "stop") =>
    (_: unknown, response: any) =>
      response.end(JSON.stringify({ choices: [{ finish_reason, message }] }));
  const calling = (...calls: [string, unknown][]) =>
    answering(
      {
        tool_calls: calls.map(([name, given]) => ({
          type: "function",
          function: { name, arguments: given },
        })),
      },
      "tool_calls",
    );
  const request = "merge PDF files in another language";

  test("it chooses among the top candidates and fills in the arguments, or chooses none", async () => {
    const model = await startModel(
      calling(["default__translator", '{"to": "法语", "copies": "2"}']),
      calling(["default__pdf-merger", {}], ["default__translator", "{}"]),
      calling(["default__translator", '{"to": ']),
      "None of these fits.",
    );
    expect(await route(request)).toMatchObject({
      outcome: "match",
      decidedBy: "model",
      candidates: [{ skill: "default/translator" }, { skill: "default/pdf-merger" }],
      choices: [{ arguments: { to: "法语", copies: 2 }, argumentProblem: null }],
    });
    expect(model.asked()[0].tools[1]).toMatchObject({
      type: "function",
      function: { description: SKILLS.translator, parameters: { required: ["to"] } },
    });
    expect((await route(request)).choices).toMatchObject([
      { skill: "default/pdf-merger" },
      { argumentProblem: "to: This field is required." },
    ]);
    expect((await route(request)).choices).toMatchObject([
      { arguments: null, argumentProblem: expect.stringContaining("not a JSON object") },
    ]);
    expect(await route(request)).toMatchObject({ outcome: "none", decidedBy: "model", candidates: [{}, {}] });
  });

  test("a model that truncates a long prompt is asked about fewer candidates", async () => {
    const parameters = { text: { type: "string", description: "word ".repeat(1200) } };
    await add("translator", SKILLS.translator, { parameters });
    const cutting = (_: unknown, response: any) =>
      response.end(JSON.stringify({ choices: [], usage: { prompt_tokens: 1024 } }));
    const model = await startModel(cutting, calling(["default__pdf-merger", "{}"]));
    expect(await route(request)).toMatchObject({ decidedBy: "model", notes: [] });
    expect(model.asked().map(({ tools }) => tools.length)).toEqual([2, 1]);
  });

  test.each([
    [
      "429",
      (_: unknown, response: any) => response.writeHead(429).end('{"error": {"message": "Slow down"}}'),
    ],
    ["500", (_: unknown, response: any) => response.writeHead(500).end()],
    ["unexpected response", (_: unknown, response: any) => response.end("<html>")],
    ["unexpected response", answering({ content: '{"name": "default__pdf-merger", "arguments": {}}' })],
    ["unexpected response", answering({ tool_calls: [{}] })],
    ["unexpected response", answering({ content: "Let me" }, "length")],
    ["was not offered", calling(["rm_rf", "{}"])],
    ["timed out", () => {}],
    ["could not be reached", (_: unknown, response: any) => response.destroy()],
  ])("routing falls back and says so: %s, case %#", async (cause, answer) => {
    const model = await startModel(answer);
    if (cause === "timed out") setEnv("SKILLYARD_ROUTING_SECONDS", "0.2");
    expect(await route("merge PDF files")).toMatchObject({
      outcome: "match",
      decidedBy: "words",
      notes: [expect.stringContaining(cause)],
    });
    expect(model.received.length).toBeLessThan(2);
  });
});

test("an embedding model's vectors are made in the background, once for each text and model, and blended in", async () => {
  const model = await startEmbeddingModel(/invoice|\bowe/, /PDF/);
  expect(await route("they owe us")).toMatchObject({
    outcome: "none",
    notes: [expect.stringContaining("4 skills have no embedding yet")],
  });

  const embedAll = async () => (
    await embedNewSkills(new AbortController().signal),
    (await sql("SELECT FROM embeddings WHERE key <> hash")).length
  );
  expect(await embedAll()).toBe(4);
  expect(await route("they owe us")).toMatchObject({
    outcome: "match",
    decidedBy: "embeddings",
    candidates: { 0: { skill: "default/invoice-chaser", reasons: ["The skill is similar in meaning."] } },
  });
  const asked = model.texts.length;
  await add("translator", SKILLS.translator, { tags: ["new"] });
  expect([await embedAll(), model.texts.length, (await currentCatalog()).entries.size]).toEqual([
    4,
    asked,
    4,
  ]);
  setEnv("SKILLYARD_EMBEDDING_MODEL", "second");
  expect(await embedAll()).toBe(8);
  // The new text has one vector, the old one loses both of its own, and the archived skill keeps its two.
  await execute(archiveSkill, publisher, { skill: "default/invoice-chaser", archived: true });
  await add("translator", "Translates a text into French.");
  expect(await embedAll()).toBe(7);

  model.isDown = true;
  expect(await route("merge PDF files")).toMatchObject({
    outcome: "match",
    decidedBy: "words",
    notes: [expect.stringContaining("embedding model returned an error: 429")],
  });
});
