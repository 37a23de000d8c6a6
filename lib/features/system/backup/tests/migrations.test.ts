// What earlier versions stored comes through every later migration.

import fs from "node:fs";
import path from "node:path";

import { afterEach, expect, test } from "vitest";

import { storedGoldenCases } from "@/lib/engine/bundle/golden-cases";
import { approvalDigest } from "@/lib/features/approvals/shared/approval-digest";
import { findingsOf, manifestOf } from "@/lib/features/registry/shared/versions";
import { getGoldenReport } from "@/lib/features/routing/golden-cases/get-golden-report";
import { unsafeGetDetailedRun } from "@/lib/features/runs/shared/stored-run";
import { database } from "@/lib/platform/database/database";
import { applyPendingMigrations, migrate, withClient } from "@/lib/platform/database/migrate";
import { readStored } from "@/lib/platform/json/stored-json";
import { execute } from "@/lib/platform/kernel/execute";
import { inEnglish } from "@/lib/platform/messages/translator";
import { createDatabase, sql } from "@/lib/testing/database";
import { addPerson } from "@/lib/testing/people";
import { query } from "@/lib/testing/postgres";
import { close, emptyDatabase, expectItToWork, later, migrations, restore } from "@/lib/testing/restoring";

const SAMPLES = path.join(import.meta.dirname, "samples");

afterEach(close);

test("the migration marks 0.1.0's invited accounts as unverified, and leaves roles from groups a week", async () => {
  const url = await createDatabase("template0");
  await withClient(url, (client) => applyPendingMigrations(client, migrations.slice(0, 1)));
  await query(
    url,
    `INSERT INTO users (id, email, name) VALUES ('a', 'a', 'invited'), ('b', 'b', 'linked'), ('c', 'c', 'first');
     INSERT INTO identities VALUES ('issuer', '1', 'b');
     INSERT INTO role_grants (user_id, role, from_group) VALUES ('b', 'viewer', true);
     INSERT INTO audit_events (actor, action, target, after, at) VALUES
       ('a', 'invitations.accept', 'a', '{"invitedBy": "c"}', now()),
       ('b', 'invitations.accept', 'b', '{"invitedBy": "c"}', now()),
       ('c', 'invitations.accept', 'c', '{}', now()),
       ('b', 'sessions.startThroughIssuer', 'b', NULL, '2020-01-01')`,
  );
  const beforeParts = migrations.slice(
    0,
    migrations.findIndex(({ name }) => name.endsWith("_blob_parts")),
  );
  await withClient(url, (client) => applyPendingMigrations(client, beforeParts));
  await query(
    url,
    `SET session_replication_role = replica;
     INSERT INTO uploads (id, link_hash, token_id, name, bytes, hash, expires_at) VALUES
       ('a', 'a', 't', 'a', 'sent', 'h', now()), ('b', 'b', 't', 'b', 'sent', 'h', now()), ('c', 'c', 't', 'c', NULL, NULL, now())`,
  );
  await migrate(url);
  // An upload's file has become a blob.
  expect(await query(url, "SELECT hash, bytes FROM blobs")).toEqual([
    { hash: "h", bytes: Buffer.from("sent") },
  ]);
  const days = "extract(day FROM now() - groups_confirmed_at + interval '2 hours')::int";
  expect(
    await query(url, `SELECT email_verified, invited_by, ${days} AS days FROM users ORDER BY id`),
  ).toEqual([
    { email_verified: false, invited_by: "c", days: null },
    { email_verified: true, invited_by: "c", days: 23 },
    { email_verified: true, invited_by: null, days: null },
  ]);
});

test("runs that were queued in 0.1.0 stay in the queue, where their requesters take turns", async () => {
  const url = await createDatabase("template0");
  await withClient(url, (client) => applyPendingMigrations(client, migrations.slice(0, 1)));
  await query(
    url,
    `SET session_replication_role = replica;
     INSERT INTO runs (id, origin_id, skill_id, version_id, requester_id, client, status, input, input_digest)
     SELECT id, id, 'a/b', 'v', left(id, 1), 'api', status::"RunStatus", '{}', '' FROM (VALUES
       ('a1', 'queued'), ('a2', 'queued'), ('a3', 'queued'), ('b1', 'running'), ('b2', 'queued')
     ) AS old (id, status)`,
  );
  await migrate(url);
  const queue = await query(url, "SELECT id FROM runs WHERE turn IS NOT NULL ORDER BY turn, lane, number");
  expect(queue.map(({ id }) => id)).toEqual(["a1", "a2", "b2", "a3"]);
});

test.each(fs.readdirSync(SAMPLES))(
  "the sample backup %s comes through every later migration",
  async (name) => {
    const target = await emptyDatabase();
    expect((await restore(path.join(SAMPLES, name), target)).stopped).toMatchObject({
      runs: 5,
      schedules: 1,
    });
    await migrate(target);
    await expectItToWork();
  },
);

