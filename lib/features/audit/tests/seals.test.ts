import { verify } from "node:crypto";

import pg from "pg";
import { beforeEach, expect, onTestFinished, test } from "vitest";

import { database } from "@/lib/platform/database/database";
import { readMigrations } from "@/lib/platform/database/migrate";
import { type Person, SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { execute } from "@/lib/platform/kernel/execute";
import { databaseUrl, sql, withDatabase } from "@/lib/testing/database";
import { addPerson } from "@/lib/testing/people";

import { exportRoleEvidence } from "../export-role-evidence";
import { getCheckpoint } from "../get-checkpoint";
import { getLogStatus } from "../get-log-status";
import { hashOfSeal } from "../internal/seals";
import { listAuditEvents } from "../list-audit-events";
import { sealEvents } from "../shared/seal-events";
import { verifyLog } from "../verify-log";

withDatabase();

let auditor: Person;
const write = (count: number) =>
  recordAudit(
    database(),
    SKILLYARD,
    "runs.finish",
    ...Array.from({ length: count }, (_, at) => ({ target: `run_${at}`, after: { note: "完成", at } })),
  );
const check = (checkpoint?: string) => execute(verifyLog, auditor, { checkpoint });
/** Changes the log directly, as the owner of its tables could. */
const tamper = (statement: string) =>
  sql(`BEGIN; SET LOCAL session_replication_role = replica; ${statement}; COMMIT`);

/** Events 1 to 9, in three seals. */
beforeEach(async () => {
  auditor = await addPerson("auditor");
  for (let seal = 0; seal < 3; seal++) await write(3).then(() => sealEvents());
});

test.each([
  ["UPDATE audit_events SET actor = 'someone' WHERE id IN (5, 8)", "5", "edited"],
  [`UPDATE audit_events SET after = '{"note": "完成", "at": 7}' WHERE id = 5`, "5", "edited"],
  ["UPDATE audit_events SET at = at - interval '1 ms' WHERE id = 9", "9", "edited"],
  ["UPDATE audit_events SET at = 'infinity' WHERE id = 2", "2", "edited"],
  [`UPDATE audit_events SET after = '{"a": 1e999}' WHERE id = 2`, "2", "edited"],
  ["UPDATE audit_seals SET at = 'infinity' WHERE number = 2", "4", "seal"],
  [
    "UPDATE audit_events SET id = -id WHERE id IN (3, 7); UPDATE audit_events SET id = 10 + id WHERE id < 0",
    "3",
    "reordered",
  ],
  ["DELETE FROM audit_events WHERE id = 6", "6", "removed"],
  [
    "UPDATE audit_events SET id = -id WHERE id IN (4, 6); UPDATE audit_events SET id = 10 + id WHERE id < 0",
    "4",
    "reordered",
  ],
  ["INSERT INTO audit_events (id, actor, action, target) VALUES (0, 'a', 'b', 'c')", "0", "added"],
  ["DELETE FROM audit_seals WHERE number >= 3", "7", "added"],
  ["DELETE FROM audit_seals WHERE number = 2; DELETE FROM audit_events WHERE id IN (4, 5, 6)", "7", "seal"],
])("tampering by SQL is caught, and the first event named: %s", async (statement, firstBroken, cause) => {
  expect(await check()).toMatchObject({ intact: true, sealed: 9, firstBroken: null });
  await tamper(statement);
  expect(await check()).toMatchObject({ intact: false, firstBroken, cause });
});

test("an event whose details were replaced by other JSON stops neither the list nor the evidence", async () => {
  await tamper(
    `UPDATE audit_events SET action = 'people.setRoles', before = '[]', after = 'null' WHERE id = 5`,
  );
  const { items } = await execute(listAuditEvents, auditor, {});
  expect(items.find(({ id }) => id === "5")).toMatchObject({ before: null, after: null });
  await expect(execute(exportRoleEvidence, auditor, {})).resolves.toHaveProperty("fileName");
});

test("the log's status has the last verification, and makes none of its own", async () => {
  const status = () => execute(getLogStatus, auditor, {});
  await write(1);
  expect(await status()).toMatchObject({ sealed: 9, unsealed: 1, lastVerification: null });
  await check();
  await tamper("DELETE FROM audit_events WHERE id = 6");
  expect((await status()).lastVerification).toMatchObject({ intact: true, sealed: 9, by: auditor.email });
  await check();
  expect((await status()).lastVerification).toMatchObject({ intact: false, firstBroken: "6" });
});

test("an event that can't be hashed is named, and doesn't stop the sealer", async () => {
  await sql(`INSERT INTO audit_events (actor, action, target, after) VALUES ('a', 'b', 'c', '{"a": 1e999}')`);
  await write(1);
  await sealEvents();
  expect(await check()).toMatchObject({ intact: false, firstBroken: "10", unsealed: 0 });
});

test("a rehashed seal is invalid without the key, and the database refuses to change one", async () => {
  const [, before, last] = await database().auditSeal.findMany({ orderBy: { number: "asc" } });
  const shorter = { ...last!, total: 8, eventIds: [7n, 8n], eventHashes: last!.eventHashes.slice(0, 64) };
  await expect(sql("DELETE FROM audit_seals")).rejects.toThrow("append-only");
  await tamper("DELETE FROM audit_seals WHERE number = 3; DELETE FROM audit_events WHERE id = 9");
  await database().auditSeal.create({ data: { ...shorter, hash: hashOfSeal(shorter, before!.hash) } });
  expect(await check()).toMatchObject({
    intact: false,
    sealed: 6,
    message: expect.stringContaining("Seal 3 was altered"),
  });
});

test("a checkpoint is signed as the docs say, and shows that the log's end was cut off", async () => {
  const { seal, publicKey } = await execute(getCheckpoint, auditor, {});
  const { number, at, total, hash, signature } = seal!;
  const statement = Buffer.from(`Skillyard audit seal ${number} ${at.toISOString()} ${total} ${hash}`);
  expect(verify(null, statement, publicKey, Buffer.from(signature, "base64"))).toBe(true);
  await write(1);
  expect(await check(hash)).toMatchObject({ intact: true, sealed: 9, unsealed: 1 });
  await tamper("DELETE FROM audit_seals WHERE number >= 3; DELETE FROM audit_events WHERE id >= 7");
  expect([(await check()).intact, (await check(hash)).cause]).toEqual([true, "checkpoint"]);
  // A verification that can't see the cut doesn't clear it.
  await check();
  expect((await execute(getCheckpoint, auditor, {})).warning).toContain("truncated");
});

test("an event that commits late is sealed late, holds nobody up, and two sealers seal each event once", async () => {
  const slow = new pg.Client(databaseUrl());
  await slow.connect();
  onTestFinished(() => slow.end());
  await slow.query("BEGIN; INSERT INTO audit_events (actor, action, target) VALUES ('a', 'b', 'c')");
  await write(2500);
  await Promise.all([sealEvents(), sealEvents()]);
  expect(await check()).toMatchObject({ intact: true, sealed: 2509, unsealed: 0 });
  await slow.query("COMMIT");
  await sealEvents();
  expect(await check()).toMatchObject({ intact: true, sealed: 2511, unsealed: 0 });
  await expect(execute(verifyLog, await addPerson("auditor:default"), {})).rejects.toThrow(
    "across the instance",
  );
});

test("seals that an earlier release made in another time zone still verify, and say so, and no later one may be shifted", async () => {
  // As such a connection read them, the times were eight hours later than they are stored.
  const shift = (events: string, seals: string) =>
    tamper(`UPDATE audit_events SET at = at - interval '8 hours' WHERE ${events};
      UPDATE audit_seals SET at = at - interval '8 hours' WHERE ${seals}`);
  await shift("id BETWEEN 4 AND 6", "number = 2");
  expect(await check()).toMatchObject({ intact: false, cause: "seal" });
  const migration = (await readMigrations()).find(({ name }) => name.endsWith("seals_before_utc"))!;
  await sql(migration.script);
  expect(await check()).toMatchObject({
    intact: true,
    message: expect.stringContaining("up to number 2 were signed with local times (UTC+8)"),
  });

  await shift("id = 11", "number = 5");
  expect(await check()).toMatchObject({ intact: false, cause: "seal", firstBroken: "11" });
  await shift("id = 5", "false");
  expect(await check()).toMatchObject({ intact: false, cause: "edited", firstBroken: "5" });
});
