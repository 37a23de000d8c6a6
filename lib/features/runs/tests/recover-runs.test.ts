// Guarantee 7.

import fs from "node:fs";

import { beforeEach, expect, onTestFinished, test, vi } from "vitest";

import { RunLog } from "@/lib/engine/sandbox/run-log";
import { databasePool } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newInstance } from "@/lib/testing/command-line";
import { cutOffDatabase, databaseUrl, runsInQueue, sql, withDatabase } from "@/lib/testing/database";
import { echoSkill, senderSkill } from "@/lib/testing/files";
import { runRecoveryJobs } from "@/lib/testing/jobs";
import { addPerson } from "@/lib/testing/people";
import { addConnection, approveUnpreviewed, nodeSkill, preview, pythonSkill } from "@/lib/testing/runs";
import { startWeb } from "@/lib/testing/servers";
import { addLiveSkill, approve, messagesTo, readRun, work } from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { type Claim, claimRun } from "../execution/internal/claim-run";
import { prepareApprovedRun } from "../execution/internal/run-approved";
import { LeaseLostError, withLease } from "../execution/lease";
import { startRun } from "../start-run";

withDatabase();

let operator: Person;
beforeEach(async () => {
  operator = await addPerson("operator");
});

const HANG = "console.log(process.pid); await new Promise((wake) => setTimeout(wake, 600_000))";
const executor = { entrypoint: "index.mjs:main", timeout_seconds: 600 };
const hangingSkill = echoSkill({ executor }, `export async function main() { ${HANG} }`);

const letLeasesLapse = () =>
  sql("UPDATE runs SET lease_until = now() - interval '1 second' WHERE status = 'running'");
const isAlive = (pid: string) => fs.existsSync(`/proc/${pid}/cwd`);

const brokerOf = async (claim: Claim) =>
  (await prepareApprovedRun(claim, new RunLog(), new AbortController().signal)).execution.broker;

async function approvedSend(afterwards = "") {
  const skill = await addLiveSkill(senderSkill({ executor }, afterwards));
  const run = await execute(startRun, operator, { skill, input: { to: operator.email, text: "Hello" } });
  // Its real preview would hang too.
  return approveUnpreviewed(run);
}

/** The log is saved while the run goes on. */
async function sandboxOf({ id }: { id: string }): Promise<string> {
  await expect.poll(async () => (await readRun(id)).log).toMatch(/^\d+\n$/);
  return (await readRun(id)).log.trim();
}

test("when a worker is killed, its sandboxes die, a run with an effect is lost, and one with none is queued again", async () => {
  const withEffect = await approvedSend(HANG);
  const withNone = await execute(startRun, operator, { skill: await addLiveSkill(hangingSkill) });
  const instance = await newInstance({ DATABASE_URL: databaseUrl() });
  onTestFinished(() => instance.remove());
  const worker = await instance.start(["worker"]);
  const sandboxes = [await sandboxOf(withEffect), await sandboxOf(withNone)];

  await worker.kill();
  await expect.poll(() => sandboxes.filter(isAlive)).toEqual([]);
  await letLeasesLapse();
  await instance.start(["worker"]);

  await expect.poll(() => readRun(withNone.id)).toMatchObject({ status: "running", attempts: 2 });
  await expect
    .poll(() => readRun(withEffect.id))
    .toMatchObject({ status: "lost", attempts: 1, error: { code: "worker_lost" } });
  expect(await messagesTo(operator)).toEqual(["Hello"]);
  await execute(cancelRun, operator, { id: withNone.id });
  await instance.remove();
});

test("a worker that lost its lease can't perform an effect, even while another worker runs the same run", async () => {
  const { id } = await approvedSend();
  const stale = (await claimRun(id))!;
  const broker = await brokerOf(stale);
  const send = () =>
    broker.call("inbox.send", { to: operator.email, text: "Stale" }, new AbortController().signal);
  await letLeasesLapse();
  await expect(send()).rejects.toThrow(LeaseLostError);
  await runRecoveryJobs();
  expect(await claimRun(id)).not.toBeNull();
  await expect(send()).rejects.toThrow(LeaseLostError);
  expect(await messagesTo(operator)).toEqual([]);
});

