import { beforeAll, expect, test } from "vitest";

import { routeRequest } from "@/lib/features/routing/route-request";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { race, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { addSecret, approveAndRun, announceThisMachine, pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, readStep, work, workAll } from "@/lib/testing/skills";

import { startRun } from "../../start-run";
import { getTask } from "../get-task";
import { listTasks } from "../list-tasks";
import { updateTask } from "../update-task";

withDatabase("file");

let operator: Person;
beforeAll(async () => {
  operator = await addPerson("operator");
  const code = `columns = skillyard.state.update("columns", lambda old: old + [request["add"]], [])
open("report.txt", "w").write(",".join(columns))
return columns`;
  await addLiveSkill(pythonSkill({ name: "report", description: "Builds a report of columns." }, code));
  await addLiveSkill(
    pythonSkill({ name: "reader", parameters: { file: "file" } }, "return open(request['file']).read()"),
  );
});

const start = (
  name: string,
  taskId: string | undefined,
  input: JsonObject = {},
  more = {},
  person = operator,
) => execute(startRun, person, { skill: `default/${name}`, taskId, input, ...more });
const dataOf = async (...asked: Parameters<typeof start>) =>
  (await workAll(await start(...asked))).result?.data;
const stateOf = async (id: string) => (await execute(getTask, operator, { id })).state;

test("a task's runs share its state and artifacts, which are its requester's alone", async () => {
  const admin = await addPerson("admin");
  expect(await dataOf("report", "weekly", { add: "地区" })).toEqual(["地区"]);
  expect(await dataOf("report", "weekly", { add: "margin" })).toEqual(["地区", "margin"]);
  expect(await dataOf("report", "weekly", { add: "tried" }, { dryRun: true })).toEqual([
    "地区",
    "margin",
    "tried",
  ]);
  expect(await dataOf("reader", "weekly", { file: "report.txt" })).toBe("地区,margin");
  expect(await stateOf("weekly")).toEqual({ columns: ["地区", "margin"] });

  await expect(execute(getTask, admin, { id: "weekly" })).rejects.toMatchObject({ code: "not_found" });
  await expect(execute(updateTask, admin, { id: "weekly", status: "failed" })).rejects.toMatchObject({
    code: "not_found",
  });
  await expect(start("reader", "weekly", { file: "report.txt" }, {}, admin)).rejects.toThrow(
    "nor the name of an artifact",
  );
  expect(await dataOf("report", "weekly", { add: "own" }, {}, admin)).toEqual(["own"]);
  expect(await dataOf("report", undefined, { add: "alone" })).toEqual(["alone"]);
});

test("concurrent writes lose nothing, to one key or to several", async () => {
  const code = `export async function main({ add }, { state }) {
    await state.update("columns", (old) => [...old, add], []);
    await state.set(add, await state.get("constructor", "unset"));
  }`;
  await addLiveSkill(echoSkill({ name: "in-node" }, code));
  const runs = [await start("report", "busy", { add: "a" }), await start("in-node", "busy", { add: "b" })];
  await race("states", [
    ...runs.map((run) => () => work(run)),
    () => execute(updateTask, operator, { id: "busy", state: { c: 3 } }) as any,
  ]);
  const { columns, ...others } = await stateOf("busy");
  expect([(columns as string[]).toSorted(), others]).toEqual([["a", "b"], { b: "unset", c: 3 }]);
});

test("a chain's steps and templates share it, a preview leaves it alone, and no secret gets in", async () => {
  await addSecret("KEY", "a made-up secret");
  await announceThisMachine();
  const code = `skillyard.state.update("sent", lambda n: n + 1, 0)\nskillyard.state.set("key", __import__("os").environ["KEY"])`;
  await addLiveSkill(
    pythonSkill({ name: "risky", permissions: { allow: ["inbox.send"], secrets: ["KEY"] } }, code),
  );
  const steps = [
    { id: "a", skill: "report", input: { add: "x" } },
    { id: "b", skill: "report", needs: ["a"], input: { add: "{{ state.columns[0] }}y" } },
    { id: "c", skill: "risky", needs: ["b"] },
  ];
  await addLiveSkill(chainSkill(steps, { output: "{{ state.columns }}" }));
  expect(await dataOf("chain", undefined, {}, { dryRun: true })).toEqual(["x", "xy"]);
  await approveAndRun(await readStep(await workAll(await start("chain", "chained")), "c"));
  const state = await stateOf("chained");
  expect([state.columns, state.sent]).toEqual([["x", "xy"], 1]);
  expect(state.key).not.toContain("made-up");
});

test("a state past its limit is refused, and stays as it was", async () => {
  await dataOf("report", "full", { add: "a" });
  expect((await work(await start("report", "full", { add: "x".repeat(100_000) }))).error?.message).toContain(
    "limit of 100 kB",
  );
  expect(await stateOf("full")).toEqual({ columns: ["a"] });
});

test("its trace goes from the request to each run, and its caller says how it ended", async () => {
  const taskId = "周报 / 50%?";
  await execute(routeRequest, operator, { request: "fly me to the moon", taskId });
  const route = await execute(routeRequest, operator, { request: "build a report of columns" });
  const run = await work(await start("report", taskId, { add: "a" }, { routeId: route.id }));
  const headers = bearer(await tokenFor(operator));
  const path = `/tasks/${encodeURIComponent(taskId)}`;
  expect(
    (await rest(headers, `PATCH ${path}`, { status: "completed", state: { columns: null } })).body,
  ).toMatchObject({ status: "completed" });
  expect((await rest(headers, `GET ${path}`)).body).toMatchObject({
    routes: [{ outcome: "none" }, { id: route.id, chosen: ["default/report"] }],
    runs: [{ id: run.id, routeId: route.id }],
    artifacts: [{ name: "report.txt" }],
  });
  expect((await execute(listTasks, operator, { status: "completed" })).items).toMatchObject([{ id: taskId }]);
  expect(await dataOf("report", taskId, { add: "b" })).toEqual(["b"]);
  expect((await execute(listTasks, operator, { status: "completed" })).items).toEqual([]);
});
