// The models are played by local servers, so these show the counting and nothing of an answer's quality.

import { text } from "node:stream/consumers";

import { countBy } from "es-toolkit";
import { expect, test } from "vitest";

import { estimateTokens } from "@/lib/engine/model/estimate-tokens";
import { chat } from "@/lib/engine/model/model";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { getCollection } from "@/lib/features/registry/collections/get-collection";
import { setCollection } from "@/lib/features/registry/collections/set-collection";
import { keepRequest } from "@/lib/features/routing/golden-cases/keep-request";
import { runGoldenRound } from "@/lib/features/routing/jobs/golden-round";
import { routeRequest } from "@/lib/features/routing/route-request";
import { checkDescription } from "@/lib/features/routing/wording/check-description";
import { testVersions } from "@/lib/features/runs/jobs/test-versions";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { type Person, translatorOf } from "@/lib/platform/kernel/actor";
import { addDays, today } from "@/lib/platform/kernel/days";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { addNamespace, addPerson, throughToken } from "@/lib/testing/people";
import { approveAndRun, nodeSkill } from "@/lib/testing/runs";
import { setEnv, startEmbeddingModel, startModel } from "@/lib/testing/servers";
import { addLiveSkill, noticesTo, workAll } from "@/lib/testing/skills";

import { exportReport } from "../../reports/export-report";
import { getReport } from "../../reports/get-report";
import { generateReport } from "../../reports/jobs/generate-report";
import { queueReport } from "../../reports/shared/queue-report";
import { listSkillStats } from "../../usage/list-skill-stats";
import { exportCosts } from "../export-costs";
import { getCosts } from "../get-costs";
import { getPrices } from "../get-prices";
import { notifyOfBudgets } from "../jobs/notify-of-budgets";
import { listBudgets } from "../list-budgets";
import { listCosts } from "../list-costs";
import { setBudget } from "../set-budget";
import { setPrices } from "../set-prices";
import { describeCost, tokensOf } from "../shared/cost";
import type { CostGrouping } from "../shared/groupings";
import { withModelUsage } from "../shared/model-usage";
import { recordCall, type UsageScope } from "../shared/record-call";

withDatabase();

type Answer = Exclude<Parameters<typeof startModel>[0], string>;

const USAGE = { prompt_tokens: 30, completion_tokens: 10 };
const says =
  (content: string, usage: object = USAGE, finish = "stop"): Answer =>
  (_, response) =>
    response.end(JSON.stringify({ usage, choices: [{ finish_reason: finish, message: { content } }] }));

const promptSkill = (name: string, fields: object = {}) => ({
  "skill.json": JSON.stringify({ name, description: `Rewrites a ${name} message.`, ...fields }),
  "prompt_tpl.md": "Soften this.",
});
const ASKS_TWICE = nodeSkill(
  { name: "twice", permissions: { allow: ["llm.chat"] } },
  'return (await llm.chat("a")) + (await llm.chat("b"));',
);

const run = async (person: Person, skill: string) =>
  workAll(await execute(startRun, person, { skill, input: {} }));

async function tokensBy(reader: Person, by: CostGrouping, filter = {}) {
  const { items } = await execute(listCosts, reader, { by, ...filter });
  return Object.fromEntries(items.map((item) => [item.key, tokensOf(item)]));
}

function spend(
  scope: Partial<UsageScope>,
  model: string,
  inputTokens: number,
  outputTokens = 0,
  on?: string,
) {
  const call = { model, inputTokens, outputTokens, isEstimated: false };
  return recordCall(database(), { purpose: "run", namespace: "default", ...scope }, call, on);
}

test("a call counts as its provider reports it, or else by estimate, whatever its outcome", async () => {
  const admin = await addPerson("admin");
  const stop = new AbortController();
  await startModel(
    says("Cut o", USAGE, "length"),
    says("Hidden reasoning.", { ...USAGE, total_tokens: 100 }),
    "请稍等。",
    says("Four", { prompt_tokens: -1, completion_tokens: "many" }),
    (_, response) => response.writeHead(400).end("{}"),
    () => stop.abort(),
  );
  const models = ["cut", "reasoning", "silent", "nonsense", "refused", "stopped", "never sent"];
  for (const name of models)
    await withModelUsage({ purpose: "try", namespace: "default" }, () =>
      chat([{ role: "user", content: "你好吗" }], { name, temperature: null, maxTokens: null }, stop.signal),
    ).catch(() => {});
  const { items } = await execute(listCosts, admin, { by: "model" });
  expect(items.map((each) => [each.key, each.inputTokens, each.outputTokens, each.estimatedCalls])).toEqual([
    ["reasoning", 30, 70, 0],
    ["cut", 30, 10, 0],
    ["silent", 4, 4, 1],
    ["nonsense", 4, 1, 1],
    ["stopped", 4, 0, 1],
    ["refused", 0, 0, 0],
  ]);
});