test("the manifests, findings, golden cases and approvals that 0.1.0 stored are read as they were", async () => {
  await restore(path.join(SAMPLES, "0.1.0.backup"), await emptyDatabase());
  const versions = await database().version.findMany();
  for (const version of versions) {
    const cases = readStored(storedGoldenCases, version.goldenCases);
    expect(manifestOf(version)).toMatchObject(JSON.parse(version.manifest));
    const findings = findingsOf(version).map((each) => ({ ...each, message: inEnglish(each.message) }));
    expect(findings).toMatchObject(JSON.parse(version.findings));
    expect(cases).toMatchObject(JSON.parse(version.goldenCases));
    expect(version.hasGoldenCases).toBe(cases.length > 0);
  }
  expect(versions.filter(({ hasGoldenCases }) => hasGoldenCases)).toHaveLength(2);

  const approvals = await database().approval.findMany();
  expect(approvals.map(({ decision }) => decision)).toEqual(expect.arrayContaining(["approve", null]));
  for (const { runId, digest, decision, deciderId, decidedAt } of approvals) {
    const run = await unsafeGetDetailedRun(database(), runId);
    expect(approvalDigest(run, run.approval!.preview, run.approval!.rule)).toBe(digest);
    expect(run.decisions).toMatchObject(decision ? [{ digest, decision, deciderId, decidedAt }] : []);
  }
});

test("golden outcomes that 0.1.0 stored are still read, and get their culprits", async () => {
  const [initial, ...rest] = migrations;
  const flag = {
    culprit: "default/taker",
    version: "1.0.0",
    isPending: true,
    queries: ['\0"culprit":"no/one"'],
  };
  const outcome = JSON.stringify({ results: [], flags: [{ victim: "default/old", ...flag }] });
  const fill = `INSERT INTO golden_outcomes VALUES ('default/old', '${outcome}')`;
  await restore(path.join(SAMPLES, "0.1.0.backup"), await emptyDatabase(), [
    initial!,
    later(fill).at(-1)!,
    ...rest,
  ]);

  expect(await sql("SELECT culprits FROM golden_outcomes WHERE skill_id = 'default/old'")).toEqual([
    { culprits: [flag.culprit] },
  ]);
  const { flags } = await execute(getGoldenReport, await addPerson("admin"), {});
  expect(flags).toContainEqual(expect.objectContaining({ skill: flag.culprit, queries: flag.queries }));
});

test("an effect that 0.1.0 recorded is delivered only where that is certain", async () => {
  const target = await emptyDatabase();
  const [initial, ...rest] = migrations;
  const fill = `INSERT INTO effects (run_id, capability, target, times, performed, error)
    SELECT (SELECT min(id) FROM runs WHERE status = 'succeeded'), capability, target, 99, performed, error FROM (VALUES
      ('smtp.send', 'a@example.com', true, NULL), ('smtp.send', 'a@example.com, b@example.com', true, NULL),
      ('smtp.send', 'a@example.com', true, 'Refused'), ('webhook.send', 'chat', true, NULL), ('inbox.send', 'a@example.com', false, NULL)
    ) AS given (capability, target, performed, error)`;
  await restore(path.join(SAMPLES, "0.1.0.backup"), target, [initial!, later(fill).at(-1)!, ...rest]);
  expect(
    (await sql("SELECT outcome FROM effects WHERE times = 99 ORDER BY id")).map(({ outcome }) => outcome),
  ).toEqual(["delivered", "unknown", "unknown", "unknown", null]);
});

test("runs that 0.1.0 stored get their kind, trigger and error code, and effects their list of targets", async () => {
  const target = await emptyDatabase();
  const [initial, ...rest] = migrations;
  const fill = String.raw`
    INSERT INTO runs (id, origin_id, skill_id, version_id, requester_id, client, status, input, input_digest,
      previewing, pins, parent_id, step_id, schedule_id, error)
    SELECT old.id, old.id, skill_id, version_id, requester_id, 'api', 'failed', '{}', '',
      old.previewing, old.pins, old.parent_id, old.step_id, old.schedule_id, old.error
    FROM (SELECT * FROM runs LIMIT 1) AS any_run, (VALUES
      ('old_1', false, NULL, NULL, NULL, NULL, '{"code":"timeout","message":"\u0000 \"code\":\"other\"","advice":""}'),
      ('old_2', true, NULL, NULL, NULL, 'sch_1', NULL),
      ('old_3', false, '{}', 'old_2', 'inner', 'sch_1', NULL),
      ('old_4', false, NULL, 'old_1', NULL, NULL, NULL)
    ) AS old (id, previewing, pins, parent_id, step_id, schedule_id, error);
    INSERT INTO effects (run_id, capability, target, times, performed)
    VALUES ('old_1', 'smtp.send', 'a@example.com, b@example.com', 1, true)`;
  await restore(path.join(SAMPLES, "0.1.0.backup"), target, [initial!, later(fill).at(-1)!, ...rest]);
  const runs = await sql("SELECT kind, trigger, error_code FROM runs WHERE id LIKE 'old%' ORDER BY id");
  expect(runs.map(Object.values)).toEqual([
    ["skill", "request", "timeout"],
    ["preview", "schedule", null],
    ["chain", "step", null],
    ["skill", "fallback", null],
  ]);
  expect(await sql("SELECT targets FROM effects WHERE run_id = 'old_1'")).toEqual([
    { targets: ["a@example.com", "b@example.com"] },
  ]);
});
