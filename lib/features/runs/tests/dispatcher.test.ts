import { range } from "es-toolkit";
import { expect, onTestFinished, test } from "vitest";

import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { runsInQueue, sql, withDatabase } from "@/lib/testing/database";
import { addPerson } from "@/lib/testing/people";
import { descendantsOf, readProc } from "@/lib/testing/processes";
import { announceThisMachine, nodeSkill, preview, pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, approve } from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { Dispatcher } from "../execution/dispatcher";
import { Capacity, type CapacityLimits } from "../execution/internal/capacity";
import { getRun } from "../get-run";
import { startRun } from "../start-run";

withDatabase();

const LIMITS = { runs: 100, busyRuns: 2, memoryBytes: 1e10 };
const SENDS = { name: "sends", permissions: { allow: ["inbox.send"] } };

function dispatch(limits: Partial<CapacityLimits>, lacks: string[] = [], retryMs?: number): void {
  const stop = new AbortController();
  const dispatcher = new Dispatcher({
    limits: { ...LIMITS, ...limits },
    lacks,
    shutdown: stop.signal,
    retryMs,
  });
  const stopped = dispatcher.runUntil(stop.signal);
  onTestFinished(() => (stop.abort(), stopped));
}

async function startMany(count: number, person: Person, skill: string): Promise<string[]> {
  const ids: string[] = [];
  while (ids.length < count) ids.push((await execute(startRun, person, { skill })).id);
  return ids;
}

const countRunning = async () => (await sql("SELECT FROM runs WHERE status = 'running'")).length;

test("a preview and an approved run go before a backlog, their requester's own too", async () => {
  const [operator, approver] = [await addPerson("operator"), await addPerson("approver")];
  const sends = await addLiveSkill(pythonSkill(SENDS, "return 1"));
  const asked = await preview(operator, sends);
  const bulk = await startMany(2, operator, await addLiveSkill(pythonSkill({}, "pass")));
  const previews = await startMany(3, operator, sends);
  await approve(approver, asked);
  // A flood of previews takes turns too.
  expect(await runsInQueue()).toEqual([asked.id, previews[0], bulk[0], previews[1], bulk[1], previews[2]]);
});

test("runs that wait fill a worker only at its limit, and then another person's run and a preview still start", async () => {
  const [operator, other] = [await addPerson("operator"), await addPerson("operator")];
  const waits = await addLiveSkill(pythonSkill({ name: "waits" }, "import time\ntime.sleep(600)"));
  const [short, sends] = [
    await addLiveSkill(pythonSkill({}, "return 1")),
    await addLiveSkill(pythonSkill(SENDS, "return 1")),
  ];
  await announceThisMachine();
  const ids = await startMany(7, operator, waits);
  dispatch({ runs: 6 });
  await expect.poll(countRunning).toBe(6);
  const killedFirst = () =>
    descendantsOf(process.pid).filter(({ pid }) => readProc(pid, "oom_score_adj") === "1000\n");
  await expect.poll(() => killedFirst().length).toBeGreaterThanOrEqual(6);
  expect([
    await execute(startRun, other, { skill: short, waitSeconds: 60 }),
    await execute(startRun, operator, { skill: sends, waitSeconds: 60 }),
    await execute(getRun, operator, { id: ids[6]! }),
  ]).toMatchObject([
    { status: "succeeded", waitingFor: null },
    { status: "waiting_approval" },
    { status: "queued", waitingFor: { code: "free_worker" } },
  ]);
  await execute(cancelRun, operator, { id: ids[0]! });
  await expect.poll(runsInQueue).toEqual([]);
});

test("runs that compute start only as others end, and a run that can't start here blocks nothing", async () => {
  const [operator, other] = [await addPerson("operator"), await addPerson("operator")];
  const [unable] = await startMany(1, other, await addLiveSkill(nodeSkill({ name: "node" }, "return 1")));
  const short = await addLiveSkill(pythonSkill({}, "return 1"));
  const [broken] = await startMany(1, other, short);
  await sql("UPDATE runs SET input = 'not JSON' WHERE id = $1", broken);
  const computes = pythonSkill({ name: "computes" }, "while True: pass");
  const ids = await startMany(4, operator, await addLiveSkill(computes));
  dispatch({}, ["javascript"]);
  await expect.poll(countRunning).toBe(2);
  // The worker looks at the queue, and at its runs, many times during these.
  for (const _ of range(5))
    expect((await execute(startRun, other, { skill: short, waitSeconds: 60 })).status).toBe("succeeded");
  expect(new Set(await runsInQueue())).toEqual(new Set([unable, broken, ids[2], ids[3]]));
  const waitingFor = async () => (await execute(getRun, other, { id: unable! })).waitingFor?.code;
  expect(await waitingFor()).toBe("any_worker");
  await announceThisMachine();
  expect(await waitingFor()).toBe("able_worker");
});

test("a run whose claim keeps throwing fails, and does not stay queued", async () => {
  const operator = await addPerson("operator");
  const [id] = await startMany(1, operator, await addLiveSkill(pythonSkill({}, "return 1")));
  await sql("ALTER TABLE runs ADD CONSTRAINT never_runs CHECK (status <> 'running')");
  onTestFinished(() => sql("ALTER TABLE runs DROP CONSTRAINT never_runs").then(() => {}));
  dispatch({}, [], 1);
  const wakeAndRead = () =>
    sql("NOTIFY run_queued, 'any'").then(() => execute(getRun, operator, { id: id! }));
  await expect.poll(wakeAndRead).toMatchObject({ status: "failed", error: { code: "internal" } });
});

test("a run that no worker can take does not keep an old round open for newcomers", async () => {
  const [early, busy, late] = [
    await addPerson("operator"),
    await addPerson("operator"),
    await addPerson("operator"),
  ];
  const skill = await addLiveSkill(pythonSkill({}, "pass"));
  const [stuck] = await startMany(1, early, skill);
  await sql("UPDATE runs SET needs = '{python}' WHERE id = $1", stuck);
  const backlog = await startMany(6, busy, skill);
  for (const id of backlog.slice(0, 3)) await execute(cancelRun, busy, { id });
  const [first, second] = await startMany(2, late, skill);
  expect(await runsInQueue()).toEqual([stuck, backlog[3], backlog[4], first, backlog[5], second]);
});

test("measured memory closes a worker to its heavy lanes first, and then to all", () => {
  const capacity = new Capacity({ ...LIMITS, busyRuns: 4, memoryBytes: 100 });
  const places = ["a", "a", "b"].map((lane) => capacity.take(lane));
  const fullAt = (bytes: number) => {
    for (const place of places) place.usage = { isBusy: false, bytes };
    return capacity.fullLanes();
  };
  expect([20, 30, 40].map(fullAt)).toEqual([[], ["a"], "all"]);

  // Files that runs share count once.
  const shared: object = [];
  for (const place of places) place.code = { files: shared, bytes: 40 };
  expect(fullAt(0)).toEqual([]);
  places[0]!.inputBytes = 40;
  expect(fullAt(0)).toEqual(["a"]);
  for (const place of places) place.code = { files: [], bytes: 40 };
  expect(fullAt(0)).toBe("all");
});