test("every caller is counted once, by purpose, skill, version and person, and a chain includes its steps", async () => {
  const model = await startModel(says('{"when": "", "requests": []}'));
  const [admin, operator] = [await addPerson("admin"), await addPerson("operator")];
  const tests = { "tests/cases.yaml": "- { name: answers, input: {}, expect: { status: succeeded } }" };
  const polite = await addLiveSkill({ ...promptSkill("polite"), ...tests });
  const twice = await addLiveSkill(ASKS_TWICE);
  const steps = [polite, twice].map((skill, at) => ({ id: `step${at}`, skill }));
  const chain = await run(operator, await addLiveSkill(chainSkill(steps)));
  expect(chain).toMatchObject({ status: "succeeded", usage: { inputTokens: 90, outputTokens: 30 } });

  // The approved run replays the answer that its preview got.
  const allow = ["llm.chat", "inbox.send"];
  const code = `await inbox.send("${operator.email}", await llm.chat("a"));`;
  const sender = await addLiveSkill(nodeSkill({ name: "sender", permissions: { allow } }, code));
  const sent = await approveAndRun(await run(operator, sender));
  expect(sent).toMatchObject({ status: "succeeded", usage: { inputTokens: 30, outputTokens: 10 } });

  await runJob(testVersions);
  await execute(checkDescription, admin, { skill: polite });
  await execute(routeRequest, operator, { request: "rewrite a polite message" });
  await execute(keepRequest, admin, { skill: polite, text: "make this message polite", kind: "should" });
  await runJob(runGoldenRound);
  await runJob(runGoldenRound);

  expect(await tokensBy(admin, "purpose")).toEqual({
    run: 160,
    test: 40,
    wording: 40,
    routing: 40,
    golden_case: 40,
  });
  expect((await execute(getCosts, admin, {})).total?.modelCalls).toBe(model.received.length);
  expect(await tokensBy(admin, "skill")).toEqual({ [polite]: 160, [twice]: 80, [sender]: 40 });
  expect(Object.values(await tokensBy(admin, "version", { skill: polite }))).toEqual([160]);
  expect(await tokensBy(admin, "person")).toEqual({ [operator.email]: 200, [admin.email]: 40 });

  setEnv("SKILLYARD_CHAT_MODEL", "");
  await startEmbeddingModel(/polite/);
  await runJob(runGoldenRound);
  await runJob(runGoldenRound);
  expect(await tokensBy(admin, "purpose", { namespace: "default" })).not.toHaveProperty("embedding");
  expect((await tokensBy(admin, "namespace"))[""]).toBeGreaterThan(0);
});

