import { once } from "node:events";

import pLimit from "p-limit";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";

import { getSystemHealth } from "@/lib/features/system/get-system-health";
import { database, takeLock, type Db } from "@/lib/platform/database/database";
import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { SetupError } from "@/lib/platform/errors/errors";
import { COMMAND_LINE, SKILLYARD } from "@/lib/platform/kernel/actor";
import { CLOSED_KEY } from "@/lib/platform/kernel/closed";
import { execute } from "@/lib/platform/kernel/execute";
import { log } from "@/lib/platform/log";
import { verbatim } from "@/lib/platform/messages/message";
import { auditTrail, dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { holdLock, waitingForLocks } from "@/lib/testing/jobs";

import { JobRunner } from "./internal/job-runner";
import { defineJob, dueIf, type Job, type JobItem } from "./job";
import { runJob, runJobsUntil } from "./run-jobs";

withDatabase();

// Registered after the database's hook, so it runs before it.
let stopWorker = async () => {};
afterEach(() => stopWorker());

/** Its items are the rows of `work` that nobody has done. */
const sampleJob = (changes: Partial<Job<JobItem>> = {}) =>
  defineJob({
    name: "sample",
    summary: verbatim("Do the sample work."),
    everySeconds: 0.02,
    due: (db) => db.$queryRaw<JobItem[]>`SELECT id FROM work WHERE done_by IS NULL ORDER BY id`,
    handle: ({ id }, { tx, prepared }) => markDone(tx, id, prepared),
    ...changes,
  });

async function markDone(tx: Db, id: string, by = "worker") {
  await tx.$executeRaw`UPDATE work SET done_by = ${by} WHERE id = ${id}`;
  return { audit: { action: "work.do", target: id, after: { by } } };
}

async function addWork(...ids: string[]) {
  await sql("CREATE TABLE work (id text, done_by text)");
  await sql("INSERT INTO work SELECT unnest($1::text[])", ids);
}

function startJobs(...jobs: Job[]) {
  const stopping = new AbortController();
  const running = runJobsUntil(stopping.signal, jobs);
  stopWorker = () => (stopping.abort(), running);
}

function gate() {
  let open!: () => void;
  return { opened: new Promise<void>((resolve) => (open = resolve)), open };
}

/** Stops `Date`, and no timer. */
function stopClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  return (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);
}

