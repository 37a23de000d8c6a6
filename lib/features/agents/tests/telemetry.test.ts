import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import zlib from "node:zlib";

import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-proto";
import { BatchLogRecordProcessor, LoggerProvider } from "@opentelemetry/sdk-logs";
import { beforeEach, expect, onTestFinished, test } from "vitest";

import { createServiceAccount } from "@/lib/features/identity/create-service-account";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { execute } from "@/lib/platform/kernel/execute";
import { handleLogs, handleMetrics } from "@/lib/surfaces/rest/handle-otlp";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { skillMd } from "@/lib/testing/files";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { bearer } from "@/lib/testing/rest";
import { addLiveSkill } from "@/lib/testing/skills";

withDatabase();

let admin, viewer, own;
beforeEach(async () => {
  [admin, viewer] = [await addPerson("admin"), await addPerson("viewer")];
  own = bearer((await execute(createToken, viewer, { name: "otlp", scope: "report" })).token);
  await addLiveSkill({ "SKILL.md": skillMd("pdf-tools") });
});

const toAttributes = (fields) =>
  Object.entries(fields).map(([key, stringValue]) => ({ key, value: { stringValue } }));
const resource = (records, common = {}) => ({
  resource: { attributes: toAttributes(common) },
  scopeLogs: [{ logRecords: records }],
});
const post = (headers, body, handle = handleLogs) =>
  handle(new Request("http://127.0.0.1:3000/api/otlp/v1/logs", { method: "POST", headers, body }));
const send = (headers, ...resourceLogs) => post(headers, JSON.stringify({ resourceLogs }));
const cursorEvent = (id, name, others = {}) => ({
  eventName: "cursor.skill.activated",
  attributes: toAttributes({ "cursor.event.id": id, "cursor.skill.name": name, ...others }),
});
const loads = () =>
  sql(
    `SELECT email, loads.name, skill_id, client FROM loads JOIN users ON users.id = user_id ORDER BY 4, 2, 1`,
  );

test("skill events count once each, at their own time, and nothing else of the logs is kept", async () => {
  const at = new Date(Date.now() - 3_600_000);
  const codexEvent = (name, others = {}) => ({
    timeUnixNano: "0",
    observedTimeUnixNano: `${at.getTime()}000000`,
    body: null,
    attributes: toAttributes({
      "event.name": "codex.skill_invocation",
      "skill.name": name,
      "turn.id": "turn-1",
      "user.email": admin.email,
      cwd: "/home/PRIVATE",
      ...others,
    }),
  });
  const logs = resource([
    codexEvent("kit:pdf-tools"),
    codexEvent("pdf-tools"),
    codexEvent("built-in", { "skill.scope": "system" }),
    codexEvent("/home/PRIVATE/SKILL.md"),
    codexEvent("PRIVATE", { "event.name": "codex.user_prompt" }),
    { attributes: toAttributes({ "event.name": "skill_activated", "skill.name": "custom_skill" }) },
    { body: { stringValue: "PRIVATE" }, attributes: [{ key: "n", value: { doubleValue: 1.5 } }] },
  ]);
  for (const response of [await send(own, logs), await send(own, logs)])
    expect([response.status, await response.json()]).toEqual([200, {}]);

  expect(await loads()).toMatchObject([
    { email: viewer.email, skill_id: "default/pdf-tools", client: "codex" },
  ]);
  expect((await sql(`SELECT at FROM loads`))[0].at).toEqual(at);
  expect(JSON.stringify(await dumpTables())).not.toMatch(/\bPRIVATE\b/);
});

test("OpenTelemetry's own exporter is understood, in protobuf with gzip", async () => {
  const answers = [];
  const respond = async (incoming, outgoing) => {
    const response = await post(incoming.headers, await buffer(incoming));
    answers.push([response.status, response.headers.get("content-type")]);
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
  };
  const server = http.createServer((incoming, outgoing) => void respond(incoming, outgoing));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/api/otlp/v1/logs`;
  const exporter = new OTLPLogExporter({ url, headers: own, compression: "gzip" });
  const provider = new LoggerProvider({ processors: [new BatchLogRecordProcessor({ exporter })] });
  for (const [id, name] of [
    ["1", "pdf-tools"],
    ["1", "pdf-tools"],
    ["2", "周报"],
  ])
    provider.getLogger("cursor.telemetry").emit({
      eventName: "cursor.skill.activated",
      body: "skill_activated",
      attributes: { "cursor.event.id": id, "cursor.skill.name": name, nested: { list: [1, 2.5, true] } },
    });
  await provider.shutdown();

  expect(answers).toEqual([[200, "application/x-protobuf"]]);
  expect(await loads()).toMatchObject([
    { name: "pdf-tools", skill_id: "default/pdf-tools", client: "cursor" },
    { name: "周报", skill_id: null },
  ]);
});

test("only a service account's report token says whose use it was, within what that user sees", async () => {
  await addNamespace("hush", "private");
  await addLiveSkill({ "SKILL.md": skillMd("payroll") }, "hush");
  const { email } = await execute(createServiceAccount, admin, { name: "cursor", roles: ["viewer"] });
  const tokenOf = async (scope) =>
    bearer((await execute(createToken, admin, { name: scope, scope, owner: email })).token);
  const of = (user, ...events) => resource(events, { "cursor.user.email": user.toUpperCase() });

  await send(await tokenOf("run"), of(viewer.email, cursorEvent("0", "other")));
  await send(
    await tokenOf("report"),
    of(admin.email, cursorEvent("1", "payroll")),
    of(
      viewer.email,
      cursorEvent("2", "payroll"),
      cursorEvent("3", "x", { "cursor.skill.source": "builtin" }),
    ),
    of("nobody@example.com", cursorEvent("4", "pdf-tools")),
  );

  const rows = (await loads()).map((row) => [row.name, row.email, row.skill_id].join());
  expect(rows.toSorted()).toEqual(
    [
      `other,${email},`,
      `payroll,${admin.email},hush/payroll`,
      `payroll,${viewer.email},`,
      `pdf-tools,${email},default/pdf-tools`,
    ].toSorted(),
  );
});

test("a stranger, a body that isn't OTLP and one that unpacks past the limit are refused", async () => {
  const gzip = { ...own, "content-encoding": "gzip" };
  const responses = [
    await send({}),
    await post({}, "", handleMetrics),
    await post(own, "", handleMetrics),
    await post(own, "{"),
    await post(gzip, "{}"),
    await post({ ...own, "content-type": "application/x-protobuf" }, Buffer.from([10, 200])),
    await post(gzip, zlib.gzipSync(" ".repeat(5_000_000))),
    await send(own, resource(Array.from({ length: 20_001 }, () => ({})))),
  ];
  expect(responses.map(({ status }) => status)).toEqual([401, 401, 200, 400, 400, 400, 413, 422]);

  // A chunked body is read to its end even so, which leaves its connection fit for the next request.
  const { readable: body, writable } = new TransformStream();
  const sending = ReadableStream.from(Array.from({ length: 8 }, () => new Uint8Array(1e6))).pipeTo(writable);
  const chunked = new Request("http://127.0.0.1", { method: "POST", headers: own, body, duplex: "half" });
  expect((await handleLogs(chunked)).status).toBe(413);
  await sending;
});