test("money is exact, an unpriced model is never free, and readers see only their part (guarantee 2)", async () => {
  await addNamespace("hush", "private");
  const [admin, viewer, operator] = [
    await addPerson("admin"),
    await addPerson("viewer"),
    await addPerson("operator"),
  ];
  const [cheap, dear] = [await addLiveSkill(promptSkill("cheap")), await addLiveSkill(promptSkill("dear"))];
  const { day } = await today(database());
  await spend({ skillId: cheap, personId: viewer.id }, "small", 1, 1);
  await spend({ skillId: dear, personId: operator.id }, "small", 1_000_000, 1_000_000);
  await spend({ skillId: dear }, "other", 7);
  await spend({ skillId: dear }, "small", 3_000_000_000, 0, addDays(day, -40));
  await spend({ namespace: "hush", skillId: "hush/secret", personId: viewer.id }, "secret", 500);
  await spend({ namespace: null, purpose: "embedding" }, "vectors", 900);
  expect((await execute(getCosts, viewer, {})).total).toMatchObject({
    amount: null,
    unpricedTokens: 2_000_009,
  });

  const price = (input: string | null, output: string | number | null, currency = "usd") =>
    execute(setPrices, admin, { currency, prices: [{ model: "small", input, output }] });
  for (const bad of ["-1", "1e3", "0.0000001", "1,5", "", null])
    await expect(price(bad, "1")).rejects.toMatchObject({ fields: [{ field: "prices.0.input" }] });
  await expect(price("1", "1", "dollars")).rejects.toMatchObject({ fields: [{ field: "currency" }] });
  await price("0.1", 0.2);
  expect((await execute(getPrices, admin, {})).unpriced).toEqual(["other", "secret", "vectors"]);

  const t = translatorOf(viewer);
  const { items } = await execute(listSkillStats, viewer, {});
  expect(items.map(({ cost }) => [cost!.amount, t(describeCost(t, cost!))])).toEqual([
    ["0.0000003", "$0.0000003"],
    ["0.3", "$0.30 + unpriced"],
  ]);
  const { total, days } = await execute(getCosts, viewer, {});
  expect([total, days.at(-1)!.cost]).toMatchObject([{ amount: "0.3000003", unpricedTokens: 7 }, total]);
  expect(await tokensBy(viewer, "person")).toEqual({ [viewer.email]: 2 });
  expect(await tokensBy(viewer, "model", { person: operator.email })).toEqual({});
  expect(await tokensBy(admin, "namespace")).toEqual({ default: 2_000_009, hush: 500, "": 900 });
  const csv = await text((await execute(exportCosts, viewer, { by: "model" })).text);
  expect(csv.split("\r\n").slice(1)).toEqual([
    "small,small,2,0,1000001,1000001,0,0.3000003,USD",
    "other,other,1,0,7,0,7,,USD",
    "",
  ]);

  await database().$transaction((tx) => queueReport(tx, day, null));
  await runJob(generateReport);
  expect((await execute(getReport, viewer, { id: "latest", sort: "cost" })).items).toMatchObject([
    { skill: dear, now: { cost: { amount: "0.3" } }, before: { cost: { amount: "300" } } },
    { skill: cheap, before: { cost: null } },
  ]);
  const exported = async (format: "csv" | "md") =>
    text((await execute(exportReport, viewer, { id: "latest", format })).text);
  expect(await exported("csv")).toContain(",7,0.3,USD,300\r\n");
  expect(await exported("md")).toContain("| \\$300.00 |");

  // Each step sets the input price, and then spends a million tokens.
  const amountOf = async (skill: string) => (await execute(getCosts, admin, { skill })).total!.amount;
  const amounts = [];
  for (const [input, more] of [
    ["1", {}],
    ["20", {}],
    ["2", { isCorrection: true }],
    [null, {}],
    ["3", {}],
    ["7", { currency: "CNY", isCorrection: true }],
  ] as const) {
    const prices = [{ model: "small", input, output: input }];
    await execute(setPrices, admin, { currency: "USD", prices, ...more });
    await spend({ skillId: "default/later" }, "small", 1_000_000);
    amounts.push(`${await amountOf(dear)} ${await amountOf("default/later")}`);
  }
  expect(amounts).toEqual(["0.3 1", "0.3 21", "0.3 5", "0.3 5", "0.3 11", "14 42"]);
  await expect(price("1", "1")).rejects.toThrow("two currencies");
});

