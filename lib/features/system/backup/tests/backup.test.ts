// Set TEST_OTHER_POSTGRES to the folder of another major version's programs, and the command line restores into that.

import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

import pg from "pg";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";

import { createShareLink } from "@/lib/features/agents/create-share-link";
import { getSharedIndex } from "@/lib/features/agents/get-shared-index";
import { listApprovals } from "@/lib/features/approvals/list-approvals";
import { listAuditEvents } from "@/lib/features/audit/list-audit-events";
import { actorOfToken } from "@/lib/features/identity/shared/authenticate";
import { signIn } from "@/lib/features/identity/sign-in/sign-in";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { queueScheduledReport } from "@/lib/features/insights/reports/jobs/queue-scheduled-report";
import { storeBlobs } from "@/lib/features/registry/shared/blobs";
import { syncSources } from "@/lib/features/registry/sources/jobs/sync-sources";
import { resumeRun } from "@/lib/features/runs/resume-run";
import { startRun } from "@/lib/features/runs/start-run";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { database } from "@/lib/platform/database/database";
import { migrate } from "@/lib/platform/database/migrate";
import { newSecret } from "@/lib/platform/ids";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { ANONYMOUS, COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { handleMcp } from "@/lib/surfaces/mcp/handle-mcp";
import { newInstance } from "@/lib/testing/command-line";
import { auditTrail, createDatabase, runsInQueue, sql } from "@/lib/testing/database";
import { runRecoveryJobs } from "@/lib/testing/jobs";
import { reload, tokenFor } from "@/lib/testing/people";
import { query } from "@/lib/testing/postgres";
import { bearer, rest } from "@/lib/testing/rest";
import {
  close,
  emptyDatabase,
  expectItToWork,
  later,
  migrations,
  open,
  restore,
  theAdmin,
} from "@/lib/testing/restoring";
import { announceThisMachine } from "@/lib/testing/runs";
import { fillSampleInstance, SAMPLE, signInAsMember } from "@/lib/testing/sample-instance";
import { approve, readRun, statusesOf, workAll } from "@/lib/testing/skills";

import { getRestore } from "../get-restore";
import { reopenInstance } from "../reopen-instance";
import { checkBackup } from "../shared/check-backup";
import { takeBackup } from "../shared/take-backup";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-backups-"));
const newFile = () => path.join(folder, newSecret());
const backup = newFile();

let source: string;
let rowsBefore: Record<string, string[]>;
beforeAll(async () => {
  await open((source = await createDatabase()));
  await fillSampleInstance();
  // More than one frame, a sync under way, a skill audit that is asked for and one that is due.
  await sql("INSERT INTO blobs VALUES ('large', $1)", randomBytes(1_500_000));
  await storeBlobs(database(), new Map([["in parts", Buffer.alloc(1_100_000)]]));
  await sql("UPDATE sources SET is_syncing = true, requested = false");
  await sql("INSERT INTO reports (id, last_day) VALUES ('unmade', '2020-01-01')");
  await sql(
    `INSERT INTO instance_facts VALUES ('report schedule', '{"every":"week","nextAt":"2020-01-01"}')`,
  );
  // As in a cluster that has been busy for years.
  await sql(`ALTER TABLE skills DISABLE TRIGGER USER; UPDATE skills SET changed_in = 1e12;
    ALTER TABLE skills ENABLE TRIGGER USER`);
  rowsBefore = await rowsIn(source);
  await takeBackup(source, backup);
});
afterEach(close);
afterAll(() => fs.rmSync(folder, { recursive: true }));

async function rowsIn(url: string): Promise<Record<string, string[]>> {
  const client = new pg.Client({ connectionString: url, options: "-c TimeZone=UTC" });
  await client.connect();
  const rows: Record<string, string[]> = {};
  const tables = await client.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  for (const { tablename } of tables.rows.filter((row) => row.tablename !== "_prisma_migrations")) {
    const found = await client.query(`SELECT t::text AS row FROM ${tablename} t ORDER BY 1`);
    rows[tablename] = found.rows.map(({ row }) => row);
  }
  await client.end();
  return rows;
}

const rulesIn = (url: string) =>
  query(
    url,
    `SELECT conname || pg_get_constraintdef(oid) AS rule FROM pg_constraint WHERE connamespace = 'public'::regnamespace
     UNION ALL SELECT pg_get_triggerdef(oid) || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal
       AND pg_get_triggerdef(oid) LIKE '% ON public.%' ORDER BY 1`,
  );

test("the sample instance has a row in every table, so that restoring it tries them all", () => {
  const empty = Object.keys(rowsBefore).filter((table) => rowsBefore[table]!.length === 0);
  // Only a model fills these.
  expect(empty).toEqual(["embeddings", "text_vectors"]);
});

test("a restore brings back every row and rule, for an owner who is no superuser, and fires no trigger", async () => {
  const target = await emptyDatabase();
  await restore(backup, target);
  const rows = await rowsIn(target);
  const count = (table: string, among: typeof rows) => among[table]!.length;
  const gone = (table: string) => rowsBefore[table]!.filter((row) => !rows[table]!.includes(row)).length;
  const changes = Object.keys(rowsBefore)
    .map(
      (table) => [table, { gone: gone(table), more: count(table, rows) - count(table, rowsBefore) }] as const,
    )
    .filter(([, { gone, more }]) => gone !== 0 || more !== 0);
  const all = (table: string) => ({ gone: count(table, rowsBefore), more: 0 });
  expect(Object.fromEntries(changes)).toEqual({
    runs: { gone: 5, more: 0 },
    uncounted: { gone: 0, more: 5 },
    // The end of each run, and the restore.
    audit_events: { gone: 0, more: 6 },
    unsealed_events: { gone: 0, more: 6 },
    // Requests to approve are settled. Four requesters and the schedule's owner are told.
    notifications: { gone: expect.any(Number), more: 5 },
    deliveries: { gone: rowsBefore.deliveries!.filter((row) => row.includes(",pending,")).length, more: 0 },
    schedules: all("schedules"),
    standing_approvals: all("standing_approvals"),
    skills: all("skills"),
    catalog_changes: {
      gone: rowsBefore.catalog_changes!.length,
      more: 1 - rowsBefore.catalog_changes!.length,
    },
    marketplace_commits: all("marketplace_commits"),
    workers: { gone: 1, more: -1 },
    job_locks: { gone: 1, more: -1 },
    job_statuses: { gone: 1, more: -1 },
    reports: { gone: 1, more: -1 },
    uploads: { gone: 1, more: 0 },
    oauth_secrets: { gone: 1, more: -1 },
    instance_facts: { gone: 1, more: 1 },
  });
  expect(await rulesIn(target)).toEqual(await rulesIn(source));
  expect(await sql("SELECT FROM skills WHERE changed_in > pg_current_xact_id()::text::bigint")).toEqual([]);
  expect(await syncSources.due(database())).toHaveLength(1);
  await migrate(target);
  await expectItToWork();
});

test("nothing that was under way is sent again, and the audit log says so", async () => {
  const target = await emptyDatabase();
  const { stopped } = await restore(backup, target);
  const deliveries = await database().delivery.count({ where: { status: "failed" } });
  expect(deliveries).toBeGreaterThan(0);
  expect(stopped).toEqual({ runs: 5, schedules: 1, standingApprovals: 1, deliveries });
  expect(await auditTrail(path.basename(backup))).toMatchObject([
    { actor: "skillyard admin", action: "backups.restore", after: { stopped } },
  ]);

  await migrate(target);
  await runRecoveryJobs();
  await runJob(queueScheduledReport);
  const [db, admin] = [database(), await theAdmin()];
  const { items } = await execute(listAuditEvents, admin, { action: "backups.restore" });
  expect(items[0]!.sentence).toMatch(/ restored the backup \w+, taken at \d{4}-/);
  expect(await runsInQueue()).toEqual([]);
  expect(await db.delivery.count({ where: { dueAt: { not: null } } })).toBe(0);
  expect(await db.report.count({ where: { madeAt: null } })).toBe(0);
  expect(await db.run.count({ where: { status: "lost", leaseId: null } })).toBe(5);
  expect((await execute(listApprovals, admin, {})).items).toEqual([]);
  const undecided = await db.approval.findFirstOrThrow({
    where: { decision: null, run: { status: "lost" } },
  });
  await expect(approve(admin, await readRun(undecided.runId))).rejects.toMatchObject({
    code: "already_decided",
  });
  const { id } = await db.schedule.findFirstOrThrow();
  expect(await execute(getSchedule, admin, { id })).toMatchObject({
    status: "paused",
    standingApproval: null,
  });

  // Whoever asked for the chain can take it up, and its message needs approving anew.
  await execute(reopenInstance, admin, {});
  await announceThisMachine();
  const chain = await db.run.findFirstOrThrow({ where: { skillId: "default/chain" } });
  const resumed = await execute(resumeRun, await reload({ id: chain.requesterId }), { id: chain.id });
  expect(statusesOf(await workAll(resumed))).toEqual({ first: "succeeded", second: "waiting_approval" });
});

test("a restored instance runs nothing and admits only instance admins, until one reopens it", async () => {
  const target = await emptyDatabase();
  await restore(backup, target);
  await migrate(target);
  await announceThisMachine();
  const admin = await theAdmin();
  const { token } = await execute(createToken, COMMAND_LINE, { owner: SAMPLE.member, name: "agent" });
  const { url } = await execute(createShareLink, admin, { namespace: "default", expiresInDays: 1 });
  const mcp = { method: "POST", headers: { ...bearer(token), host: "127.0.0.1:3000" } };
  const ways = [
    signInAsMember,
    () => execute(startRun, admin, { skill: "default/notes", input: { text: "Again" } }),
    () => execute(getSharedIndex, ANONYMOUS, { secret: url.split("/").at(-1)! }),
  ];
  for (const way of ways) await expect(way()).rejects.toThrow("until an instance admin reopens it");
  expect((await rest(bearer(token), "GET /skills")).status).toBe(403);
  expect((await handleMcp(new Request("http://127.0.0.1:3000/api/mcp", mcp))).status).toBe(403);

  await execute(signIn, ANONYMOUS, { email: SAMPLE.email, password: SAMPLE.password });
  const { checks } = (await execute(getRestore, admin, {})).restore!;
  expect(JSON.stringify(checks)).toMatch(/active accounts.*API token.*Yank.*mirror/);
  await expect(execute(reopenInstance, await actorOfToken(await tokenFor(admin)), {})).rejects.toThrow(
    "API token",
  );
  await execute(reopenInstance, admin, {});
  for (const way of ways) await way();
  expect((await rest(bearer(token), "GET /skills")).status).toBe(200);
  expect((await auditTrail(path.basename(backup))).at(-1)).toMatchObject({
    action: "instance.reopen",
    actor: admin.email,
  });
});

test("a worker does nothing in a restored instance but report itself and seal the log", async () => {
  const target = await emptyDatabase();
  await restore(backup, target);
  const instance = await newInstance({ DATABASE_URL: target, SKILLYARD_SECRET: SAMPLE.key });
  onTestFinished(() => instance.remove());
  await instance.start(["worker"]);
  await expect.poll(() => database().unsealedEvent.count()).toBe(0);
  const uncounted = async () => (await sql("SELECT FROM uncounted")).length;
  expect([await database().worker.count(), await uncounted()]).toEqual([1, rowsBefore.uncounted!.length + 5]);
  expect((await instance.run(["admin", "reopen"])).stdout).toMatch(/API token.*Reopened the instance/s);
  await expect.poll(uncounted).toBe(0);
});

test("a later migration meets the restored rows, and an older build then refuses the database and its backup", async () => {
  const target = await emptyDatabase();
  await restore(backup, target, later("CREATE TABLE copied AS SELECT email FROM users"));
  expect(await sql("SELECT email FROM copied")).toContainEqual({ email: SAMPLE.email });

  const newer = "belongs to a newer Skillyard or another program: it has the migration 99999999999999_later.";
  await expect(migrate(target)).rejects.toThrow(`This database ${newer}`);
  await expect(takeBackup(target, newFile())).rejects.toThrow(`This database ${newer}`);
  await expect(checkBackup(backup, { home: folder, secret: SAMPLE.key }, [])).rejects.toThrow(
    "This backup belongs to a newer Skillyard",
  );
});

test("a restore that stops after its rows are in is finished by the next command", async () => {
  const target = await emptyDatabase();
  await expect(restore(backup, target, later("SELECT 1 / 0"))).rejects.toThrow("division by zero");
  expect(await database().run.count({ where: { status: "lost" } })).toBe(0);
  const instance = await newInstance({ DATABASE_URL: target });
  onTestFinished(() => instance.remove());
  await instance.run(["admin", "database-url"]);
  expect(await database().run.count({ where: { status: "lost" } })).toBe(5);
});

test("a restore that fails while loading keeps no row, and can be tried again", async () => {
  const target = await emptyDatabase();
  await migrate(target);
  const empty = await rowsIn(target);
  await query(target, "ALTER TABLE users ADD CONSTRAINT obstacle CHECK (false)");
  await expect(restore(backup, target)).rejects.toThrow("obstacle");
  await query(target, "ALTER TABLE users DROP CONSTRAINT obstacle");
  expect([await rowsIn(target), await rulesIn(target)]).toEqual([empty, await rulesIn(source)]);

  await restore(backup, target);
  const restored = await rowsIn(target);
  await expect(restore(backup, target)).rejects.toThrow("This database holds data");
  expect(await rowsIn(target)).toEqual(restored);
});

test("another program's database is neither filled nor backed up", async () => {
  const target = await emptyDatabase();
  await query(target, "CREATE TABLE orders (id int)");
  await expect(restore(backup, target)).rejects.toThrow("holds another program's tables");
  await expect(takeBackup(target, newFile())).rejects.toThrow("holds no Skillyard to back up");
  expect(await rowsIn(target)).toEqual({ orders: [] });
});

const edited = (from: string, to: string) => (bytes: Buffer) =>
  gzipSync(Buffer.from(gunzipSync(bytes).toString("latin1").replace(from, to), "latin1"), { level: 0 });

test.each<[string, (bytes: Buffer) => Buffer | string, string]>([
  ["is text", () => "SELECT 1;", "is not a Skillyard backup"],
  ["is another gzip", () => gzipSync("-- PostgreSQL database dump"), "is not a Skillyard backup"],
  ["is empty", () => "", "is cut short or damaged"],
  ["is half there", (bytes) => bytes.subarray(0, bytes.length / 2), "is cut short or damaged"],
  ["lacks its last byte", (bytes) => bytes.subarray(0, -1), "is cut short or damaged"],
  ["has a changed row", edited("newcomer@", "intruder@"), "is cut short or damaged"],
  ["has a later format", edited('"format":1', '"format":2'), "was made by a newer Skillyard"],
])("a file that %s is refused", async (_, change, message) => {
  const file = newFile();
  fs.writeFileSync(file, change(fs.readFileSync(backup)));
  await expect(checkBackup(file, { home: folder, secret: SAMPLE.key }, migrations)).rejects.toThrow(message);
});

/** Starts a backup, which takes its snapshot and then waits for this table until `gate` ends its transaction. */
async function holdUpBackup(url: string, file: string, signal?: AbortSignal) {
  await open(url);
  const gate = new pg.Client(url);
  await gate.connect();
  onTestFinished(() => gate.end());
  await gate.query("BEGIN; LOCK TABLE workers");
  const outcome = takeBackup(url, file, signal).catch((error: Error) => error.message);
  const waiting =
    "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
  await expect.poll(async () => (await sql(waiting)).length).toBe(1);
  return { gate, outcome };
}

test("a backup is of one moment, holds up no writer, and names on restoring what isn't ours", async () => {
  const [url, file, target] = [await createDatabase(), newFile(), await emptyDatabase()];
  await query(url, `CREATE TABLE "My notes" (id serial); INSERT INTO "My notes" DEFAULT VALUES`);
  await query(url, "INSERT INTO states VALUES ('before', '1')");
  const { gate, outcome } = await holdUpBackup(url, file);
  await sql("INSERT INTO states VALUES ('during', '2')");
  await gate.query("COMMIT");
  await outcome;
  expect(await auditTrail(path.basename(file))).toMatchObject([{ action: "backups.create" }]);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);

  expect((await restore(file, target)).leftOut).toEqual(["My notes"]);
  expect(await sql("SELECT id FROM states")).toEqual([{ id: "before" }]);
});

