import { beforeEach, describe, expect, test } from "vitest";

import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { database } from "@/lib/platform/database/database";
import { parseJson } from "@/lib/platform/json/parse-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, runsInQueue, race, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { addPerson, throughToken } from "@/lib/testing/people";
import { setEnv } from "@/lib/testing/servers";
import { addLiveSkill, publish, work } from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { getRun } from "../get-run";
import { listRuns } from "../list-runs";
import { startRun } from "../start-run";

withDatabase();

let operator: Person;
beforeEach(async () => {
  operator = await addPerson("operator");
});

describe("input", () => {
  test("is checked against the schema, and a refused one makes no run", async () => {
    const parameters = { seats: { type: "integer", required: true }, floor: { type: "integer", default: 1 } };
    const skill = await addLiveSkill(echoSkill({ parameters }));
    await expect(
      execute(startRun, operator, { skill, input: { seats: "many", flor: 2 } }),
    ).rejects.toMatchObject({
      code: "invalid_input",
      fields: [{ field: "flor" }, { field: "seats", message: { key: "input_wrong_type" } }],
    });
    expect([await database().run.count(), await runsInQueue()]).toEqual([0, []]);
    expect((await execute(startRun, operator, { skill, input: { seats: 4 } })).input).toEqual({
      seats: 4,
      floor: 1,
    });
  });

  test("reaches the skill and comes back exactly, whatever is in it", async () => {
    const text = String.raw`{"z":"nul \u0000, half \ud83d, 中文 😀","$type":"DateTime","a":[null,{"__proto__":{"x":1},"toJSON":1}],"constructor":0.1}`;
    const run = await work(
      await execute(startRun, operator, { skill: await addLiveSkill(echoSkill()), input: JSON.parse(text) }),
    );
    expect([JSON.stringify(run.input), JSON.stringify(run.result?.data)]).toEqual([text, text]);
  });

  test.each([
    [{ text: "a".repeat(10_000_000) }, "The input is larger than the limit of 10 MB"],
    [{ deep: JSON.parse("[".repeat(64) + "]".repeat(64)) }, "at most 64 levels"],
    [parseJson(`{"id": ${"9".repeat(4001)}}`), "input.id: This number has more than 4000 digits"],
  ])("past a limit is refused by name: case %#", async (input, message) => {
    await expect(
      execute(startRun, operator, { skill: await addLiveSkill(echoSkill()), input }),
    ).rejects.toThrow(message);
  });
});

test.each([
  ["[1]", { status: "succeeded", result: { status: "success", content: null, data: [1] } }],
  ["({ status: 'open', n: 1 })", { result: { data: { status: "open", n: 1 } } }],
  ["({ status: 'success', content: 'Done', fee: 2 })", { result: { content: "Done", data: { fee: 2 } } }],
  ["({ status: 'success', data: [2] })", { result: { content: null, data: [2] } }],
  [
    "({ status: 'error', message: 'Too long' })",
    { status: "failed", error: { code: "skill_error", message: "Too long" } },
  ],
  ["'text'", { status: "failed", error: { code: "invalid_output" } }],
  [
    "[2 ** 60]",
    { status: "failed", error: { code: "invalid_output", message: expect.stringContaining("result.0") } },
  ],
])("a skill that returns %s", async (value, expected) => {
  const skill = await addLiveSkill(
    echoSkill({ returns: { type: ["array", "object"] } }, `export const main = () => ${value};`),
  );
  expect(await work(await execute(startRun, operator, { skill }))).toMatchObject(expected);
});

test("a run past its timeout ends timed_out, and keeps its log", async () => {
  const executor = { entrypoint: "index.mjs:main", timeout_seconds: 3 };
  const skill = await addLiveSkill(
    echoSkill({ executor }, 'export function main() { console.log("begun"); for (;;); }'),
  );
  const run = await work(await execute(startRun, operator, { skill }));
  expect(run).toMatchObject({ status: "timed_out", error: { code: "timeout" }, log: "begun\n" });
});

test("guarantee 10: a call that wasn't granted is refused and audited", async () => {
  const code = `export const main = (_, { inbox }) => inbox.send("${operator.email}", "Hello");`;
  const skill = await addLiveSkill(
    echoSkill({ permissions: { allow: ["inbox.send"], deny: ["inbox.send"] } }, code),
  );
  const run = await work(await execute(startRun, operator, { skill }));
  expect(run).toMatchObject({ status: "failed", error: { code: "permission_denied" }, effects: [] });
  expect((await auditTrail(run.id))[1]).toMatchObject({ action: "runs.effect", refusal: "forbidden" });
  expect(await database().notification.count()).toBe(0);
});