test("a budget warns once, then refuses its own namespace's calls, and routing goes on by words", async () => {
  await addNamespace("other", "open");
  const model = await startModel(says("Done."));
  const [admin, publisher] = [await addPerson("admin"), await addPerson("publisher")];
  const polite = await addLiveSkill(promptSkill("polite"));
  const spare = await addLiveSkill(promptSkill("spare", { fallback: { message: "Later." } }));
  const twice = await addLiveSkill(ASKS_TWICE);
  const free = await addLiveSkill(promptSkill("birthday"), "other");
  const { day } = await today(database());
  await spend({}, "test-model", 9999, 0, addDays(`${day.slice(0, 8)}01`, -1));

  const budget = (monthlyTokens: number | string | null, by = admin) =>
    execute(setBudget, by, { namespace: "default", monthlyTokens });
  for (const bad of [-1, 1.5, "1m", 1e13])
    await expect(budget(bad)).rejects.toMatchObject({ code: "invalid_input" });
  await expect(budget(100, await throughToken(admin))).rejects.toMatchObject({ code: "forbidden" });
  const { resetsOn } = await budget("100");
  const notices = async () => {
    await runJob(notifyOfBudgets);
    return (await noticesTo(publisher)).filter((title) => title.includes("budget"));
  };
  await run(publisher, polite);
  expect(await notices()).toEqual([]);
  await run(publisher, polite);
  await notices();
  expect(await notices()).toEqual(["default has used most of its token budget"]);

  const refusal = `The namespace default has used its monthly budget of 100 tokens. The budget resets on ${resetsOn}. An admin`;
  expect(await run(publisher, twice)).toMatchObject({
    usage: { inputTokens: 30 },
    error: { message: expect.stringContaining(refusal), advice: expect.stringContaining("token budget") },
  });
  await expect(run(publisher, polite)).rejects.toThrow(refusal);
  await expect(execute(checkDescription, admin, { skill: polite })).rejects.toThrow(refusal);
  expect(await run(publisher, spare)).toMatchObject({ status: "degraded", error: { code: "unavailable" } });
  expect(await execute(routeRequest, publisher, { request: "rewrite a polite message" })).toMatchObject({
    decidedBy: "words",
    choices: [{ skill: polite }],
    notes: [expect.stringContaining(refusal)],
  });
  expect(model.received).toHaveLength(3);
  expect(await notices()).toHaveLength(2);
  expect((await execute(listBudgets, publisher, {})).items[0]).toMatchObject({
    usedTokens: 120,
    status: "spent",
  });

  // Another namespace's golden cases still run, and the rest follow once the budget is lifted.
  for (const skill of [polite, free])
    await execute(keepRequest, admin, { skill, text: `rewrite the message of ${skill}`, kind: "should" });
  const routed = async () => {
    await runJob(runGoldenRound);
    await runJob(runGoldenRound);
    return (await database().goldenOutcome.findMany({ orderBy: { skillId: "asc" } })).map(
      ({ skillId }) => skillId,
    );
  };
  expect(await routed()).toEqual([free]);
  await budget(null);
  expect(await routed()).toEqual([polite, free]);
  expect((await run(publisher, polite)).status).toBe("succeeded");
});

test("of many calls at once, only one passes a budget, and none is refused before it is spent", async () => {
  const model = await startModel(says("Done."));
  await database().tokenBudget.create({ data: { namespace: "default", monthlyTokens: 100 } });
  const ask = (signal = new AbortController().signal) =>
    withModelUsage({ purpose: "try", namespace: "default" }, () =>
      chat([{ role: "user", content: "Hi" }], { name: null, temperature: null, maxTokens: 60 }, signal),
    ).catch((error) => error.reason.key);

  // A dead process's reservation holds others up only until it expires.
  await sql(
    "INSERT INTO reservations VALUES ('dead', 'token budget default', 100, now() + interval '1 hour')",
  );
  expect(await ask(AbortSignal.abort())).toBe("token_budget_reserved");
  await sql("UPDATE reservations SET expires_at = now()");
  const answers = await Promise.all(Array.from({ length: 8 }, () => ask()));
  expect(countBy(answers, String)).toEqual({ "Done.": 3, token_budget_spent: 5 });
  expect([model.received.length, await database().reservation.count()]).toEqual([3, 0]);
});

test("context counts a Chinese character as a token, and a collection adds up its skills", async () => {
  expect(["", "four", "five!", "整理会议纪要。", "用 SQL 查询"].map(estimateTokens)).toEqual([0, 1, 2, 7, 5]);
  const skill = (name: string, more = "") =>
    addLiveSkill({
      "SKILL.md": `---\nname: ${name}\ndescription: 整理会议纪要\n${more}---\n${"要点".repeat(50)}`,
    });
  const skills = [await skill("one"), await skill("two", "disable-model-invocation: true\n")];
  const admin = await addPerson("admin");
  expect((await execute(getSkill, admin, { skill: skills[0]! })).context).toEqual({ always: 7, onUse: 100 });
  const address = { namespace: "default", name: "both" };
  await execute(setCollection, admin, { ...address, skills });
  expect((await execute(getCollection, admin, address)).context).toEqual({ always: 7, onUse: 200 });
});
