// The bundled examples that reach outside their folder, run for real.

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { readSheet } from "read-excel-file/node";
import { afterAll, beforeAll, expect, test } from "vitest";

import { loadExamples } from "@/lib/features/registry/publishing/shared/load-examples";
import { readBlob } from "@/lib/features/registry/shared/blobs";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { sql, withDatabase } from "@/lib/testing/database";
import { startNpmRegistry } from "@/lib/testing/packages";
import { addPerson } from "@/lib/testing/people";
import { addConnection, announceThisMachine, approveAndRun, preview } from "@/lib/testing/runs";
import { setEnv, startMail, startModel, startTeamDatabase, startWeb } from "@/lib/testing/servers";
import { approve, readStep, statusesOf, workAll } from "@/lib/testing/skills";

import { testVersions } from "../jobs/test-versions";
import type { RunView } from "../shared/run-view";
import { startRun } from "../start-run";
import { getTests } from "../test-cases/get-tests";
import { requestTests } from "../test-cases/request-tests";

withDatabase("file");

const CHAINS = ["csv-to-page", "knowledge-search", "revenue-mailing"];

let admin: Person;
beforeAll(async () => {
  await loadExamples();
  admin = await addPerson("admin");
});

const file = (name: string, content: string | Buffer) => ({
  name,
  base64: Buffer.from(content).toString("base64"),
});
const run = async (name: string, input: JsonObject) =>
  workAll(await execute(startRun, admin, { skill: `examples/${name}`, input }));

const home = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-examples-"));
afterAll(() => fs.rmSync(home, { recursive: true }));

/** These tests share a data folder, so the examples' packages are installed once. */
async function startRegistry() {
  const registry = await startNpmRegistry();
  setEnv("SKILLYARD_HOME", home);
  return registry;
}

async function connectAll() {
  const [mail, chat] = [await startMail(), await startWeb()];
  const sales = await startTeamDatabase(fs.readFileSync("skills/weekly-sales-report/demo.sql", "utf8"));
  for (const [name, url] of Object.entries({
    mail: mail.url,
    "sales-db": sales.url,
    "sales-webhook": chat.url,
  }))
    await addConnection(name, url, "examples");
  return { mail, chat, sales };
}

test("every example passes its own cases on the server, when asked and not before", async () => {
  const { mail, chat } = await connectAll();
  const [npm, model] = [
    await startRegistry(),
    await startModel('{"summary": "S", "key_points": [], "keywords": ["数据库迁移"]}'),
  ];
  await sql("UPDATE users SET email = 'member@example.com'");
  await runJob(testVersions);
  expect([npm.received, model.received]).toEqual([[], []]);

  const skills = fs
    .readdirSync("skills")
    .filter((name) => !CHAINS.includes(name))
    .map((name) => `examples/${name}`);
  for (const skill of skills) await execute(requestTests, admin, { skill });
  await runJob(testVersions);
  for (const skill of skills) {
    const { status, reason, cases } = await execute(getTests, admin, { skill });
    expect([skill, status, reason, cases.flatMap(({ problems }) => problems)]).toEqual([
      skill,
      "passed",
      null,
      [],
    ]);
  }
  expect([mail.connections(), chat.received]).toEqual([0, []]);
});

test("the sales report is posted after approval, for the week before today", async () => {
  const { chat, sales } = await connectAll();
  await sales.rows(`TRUNCATE sales; INSERT INTO sales SELECT date_trunc('week', current_date)::date - days, 'Kettle', 'Kitchen', NULL, amount
    FROM (VALUES (0, 9000), (1, 100), (7, 50.5), (8, 100)) AS given (days, amount)`);
  await approveAndRun(await preview(admin, "examples/weekly-sales-report"));
  expect(chat.received).toHaveLength(1);
  expect(JSON.parse(chat.received[0]!.body).text).toMatch(
    /: 150.50 \(\+50.5%\)\n\nBy product line\n- Kitchen: 150.50[^]*By region\n- \(none\)/,
  );
});

test("the sales report arrives in a Feishu group as a message", async () => {
  await connectAll();
  const feishu = await startWeb({ answer: (_, response) => response.end('{"code":0}') });
  await addConnection("sales-webhook", `${feishu.url}/open-apis/bot/v2/hook/made-up`, "examples");
  await approveAndRun(await preview(admin, "examples/weekly-sales-report"));
  expect(feishu.received.map(({ body }) => JSON.parse(body))).toEqual([
    { msg_type: "text", content: { text: expect.stringContaining("Sales from") } },
  ]);
});