test("a backup that fails replaces no file, and leaves none", async () => {
  const own = fs.mkdtempSync(path.join(folder, "own-"));
  const file = path.join(own, "backup");
  const stopping = new AbortController();
  const interrupted = await holdUpBackup(source, file, stopping.signal);
  stopping.abort();
  await interrupted.gate.query("COMMIT");
  expect(await interrupted.outcome).toContain("was interrupted");
  expect(fs.readdirSync(own)).toEqual([]);

  const overtaken = await holdUpBackup(source, file);
  fs.writeFileSync(file, "someone else's");
  await overtaken.gate.query("COMMIT");
  expect(await overtaken.outcome).toContain("exists already");
  expect([fs.readdirSync(own), fs.readFileSync(file, "utf8")]).toEqual([["backup"], "someone else's"]);
  expect(await auditTrail("backup")).toEqual([]);
  await expect(takeBackup(source, path.join(own, "no/folder"))).rejects.toThrow("can't be written (ENOENT");
});

test("the command line backs up a database, and restores it into a new data folder once it has the key", async () => {
  const other = process.env.TEST_OTHER_POSTGRES;
  const old = await newInstance({ DATABASE_URL: source, SKILLYARD_SECRET: SAMPLE.key });
  const fresh = await newInstance(other ? { PATH: `${other}:${process.env.PATH}` } : {});
  onTestFinished(async () => {
    await close();
    await Promise.all([old.remove(), fresh.remove()]);
  });
  const file = newFile();
  expect((await old.run(["admin", "backup", file])).stdout).toMatch(
    /Keep the secret key too.*The key is in SKILLYARD_SECRET/s,
  );
  const misled = await old.run(["admin", "backup", newFile()], { SKILLYARD_SECRET: "another made-up key" });
  expect(misled.stdout).toContain("The key in SKILLYARD_SECRET is not this database's");

  const restoring = ["admin", "restore", file];
  const refusal = (words: string) => ({ code: 1, stderr: expect.stringContaining(words) });
  expect(await fresh.run(restoring)).toMatchObject(refusal("needs the secret key"));
  expect(await fresh.run(restoring, { SKILLYARD_SECRET: "another made-up key" })).toMatchObject(
    refusal("made with another secret key"),
  );
  expect(await fresh.run(["admin", "backup", newFile()])).toMatchObject(refusal("holds no Skillyard"));
  expect(fs.readdirSync(fresh.home)).toEqual([]);

  fs.writeFileSync(path.join(fresh.home, "secret"), `${SAMPLE.key}\n`);
  expect((await fresh.run(restoring)).stdout).toMatch(
    /5 unfinished runs ended as lost.*1 schedule paused.*API token.*is closed/s,
  );
  const url = (await fresh.run(["admin", "database-url"])).stdout;
  const major = "SELECT current_setting('server_version_num')::int / 10000 AS major";
  const [[from], [to]] = [await query(source, major), await query(url, major)];
  expect(to.major !== from.major).toBe(Boolean(other));
  await open(url);
  await expectItToWork();
});