test("a live lease is left alone, and a run that keeps losing its worker is given up", async () => {
  const { id } = await execute(startRun, operator, { skill: await addLiveSkill(echoSkill()) });
  const statuses = [];
  for (let attempt = 0; attempt < 3; attempt++) {
    await claimRun(id);
    await runRecoveryJobs();
    statuses.push((await readRun(id)).status);
    await letLeasesLapse();
    await runRecoveryJobs();
    statuses.push((await readRun(id)).status);
  }
  expect(statuses).toEqual(["running", "queued", "running", "queued", "running", "lost"]);
});

test("cancelling kills the sandbox, and the final status never changes", async () => {
  const run = await execute(startRun, operator, { skill: await addLiveSkill(hangingSkill) });
  const working = work(run);
  const sandbox = await sandboxOf(run);
  await execute(cancelRun, operator, { id: run.id });
  expect([(await working).status, isAlive(sandbox)]).toEqual(["cancelled", false]);
  await expect(execute(cancelRun, operator, { id: run.id })).rejects.toThrow("already finished");
  await expect(sql("UPDATE runs SET status = 'queued'")).rejects.toThrow("A final status never changes");
});

test("a worker that is shutting down hands its run back at once", async () => {
  const run = await execute(startRun, operator, { skill: await addLiveSkill(hangingSkill) });
  const shutdown = new AbortController();
  const working = work(run, shutdown.signal);
  await sandboxOf(run);
  shutdown.abort();
  expect([(await working).status, await runsInQueue()]).toEqual(["queued", [run.id]]);
});

test("a run's ending waits for Postgres to come back", async () => {
  const { id } = await execute(startRun, operator, { skill: await addLiveSkill(echoSkill()) });
  const { lease } = (await claimRun(id))!;
  const restore = await cutOffDatabase();
  const connect = vi.spyOn(databasePool(), "connect");
  const ended = withLease(lease, (tx) => tx.run.updateMany({ where: { id }, data: { log: "The end" } }));
  // Its first try, and the question whether Postgres is up, have both failed by then.
  await expect.poll(() => connect.mock.calls.length).toBeGreaterThan(2);
  await restore();
  await ended;
  expect(await sql("SELECT log FROM runs")).toEqual([{ log: "The end" }]);
});

test("an effect waits for Postgres to come back, and is then sent and recorded once", async () => {
  const web = await startWeb();
  await addConnection("chat", web.url);
  const permissions = { allow: ["webhook.send"], connections: ["chat"] };
  const skill = await addLiveSkill(nodeSkill({ permissions }, 'await webhook.send("chat", {})'));
  const { id } = await approve(await addPerson("approver"), await preview(operator, skill));
  const broker = await brokerOf((await claimRun(id))!);

  const restore = await cutOffDatabase();
  const connect = vi.spyOn(databasePool(), "connect");
  const sent = broker.call("webhook.send", { connection: "chat", body: {} }, new AbortController().signal);
  await expect.poll(() => connect.mock.calls.length).toBeGreaterThan(2);
  expect(web.received).toEqual([]);
  await restore();
  await sent;
  expect(web.received).toHaveLength(1);
  expect((await readRun(id)).effects).toMatchObject([{ outcome: "delivered" }]);
});

test("a program that a run leaves behind ends with no help from the worker", async () => {
  const code = `import os, subprocess, time
print(os.getpid(), subprocess.Popen(["sleep", "60"]).pid, flush=True)
time.sleep(600)`;
  const fields = { permissions: { allow: ["process.spawn"] }, executor: { timeout_seconds: 600 } };
  const { id } = await execute(startRun, operator, { skill: await addLiveSkill(pythonSkill(fields, code)) });
  const instance = await newInstance({ DATABASE_URL: databaseUrl() });
  onTestFinished(() => instance.remove());
  const worker = await instance.start(["worker"]);
  await expect.poll(async () => (await readRun(id)).log).toMatch(/^\d+ \d+\n$/);
  const [run, program] = (await readRun(id)).log.trim().split(" ");

  process.kill(worker.pid, "SIGSTOP");
  onTestFinished(() => worker.kill().then(() => {}));
  process.kill(Number(run), "SIGKILL");
  await expect.poll(() => isAlive(program!), { timeout: 10_000 }).toBe(false);
});