test("the email sender delivers its attachment after approval", async () => {
  const { mail } = await connectAll();
  const input = {
    to: ["ada@example.com", "nobody@example.com"],
    subject: "报价",
    body: "见附件",
    attachments: [file("报价.csv", "1,2")],
  };
  expect((await approveAndRun(await preview(admin, "examples/email-sender", input))).result?.content).toBe(
    "Sent to ada@example.com. The mail server refused nobody@example.com.",
  );
  expect(mail.received).toMatchObject([
    { subject: "报价", text: expect.stringContaining("见附件"), attachments: [{ filename: "报价.csv" }] },
  ]);
});

test("the summary reads a file's text, and names the cause where it has none", async () => {
  const model = await startModel('{"summary": "S", "key_points": ["P"]}');
  expect(
    (await run("document-summary", { file: file("纪要.txt", Buffer.from("\uFEFF会议纪要", "utf16le")) }))
      .result?.data,
  ).toEqual({ summary: "S", key_points: ["P"] });
  expect(model.asked()[0].messages[1].content).toContain("<document>\n会议纪要\n</document>");
  expect(
    (await run("document-summary", { file: file("a.pdf", Buffer.from([0xff, 0, 1])) })).error?.message,
  ).toContain("a.pdf is not UTF-8 text");
});

test("the report builder reads CSV as spreadsheets save it, or says what is ambiguous", async () => {
  await startRegistry();
  const report = async (csv: string | Buffer, options = {}) => {
    const { error, artifacts } = await run("report-builder", { file: file("销售.csv", csv), ...options });
    if (error) return error.message;
    return readSheet(Buffer.from(await readBlob(database(), artifacts[0]!.sha256)));
  };
  const clean =
    "Date,Region,Amount\n2026-01-05,North,1200.5\n2026-01-20,华东,300\n2026-03-02,North,-100.25\n";
  const summary = [
    ["Region", "Rows", "Amount"],
    ["North", 2, 1100.25],
    ["华东", 1, 300],
    ["Total", 3, 1400.25],
  ];
  const gbk = Buffer.from(clean.replace("华东", "\xbb\xaa\xb6\xab"), "latin1");
  for (const saved of [
    clean,
    'Sales\n\nDate,Region,Amount\n5-Jan-26,North,1.2005E+03\n"January 20, 2026",华东,300\n2 Mar 2026,ＮＯＲＴＨ,100.25-',
    '\uFEFFDate,Region,Amount,,\r\n1/5/2026,North ,"$1,200.50",,\r\n,,,,\r\n1/20/2026,华东,$300.00 ,,\r\n3/2/2026,North,($100.25),,\r\nTotal,,"$1,400.25",,',
    "sep=;\r\nDate;Region;Amount\r\n05.01.2026;North;1.200,50 €\r\n20.01.2026;华东;300\r\n02.03.2026;North;-100,25\r\n",
    "Date;Region;Amount\r2026/1/5;North;1 200,5\r2026年1月20日;华东;300\r2026/3/2;North;-100,25",
    Buffer.from(`\uFEFF${clean.replaceAll(",", "\t")}`, "utf16le"),
  ])
    expect(await report(saved)).toEqual(summary);
  expect(await report(gbk)).toContain("older encoding, such as GBK");
  expect(await report(gbk, { saved_in: "中国" })).toEqual(summary);

  expect(await report(clean, { kind: "trend" })).toEqual([
    ["Month", "Rows", "Amount", "Amount change"],
    ["2026-01", 2, 1500.5, null],
    ["2026-02", 0, 0, -1],
    ["2026-03", 1, -100.25, null],
  ]);
  expect(
    await report('Day,Item,Card,Note\n3/4/2026,007,6222021234567890123,"=1+1\n""b"""', {
      kind: "明细",
      saved_in: "uk",
    }),
  ).toEqual([
    ["Day", "Item", "Card", "Note"],
    [new Date("2026-04-03"), "007", "6222021234567890123", '=1+1\n"b"'],
  ]);
  expect(await report("Day,N\n3/4/2026,1", { kind: "trend" })).toContain(
    "“3/4/2026” under Day can be read in two ways",
  );
  expect(await report("A;N\nx;1.234")).toContain("“1.234” under N can be read in two ways");
  expect(await report("A,N\nx,1\ny,2\nz,tbc")).toContain("Row 4 has “tbc” under N");
  for (const csv of [
    "Region;Umsatz\nNord;100\nWest;20\n",
    "Name, Vorname;Sales this year (EUR, netto);Kundennummer\nMüller, A;100,00 EUR;7\nB;20,00 EUR;8\nC; -   € ;9\nSumme;120,00 EUR;",
    "地区,金额\n华东,CN¥70\n华东,30元\n华东 汇总,100\n华北,20\n小计,20\n合  计,120",
    "Day,Who,Paid,Note\n3/4/2026,Total Energies,US$100,call back\n4/4/2026,BP,US$20,42",
  ])
    expect((await report(csv)).at(-1)?.at(-1)).toBe(120);
  expect(await report("Datum,Ort,Umsatz\n05.01.26,West,1.200 €\n15.01.26,West,950 €")).toContain("two ways");
  expect(await report("A,N\nShell,100\nBP,20\nTotal,75")).toContain("Row 4 looks like a total");
  expect(await report("A,N\nx,$1\ny,€1")).toContain("N mixes $ and €");
  expect(await report("A,N\nx,n/a\ny,n/a\nz,5")).toContain("Row 2 has “n/a”");
  expect(await report("A,N\nx,1,200")).toContain("Row 2 has more cells");
});

