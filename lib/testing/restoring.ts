// What the tests of backups and of migrations share.

import os from "node:os";

import { expect, inject } from "vitest";

import { sealEvents } from "@/lib/features/audit/shared/seal-events";
import { verifyLog } from "@/lib/features/audit/verify-log";
import { loadCredentials } from "@/lib/features/connections/shared/load-credentials";
import { actorOfSession } from "@/lib/features/identity/shared/authenticate";
import { signIn } from "@/lib/features/identity/sign-in/sign-in";
import { countUsage } from "@/lib/features/insights/usage/shared/count-usage";
import { routeRequest } from "@/lib/features/routing/route-request";
import { stopRunSignals } from "@/lib/features/runs/shared/run-signals";
import { startRun } from "@/lib/features/runs/start-run";
import { reopenInstance } from "@/lib/features/system/backup/reopen-instance";
import { checkBackup } from "@/lib/features/system/backup/shared/check-backup";
import { restoreBackup } from "@/lib/features/system/backup/shared/restore-backup";
import { connectDatabase, database, disconnectDatabase } from "@/lib/platform/database/database";
import { type Migration, readMigrations } from "@/lib/platform/database/migrate";
import { newSecret } from "@/lib/platform/ids";
import { ANONYMOUS, COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { loadPeople } from "@/lib/platform/kernel/people";

import { query } from "./postgres";
import { announceThisMachine } from "./runs";
import { SAMPLE, signInAsMember } from "./sample-instance";
import { readRun, work } from "./skills";

export const migrations = await readMigrations();

export async function close() {
  await stopRunSignals();
  await disconnectDatabase();
}

export async function open(url: string) {
  await close();
  connectDatabase(url);
}

/** Its owner is no superuser, and its settings are unusual. */
export async function emptyDatabase(): Promise<string> {
  const name = `owner_${newSecret().toLowerCase()}`;
  for (const statement of [
    `CREATE ROLE ${name} LOGIN PASSWORD 'made-up'`,
    `CREATE DATABASE ${name} OWNER ${name} STRATEGY FILE_COPY`,
    `ALTER DATABASE ${name} SET TimeZone = 'Asia/Shanghai'`,
  ])
    await query(inject("postgresUrl"), statement);
  return Object.assign(new URL(inject("postgresUrl")), {
    username: name,
    password: "made-up",
    pathname: name,
  }).href;
}

export async function restore(file: string, url: string, known = migrations) {
  await open(url);
  return restoreBackup(url, await checkBackup(file, { home: os.tmpdir(), secret: SAMPLE.key }, known), known);
}

export const later = (script: string): Migration[] => [
  ...migrations,
  { name: "99999999999999_later", checksum: "made-up", script },
];

export const theAdmin = async () => (await loadPeople(database(), { email: SAMPLE.email }))[0]!;

/** What the sample instance's people would try first. */
export async function expectItToWork() {
  await execute(reopenInstance, COMMAND_LINE, {});
  await execute(signIn, ANONYMOUS, { email: SAMPLE.email, password: SAMPLE.password });
  const [member] = await loadPeople(database(), { email: SAMPLE.member });
  expect(member!.rolesByNamespace.get("finance")).toContain("operator");
  expect(await actorOfSession((await signInAsMember()).sessionId)).toEqual(member);
  const admin = await theAdmin();
  const grants = { connections: [], secrets: ["API_KEY"] };
  expect((await loadCredentials(database(), "default", grants as never)).secrets.API_KEY).toBe(SAMPLE.secret);
  const logo = await database().versionFile.findFirst({
    where: { path: "logo.bin" },
    include: { blob: true },
  });
  expect(Uint8Array.from(logo!.blob.bytes!)).toEqual(SAMPLE.bytes);
  const past = await database().run.findFirstOrThrow({ where: { taskId: "minutes" } });
  expect((await readRun(past.id)).input).toEqual({ text: SAMPLE.text });

  await announceThisMachine();
  const route = await execute(routeRequest, admin, { request: "记下会议纪要" });
  expect(JSON.stringify(route.candidates[0])).toContain("default/notes");
  const run = await execute(startRun, admin, { skill: "default/notes", input: { text: "Again" } });
  expect((await work(run)).status).toBe("succeeded");
  await countUsage();
  await sealEvents();
  const sealed = await database().auditEvent.count();
  expect(await execute(verifyLog, admin, {})).toMatchObject({ intact: true, sealed, unsealed: 0 });
}
