import { text } from "node:stream/consumers";

import Papa from "papaparse";
import { beforeAll, expect, test } from "vitest";
import type { z } from "zod";

import { loadSkill } from "@/lib/features/agents/load-skill";
import { reportLoads } from "@/lib/features/agents/report-loads";
import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { deprecateSkill } from "@/lib/features/registry/releases/deprecate-skill";
import { dismissConflict } from "@/lib/features/routing/conflicts/dismiss-conflict";
import { routeRequest } from "@/lib/features/routing/route-request";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, type Files, skillMd } from "@/lib/testing/files";
import { addCalls } from "@/lib/testing/history";
import { addNamespace, addPerson, reload, throughToken } from "@/lib/testing/people";
import { noticesTo, publish } from "@/lib/testing/skills";

import { exportReport } from "../export-report";
import { followUpFinding } from "../follow-up-finding";
import { getReport } from "../get-report";
import { generateReport } from "../jobs/generate-report";
import { queueScheduledReport } from "../jobs/queue-scheduled-report";
import { listReports } from "../list-reports";
import { requestReport } from "../request-report";
import { setReportSchedule } from "../set-report-schedule";

withDatabase("file");

const TESTED = { "tests/cases.yaml": "- {name: works, input: {}, expect: {status: succeeded}}" };
const FORMULA = "=HYPERLINK(1) | <b>[x](https://example.com)";

let admin: Person;
let publisher: Person;

const add = (name: string, description: string, fields: object = {}, namespace = "default") =>
  addFiles({ ...echoSkill({ name, description, version: "1.0.0", ...fields }), ...TESTED }, namespace);
const addFiles = async (files: Files, namespace = "default") =>
  (await publish(admin, files, { namespace })).skill;

async function audit() {
  await execute(requestReport, admin, {});
  await runJob(generateReport);
}

const read = (input: Partial<z.input<typeof getReport.input>> = {}, reader = admin) =>
  execute(getReport, reader, { id: "latest", ...input });
const entryOf = async (slug: string, reader = admin) =>
  (await read({ skill: `default/${slug}` }, reader)).items[0]!;
const skillsWith = async (input: Parameters<typeof read>[0], reader = admin) =>
  (await read(input, reader)).items.map(({ skill }) => skill);

beforeAll(async () => {
  await addNamespace("hush", "private");
  await addNamespace("team", "open");
  [admin, publisher] = [await addPerson("admin"), await addPerson("publisher")];
  const publishedAt = (when: string) => sql(`ALTER TABLE versions ALTER published_at SET DEFAULT ${when}`);

  await publishedAt("now() - interval '70 days'");
  const tax = await add("tax", "Works out sales tax for an order.", {
    fallback: { skill: await add("spare", "Guesses a rate.") },
  });
  await add("tax-copy", "Works out sales tax for an order.", {}, "hush");
  await add("vat", "Checks a VAT number, and the sales tax of its country.", {
    triggers: ["order with sales tax abroad"],
  });
  const [fetcher, plotter] = [
    await add("fetcher", "Fetches weather readings."),
    await add("plotter", "Draws line graphs."),
  ];
  await add("photos", "Shrinks holiday photos to thumbnails.");
  await add("pictures", "Shrinks holiday photos to small thumbnails.", {}, "team");
  await add("forgotten", "Faxes a memo.");
  await add(FORMULA, "Knits socks.");
  const guide = await addFiles({ "SKILL.md": skillMd("guide", "Explains the house style.") });
  await addFiles(
    chainSkill([{ id: "one", skill: tax }], { name: "checkout", description: "Closes a basket." }),
  );
  await execute(deprecateSkill, admin, { skill: await add("duty", "Estimates customs."), replacement: tax });
  await publishedAt("clock_timestamp()");
  await add("fresh", "Brews coffee.");

  await execute(createSchedule, admin, { skill: tax, cron: "0 0 1 1 *", timeZone: "UTC" });
  await addCalls(tax, publisher, 40, { daysAgo: 40 });
  await addCalls(tax, publisher, 30, { failing: 15, tokenId: (await throughToken(publisher)).token!.id });
  for (const skill of [fetcher, plotter]) await addCalls(skill, admin, 20, { tasks: "forecast" });
  await execute(routeRequest, admin, {
    request: "work out the sales tax",
    namespace: "default",
  });
  await execute(loadSkill, publisher, { skill: guide });
  await audit();
  await execute(reportLoads, admin, { events: Array.from({ length: 20 }, () => ({ skill: guide })) });
});