const textOf = async ({ artifacts }: RunView, name: string) =>
  Buffer.from(await readBlob(database(), artifacts.find((each) => each.name === name)!.sha256)).toString();

test("a CSV is cleaned, charted and exported, and its text stays text", async () => {
  await startRegistry();
  const csv =
    'Region;Amount\r\n<b>North;1.200,50\r\n;\r\nRegion;Amount\r\n\xbb\xaa\xb6\xab;-300\r\n5" pipe;2\r\n\r\n5" pipe;2\r\n';
  const saved = file("销售.csv", Buffer.from(csv, "latin1"));
  expect((await run("csv-to-page", { file: saved })).error?.message).toMatch(/^Step clean .*not utf-8 text/);
  const ended = await run("csv-to-page", { file: saved, encoding: "gbk" });
  expect(ended.result?.content).toContain(
    'Duplicates kept: 1. Made a summary report of 4 rows.\n\nRegion | Rows | Amount\n<b>North | 1 | 1,200.5\n华东 | 1 | -300\n5" pipe | 2 | 4\nTotal | 4 | 904.5',
  );
  const [chart, page] = [await textOf(ended, "chart.svg"), await textOf(ended, "report.html")];
  expect(Array.from(chart.matchAll(/>([^<]+)<\/text>/g), ([, text]) => text)).toEqual([
    "Amount by Region",
    "&lt;b&gt;North",
    "1,200.5",
    "5&quot; pipe",
    "4",
    "华东",
    "-300",
  ]);
  expect([page.includes(Buffer.from(chart).toString("base64")), page.includes("<b>")]).toEqual([true, false]);
});

test("sales are queried, written up and emailed after approval, and again with one more column", async () => {
  const { mail } = await connectAll();
  await announceThisMachine();
  for (const asked of [{ last_day: "2026-03-08" }, { add_column: "产品线" }] as JsonObject[]) {
    const input = { to: ["ada@example.com"], ...asked };
    const chain = await workAll(
      await execute(startRun, admin, { skill: "examples/revenue-mailing", input, taskId: "monday" }),
    );
    const sent = mail.received.length;
    await approve(admin, await readStep(chain, "send"));
    expect([(await workAll(chain)).status, mail.received.length]).toEqual(["succeeded", sent + 1]);
  }
  expect(mail.received).toMatchObject([
    {
      text: expect.stringContaining("In all: 1200\n\nregion | amount\n华东 | 550.2"),
      attachments: [{ filename: "report.html" }],
    },
    {
      subject: "Sales to 2026-03-08",
      text: expect.stringContaining("region | product_line | amount\nNorth | Kitchen | 449.8"),
    },
  ]);
});

test("the knowledge search merges its sources with no repeats, and summarises only with a model", async () => {
  // A busy machine must not close the window.
  await sql(
    `ALTER TABLE versions DISABLE TRIGGER immutable; UPDATE versions SET manifest = replace(manifest, '"windowSeconds":2', '"windowSeconds":600')`,
  );
  const plain = await run("knowledge-search", { question: "How do I claim travel expenses?" });
  expect(plain).toMatchObject({
    status: "succeeded",
    missing: ["summarise"],
    result: { data: { summary: null, missing: [] } },
  });
  expect((plain.result!.data as any).hits.map(({ title, sources }: any) => [title, sources])).toEqual([
    ["Travel expenses", ["handbook", "faq"]],
    ["The expenses system rejects uploads", ["runbooks"]],
    ["When are expenses paid back?", ["faq"]],
  ]);
  const model = await startModel('{"summary": "S", "key_points": []}');
  expect((await run("knowledge-search", { question: "请问如何申请年假？" })).result?.content).toBe("S");
  expect(model.asked()[0].messages[1].content).toContain("每人每年有 25 天年假");
  expect(statusesOf(await run("knowledge-search", { question: "zebras" })).summarise).toBe("skipped");
});