test("a skill that only gives instructions says so", async () => {
  const skill = await addLiveSkill({ "SKILL.md": "Explains a thing." });
  await expect(execute(startRun, operator, { skill })).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("instructions"),
  });
});

test("a skill's owner can restrict who runs it, and another publisher can't lift that", async () => {
  const [owner, listed] = [await addPerson("publisher"), await addPerson("operator")];
  const { skill } = await publish(owner, echoSkill());
  await execute(restrictRunners, owner, { skill, people: [listed.email], roles: ["approver"] });
  const outcomeFor = (person: Person) =>
    execute(startRun, person, { skill }).then(
      (run) => run.status,
      (error) => error.code,
    );
  const people = [listed, await addPerson("approver"), operator, await addPerson("admin")];
  expect(await Promise.all(people.map(outcomeFor))).toEqual(["queued", "queued", "forbidden", "forbidden"]);
  await expect(
    execute(restrictRunners, await addPerson("publisher"), { skill, people: [], roles: [] }),
  ).rejects.toThrow("owner or an admin");
});

test("an operator sees only their own runs; approvers and auditors see all", async () => {
  const { id } = await execute(startRun, operator, { skill: await addLiveSkill(echoSkill()) });
  const other = await addPerson("operator");
  for (const operation of [getRun, cancelRun])
    await expect(execute(operation, other, { id })).rejects.toMatchObject({ code: "not_found" });
  const readers = [operator, other, await addPerson("approver"), await addPerson("auditor")];
  expect(
    await Promise.all(readers.map(async (reader) => (await execute(listRuns, reader, {})).items.length)),
  ).toEqual([1, 0, 1, 1]);
});

test("waitSeconds answers when the run ends, or when the time is up", async () => {
  const { id, status } = await execute(startRun, operator, {
    skill: await addLiveSkill(echoSkill()),
    waitSeconds: 0.1,
  });
  expect(status).toBe("queued");
  const [waited] = await Promise.all([execute(getRun, operator, { id, waitSeconds: 300 }), work({ id })]);
  expect(waited.status).toBe("succeeded");
});

describe("guarantee 8: an idempotency key", () => {
  test("gives one run for the same input, also at once", async () => {
    const skill = await addLiveSkill(echoSkill());
    const start = (input: any) => () => execute(startRun, operator, { skill, input, idempotencyKey: "key" });
    const { won, lost } = await race("runs", [
      start({ a: 1, b: 2 }),
      start({ b: 2, a: 1 }),
      start({ a: 1, b: 2 }),
    ]);
    expect([lost, new Set(won.map((run) => run.id)).size, (await runsInQueue()).length]).toEqual([[], 1, 1]);
  });

  test("is an error for another input, and is each person's own", async () => {
    const request = { skill: await addLiveSkill(echoSkill()), input: { a: 1 }, idempotencyKey: "key" };
    const first = await execute(startRun, operator, request);
    await expect(execute(startRun, operator, { ...request, input: { a: 2 } })).rejects.toMatchObject({
      code: "idempotency_mismatch",
    });
    expect((await execute(startRun, await addPerson("operator"), request)).id).not.toBe(first.id);
  });
});

describe("a flood", () => {
  test("is refused at one person's limit, whatever the token, until a run leaves the queue", async () => {
    setEnv("SKILLYARD_QUEUE_LIMIT", "2");
    const skill = await addLiveSkill(echoSkill());
    const start = (person: Person, idempotencyKey?: string) =>
      execute(startRun, person, { skill, idempotencyKey });
    const [first] = [await start(operator, "first"), await start(await throughToken(operator))];
    await expect(start(await throughToken(operator))).rejects.toMatchObject({
      code: "rate_limited",
      message: expect.stringContaining("the limit is 2"),
    });
    expect((await start(operator, "first")).id).toBe(first.id);
    expect((await start(await addPerson("operator"))).status).toBe("queued");
    await execute(cancelRun, operator, { id: first.id });
    expect((await start(operator)).status).toBe("queued");
  });

  test("takes turns with another person's runs, and each keeps their own order", async () => {
    const [skill, other] = [await addLiveSkill(echoSkill()), await addPerson("operator")];
    const ids: string[] = [];
    for (const person of [operator, operator, operator, operator, other, other])
      ids.push((await execute(startRun, person, { skill })).id);
    expect((await runsInQueue()).map((id) => ids.indexOf(id))).toEqual([0, 1, 4, 2, 5, 3]);
  });
});