test("an unused skill is not measured until enough people report, and the next report says what changed", async () => {
  expect(await entryOf("forgotten")).toMatchObject({
    verdict: "not_measured",
    coverage: { reporting: 0, of: 2 },
    previous: null,
  });
  const { id: first } = await read();

  await audit();
  expect(await entryOf("forgotten")).toMatchObject({
    verdict: "retire",
    previous: { verdict: "not_measured" },
    findings: [{ rule: "unused", isNew: true }],
  });
  expect(await read()).toMatchObject({ coverage: { reporting: 1, of: 2 }, previous: { id: first } });
  expect((await read({ id: first, skill: "default/forgotten" })).items).toMatchObject([
    { verdict: "not_measured" },
  ]);
  expect(await skillsWith({ findings: "new" })).not.toContain("default/tax");
  expect(await noticesTo(publisher)).toEqual(["A skill audit is ready", "A skill audit is ready"]);
});

test("an entry has the trend, what depends on the skill, and where its requests would go", async () => {
  expect(await entryOf("tax")).toMatchObject({
    verdict: "fix",
    findings: [{ rule: "success_fell" }, { rule: "overlaps", other: "default/vat" }],
    now: { calls: 30, successRate: 0.5 },
    before: { calls: 40, successRate: 1 },
    dependents: {
      skills: [
        { skill: "default/checkout", as: "step" },
        { skill: "default/duty", as: "redirect" },
      ],
      schedules: 1,
      people: 1,
      tokens: 1,
      users: [{ email: publisher.email, token: "agent", uses: 30 }],
    },
    without: { of: "requests", reached: [{ skill: "default/vat", count: 1 }] },
  });
  expect((await entryOf("tax", publisher)).dependents).toMatchObject({ people: 1, users: [] });
  expect(await entryOf("spare")).toMatchObject({
    verdict: "keep",
    dependents: { skills: [{ as: "fallback" }] },
  });
  expect(await entryOf("fetcher")).toMatchObject({
    verdict: "merge",
    findings: [{ rule: "called_together", other: "default/plotter" }],
  });
  expect(await entryOf("guide")).toMatchObject({
    verdict: "hygiene",
    now: { calls: 0, loads: 21 },
    findings: [{ rule: "no_version" }],
  });
  expect(await entryOf("fresh")).toMatchObject({ verdict: "too_few", findings: [] });
  expect((await skillsWith({ sort: "calls" }))[0]).toBe("default/tax");
});

test("a report tells nobody of a skill that they can't see, even one that was hidden since", async () => {
  expect(JSON.stringify(await read({}, publisher))).not.toContain("hush");
  expect(JSON.stringify(await read({ namespace: "hush" }))).toContain("similar to default/tax");
  expect((await entryOf("photos", publisher)).findings).toContainEqual(
    expect.objectContaining({ other: "team/pictures" }),
  );

  await execute(configureNamespace, admin, { name: "team", visibility: "private" });
  const report = await read({}, await reload(publisher));
  expect(JSON.stringify(report)).not.toContain("team/");
  expect(Object.values(report.verdicts).reduce((sum, count) => sum + count)).toBe(report.items.length);
  await execute(configureNamespace, admin, { name: "team", visibility: "open" });
});

test("a finding stays assigned or snoozed from one report to the next, until it is no longer found", async () => {
  const overlap = { skill: "default/photos", rule: "overlaps" } as const;
  await execute(followUpFinding, admin, { ...overlap, assignee: publisher.email });
  await execute(followUpFinding, publisher, { skill: "default/forgotten", rule: "unused", snoozeDays: 30 });
  expect(await noticesTo(publisher)).toContain(`${admin.name} assigned you a finding on default/photos`);
  await expect(
    execute(followUpFinding, admin, { ...overlap, assignee: "nobody@example.com" }),
  ).rejects.toThrow("can publish");
  await expect(execute(followUpFinding, admin, { ...overlap, rule: "no_tests" })).rejects.toMatchObject({
    code: "conflict",
  });

  await audit();
  expect(await skillsWith({ findings: "mine" }, publisher)).toEqual(["default/photos"]);
  expect(await skillsWith({ findings: "snoozed" })).toEqual(["default/forgotten"]);
  expect(await skillsWith({ findings: "open" })).not.toContain("default/forgotten");
  await sql("UPDATE follow_ups SET snoozed_until = now() WHERE rule = 'unused'");
  expect(await skillsWith({ findings: "open" })).toContain("default/forgotten");

  await execute(dismissConflict, admin, { skill: "default/photos", other: "team/pictures" });
  await audit();
  expect(await entryOf("photos")).toMatchObject({
    findings: [{ rule: "unused" }],
    previous: { rules: ["unused", "overlaps"] },
  });
  expect(await database().followUp.count({ where: { rule: "overlaps" } })).toBe(0);
});