function silenceLog() {
  const logged = vi.spyOn(log, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  return logged;
}

const done = async () =>
  (await sql("SELECT id FROM work WHERE done_by IS NOT NULL ORDER BY id")).map(({ id }) => id);
const health = async () => (await execute(getSystemHealth, COMMAND_LINE, {})).jobs;

test("a change and its audit row commit together, or neither does", async () => {
  await addWork("audit fails", "commit fails", "works");
  await sql(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''refused''; END';
    CREATE TRIGGER refuse BEFORE INSERT ON audit_events FOR EACH ROW
      WHEN (NEW.target = 'audit fails') EXECUTE FUNCTION refuse();
    CREATE CONSTRAINT TRIGGER refuse AFTER UPDATE ON work INITIALLY DEFERRED FOR EACH ROW
      WHEN (NEW.id = 'commit fails') EXECUTE FUNCTION refuse()`);
  await expect(runJob(sampleJob())).rejects.toThrow("refused");
  expect(await done()).toEqual(["works"]);
  expect(await auditTrail()).toMatchObject([{ actor: SKILLYARD.name, action: "work.do", target: "works" }]);
});

test("a bad item blocks no other, and is retried and logged only after a growing pause", async () => {
  await addWork("bad", "good");
  const [passSeconds, logged] = [stopClock(), silenceLog()];
  const job = sampleJob({
    handle: ({ id }, { tx }) => (id === "bad" ? Promise.reject(new Error("Broken")) : markDone(tx, id)),
  });
  const due = vi.spyOn(job, "due");
  const attemptsAfter = async (seconds: number) => {
    passSeconds(seconds);
    const rounds = due.mock.calls.length;
    await expect.poll(() => due.mock.calls.length).toBeGreaterThan(rounds + 2);
    return logged.mock.calls.length;
  };
  startJobs(job);
  expect(await attemptsAfter(0)).toBe(1);
  expect(await done()).toEqual(["good"]);
  expect([await attemptsAfter(5), await attemptsAfter(5), await attemptsAfter(5)]).toEqual([2, 2, 3]);
});

test("a job whose `due` fails is logged once, and resumes without a pause", async () => {
  const [, logged] = [stopClock(), silenceLog()];
  const job = sampleJob();
  const due = vi.spyOn(job, "due");
  startJobs(job);
  await expect.poll(() => due.mock.calls.length).toBeGreaterThan(3);
  await addWork("a");
  await expect.poll(done).toEqual(["a"]);
  expect(logged).toHaveBeenCalledOnce();
});

test("a job's items that are stuck on a database lock delay no other job, and don't wait for ever", async () => {
  await addWork(..."abcdefghijkl".split(""));
  const release = await holdLock("SELECT FROM work FOR UPDATE");
  startJobs(
    sampleJob({ overlapAfterMs: 0 }),
    sampleJob({
      name: "other",
      due: async () => dueIf((await waitingForLocks()) > 0),
      async handle(_, { tx }) {
        const [{ lock_timeout }] = await tx.$queryRaw<[any]>`SHOW lock_timeout`;
        await saveInstanceValue(tx, "timeout", lock_timeout);
      },
    }),
  );
  const timeout = () => sql("SELECT value FROM instance_facts WHERE name = 'timeout'");
  await expect.poll(timeout).toEqual([{ value: "10s" }]);
  expect(await waitingForLocks()).toBe(1);
  await release();
});

test("a silent worker's item is taken over once its lock expires, and that worker can no longer write", async () => {
  await addWork("a");
  const [started, resumed] = [gate(), gate()];
  const lateWrite = vi.fn<() => Promise<void>>();
  const silent = runJob(sampleJob({ prepare: async () => (started.open(), await resumed.opened, "old") }));
  await started.opened;
  const successor = sampleJob({ prepare: async () => "successor" });
  await runJob(successor);
  expect(await done()).toEqual([]);

  const expireLocks = () => sql("UPDATE job_locks SET expires_at = now() - interval '1 second'");
  // The old worker's timer may renew the lock in between.
  await expect.poll(async () => (await expireLocks(), await runJob(successor), done())).toEqual(["a"]);
  resumed.open();
  await silent;
  expect(await sql("SELECT done_by FROM work")).toEqual([{ done_by: "successor" }]);
  expect(await auditTrail()).toMatchObject([{ after: { by: "successor" } }]);

  await runJob(
    sampleJob({
      due: async () => dueIf(true),
      prepare: (_, { withConnection }) =>
        sql("UPDATE job_locks SET holder = 'another'").then(() => withConnection(lateWrite)),
    }),
  );
  expect(lateWrite).not.toHaveBeenCalled();
  expect(await sql("SELECT holder FROM job_locks")).toEqual([{ holder: "another" }]);
});

test("slow work keeps its lock renewed, and a stop hands the item back without an error", async () => {
  await addWork("a");
  const stopping = new AbortController();
  const prepare: Job["prepare"] = async (_, { signal }) => {
    await once(signal, "abort");
    throw signal.reason;
  };
  const running = runJob(sampleJob({ prepare }), stopping.signal);
  await expect.poll(() => sql("UPDATE job_locks SET expires_at = now() RETURNING key")).toHaveLength(1);
  await expect.poll(() => sql("SELECT FROM job_locks WHERE expires_at > now()")).toHaveLength(1);
  stopping.abort();
  await running;
  await runJob(sampleJob({ prepare: async () => "successor" }));
  expect(await done()).toEqual(["a"]);
});

test("while a restore has the instance closed, only the jobs that ask to run do", async () => {
  await addWork("a");
  await saveInstanceValue(database(), CLOSED_KEY, "{}");
  await runJob(sampleJob());
  expect(await done()).toEqual([]);
  await runJob(sampleJob({ runsWhileClosed: true }));
  expect(await done()).toEqual(["a"]);
});

test("System health shows each job's last success and last error, and no error's own text", async () => {
  await addWork("a");
  await sql("INSERT INTO job_statuses (name, summary) VALUES ('removed', 'From an older release.')");
  const logged = silenceLog();
  const release = await holdLock("SELECT pg_advisory_xact_lock(hashtextextended('held', 0))");
  const failing = (name: string, error: Error) => sampleJob({ name, handle: () => Promise.reject(error) });
  startJobs(
    sampleJob({ name: "a.idle", due: async () => [] }),
    failing("b.fault", new Error("Bad input: 私密")),
    failing("c.setup", new SetupError("Set the key.", { cause: new Error("私密") })),
    sampleJob({
      name: "d.locked",
      handle: (_, { tx }) => tx.$executeRaw`SET LOCAL lock_timeout = 1`.then(() => takeLock(tx, "held")),
    }),
  );
  const failedWith = (name: string, start: string) => ({
    name,
    status: "failing",
    lastSuccessAt: null,
    lastError: { message: expect.stringMatching(`^${start}.* err_\\w+\\.$`), at: expect.any(Date) },
  });
  await expect.poll(health).toMatchObject([
    failedWith("b.fault", "The job failed unexpectedly"),
    failedWith("c.setup", "Set the key"),
    failedWith("d.locked", "The job timed out waiting for a database lock"),
    {
      name: "a.idle",
      summary: "Do the sample work.",
      status: "ok",
      lastSuccessAt: expect.any(Date),
      lastError: null,
    },
  ]);
  expect(await dumpTables("job_statuses")).not.toContain("私密");
  expect(JSON.stringify(logged.mock.calls)).toContain(
    /err_\w+/.exec((await health())[0]!.lastError!.message)![0],
  );
  await release();

  await sql("DELETE FROM work");
  const recovered = { status: "ok", lastError: { at: expect.any(Date) } };
  await expect.poll(health).toMatchObject([{ lastError: null }, recovered, recovered, recovered]);
});

const hang = () => new Promise<never>(() => {});

test("an item that hangs is rolled back, and frees its connection for the other items and jobs", async () => {
  await addWork("hangs", "works");
  silenceLog();
  const hanging = [1, 2, 3, 4, 5].map((n) =>
    sampleJob({ name: `hangs.${n}`, timeoutSeconds: 0.5, due: async () => dueIf(true), handle: hang }),
  );
  const handle: Job["handle"] = ({ id }, { tx }) => markDone(tx, id).then(id === "hangs" ? hang : null);
  startJobs(...hanging, sampleJob({ timeoutSeconds: 2, handle }));
  await expect.poll(done).toEqual(["works"]);
  await expect.poll(async () => (await health())[0]?.lastError?.message).toMatch(/^The job timed out\./);
});

test("slow work that ignores its signal lets the next item start, and doesn't keep a worker from stopping", async () => {
  await addWork("hangs", "works");
  const prepare: Job["prepare"] = async ({ id }) => (id === "hangs" ? hang() : "worker");
  startJobs(sampleJob({ prepare, overlapAfterMs: 10, timeoutSeconds: 2 }));
  await expect.poll(done).toEqual(["works"]);
  await stopWorker();
  expect(await sql("SELECT FROM job_locks")).toEqual([]);
});

test("a statement that hangs is cancelled, so that a worker can stop", async () => {
  const handle: Job["handle"] = (_, { tx }) => tx.$executeRaw`SELECT pg_sleep(3000)`.then(() => {});
  const job = sampleJob({ timeoutSeconds: 1, due: async () => dueIf(true), handle });
  await expect(runJob(job)).rejects.toThrow("The job timed out.");
  expect(
    await sql("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"),
  ).toEqual([]);
});

test("another item's success doesn't hide one that is stuck", async () => {
  await addWork("hangs");
  const passSeconds = stopClock();
  const prepare = vi.fn<NonNullable<Job["prepare"]>>(async ({ id }) => (id === "hangs" ? hang() : "worker"));
  const onSuccess = vi.fn<() => void>();
  const stopping = new AbortController();
  const options = { signal: stopping.signal, connections: pLimit(1), onSuccess, onError: () => {} };
  const runner = new JobRunner(sampleJob({ prepare, overlapAfterMs: 10, timeoutSeconds: 2 }), options);
  await runner.startDueItems();
  passSeconds(10);
  await sql("INSERT INTO work VALUES ('works')");
  await runner.startDueItems();
  await expect.poll(done).toEqual(["works"]);
  stopping.abort();
  await runner.waitForItems();
  expect(onSuccess).not.toHaveBeenCalled();
});

test("a job whose next success is minutes late is overdue", async () => {
  await sql(`INSERT INTO job_statuses (name, summary, every_seconds, succeeded_at)
    VALUES ('hourly', '""', 3600, now() - interval '10 minutes'), ('stuck', '""', 0, now() - interval '10 minutes')`);
  await sql(
    `INSERT INTO job_statuses (name, summary, created_at) VALUES ('never', '""', now() - interval '10 minutes')`,
  );
  expect(await health()).toMatchObject([
    { name: "never", status: "overdue" },
    { name: "stuck", status: "overdue" },
    { name: "hourly", status: "ok" },
  ]);
});