test("an export has the skills that the page's filters select, in the page's order", async () => {
  const selection = { id: "latest", verdict: "retire", sort: "skill", reverse: true } as const;
  const download = async (format: "csv" | "md") =>
    text((await execute(exportReport, admin, { ...selection, format })).text);
  const { data } = Papa.parse<{ skill: string }>(await download("csv"), {
    header: true,
    skipEmptyLines: true,
  });
  const shown = await skillsWith(selection);
  expect(shown).not.toHaveLength(0);
  expect(data.map(({ skill }) => skill)).toEqual(shown);
  const markdown = await download("md");
  expect(markdown).toContain("Verdict: Retire");
  expect(markdown.match(/^## /gm)).toHaveLength(shown.length);
});

test("in the exports, a skill's name stays text", async () => {
  const download = async (format: "csv" | "md") =>
    text((await execute(exportReport, publisher, { id: "latest", format })).text);
  const { data } = Papa.parse<Record<string, string>>(await download("csv"), {
    header: true,
    skipEmptyLines: true,
  });
  expect(data).toHaveLength((await read({}, publisher)).items.length);
  expect(data[0]).toMatchObject({
    skill: "default/tax",
    verdict: "fix",
    calls: "30",
    successRateBefore: "1",
  });
  expect(data.map(({ name }) => name)).toContain(`'${FORMULA}`);

  const markdown = await download("md");
  expect(markdown).toContain("## tax: Fix");
  expect(markdown).toContain(String.raw`## =HYPERLINK(1) \| \<b\>\[x\](https\://example.com): Retire`);
});

test("the console's exports are in its reader's language", async () => {
  const download = async (format: "csv" | "md") =>
    text((await execute(exportReport, { ...publisher, language: "zh-CN" }, { id: "latest", format })).text);
  const [headings, first] = Papa.parse<string[]>(await download("csv")).data;
  expect(headings!.slice(0, 5)).toEqual(["技能", "名称", "版本", "负责人", "结论"]);
  expect(first).toContain("需修复");
  expect(await download("md")).toMatch(/## tax：需修复[^#]*成功率下降.*30 次调用的成功率为/);
});

test("an entry that 0.1.0 stored as English still shows", async () => {
  const { id } = await read();
  const where = { reportId: id, skillId: "default/tax" };
  const { body } = await database().reportEntry.findFirstOrThrow({ where });
  const findings = [
    { rule: "overlaps", evidence: "Its wording is 90% like that of $other.", other: "default/vat" },
  ];
  const old = { ...(JSON.parse(body) as object), reason: "It had 30 calls.", findings };
  await database().reportEntry.updateMany({ where, data: { body: JSON.stringify(old) } });
  expect((await read({ skill: "default/tax" })).items).toMatchObject([
    { reason: "It had 30 calls.", findings: [{ evidence: "Its wording is 90% like that of default/vat." }] },
  ]);
});

test("the schedule is monthly, and makes one report when it falls due, however many workers look", async () => {
  const list = () => execute(listReports, admin, {});
  const { length } = (await list()).items;
  await runJob(queueScheduledReport);
  const { every, nextAt } = (await list()).schedule;
  expect([every, nextAt!.getUTCDate(), nextAt! > new Date()]).toEqual(["month", 1, true]);

  await sql(
    `UPDATE instance_facts SET value = '{"every": "month", "nextAt": "2020-01-01"}' WHERE name = 'report schedule'`,
  );
  await race("reports", [() => runJob(queueScheduledReport), () => runJob(queueScheduledReport)]);
  await Promise.all([runJob(generateReport), runJob(generateReport)]);
  await runJob(queueScheduledReport);
  expect((await list()).items.slice(0, -length)).toMatchObject([
    { requestedBy: null, madeAt: expect.any(Date) },
  ]);
  expect(await execute(setReportSchedule, admin, { every: "never" })).toEqual({
    every: "never",
    nextAt: null,
  });
});
