// Requests, partial decisions and standing approvals that were stored with finished English still work after an upgrade.

import path from "node:path";

import { afterEach, describe, expect, test } from "vitest";

import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { fireSchedules } from "@/lib/features/schedules/jobs/fire-schedules";
import { RESTORE_KEY } from "@/lib/features/system/backup/shared/finish-restore";
import { database } from "@/lib/platform/database/database";
import { migrate } from "@/lib/platform/database/migrate";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { loadPeople } from "@/lib/platform/kernel/people";
import { query } from "@/lib/testing/postgres";
import { close, emptyDatabase, later, restore, theAdmin } from "@/lib/testing/restoring";
import { announceThisMachine } from "@/lib/testing/runs";
import { approve, readRun, work } from "@/lib/testing/skills";

import { listDecisions } from "../list-decisions";
import { grantStandingApproval } from "../standing/grant-standing-approval";

const FIRST_RELEASE = path.join(import.meta.dirname, "../../system/backup/tests/samples/0.1.0.backup");
/** Written by commit 546513d. Its policies need two people from a group, and Ann has approved everything once. */
const BEFORE_MESSAGES = path.join(import.meta.dirname, "samples/before-messages.backup");

afterEach(close);

/** Loads the rows and migrates them. Unlike a restore, it leaves pending work pending, and nothing has expired. */
async function upgrade(backup: string) {
  const keepPending = `
    DELETE FROM instance_facts WHERE name = '${RESTORE_KEY}';
    DELETE FROM workers;
    UPDATE approvals SET expires_at = '2999-01-01';
    UPDATE standing_approvals SET ends_at = '2999-01-01';
    UPDATE schedules SET partial_approval = jsonb_set(partial_approval::jsonb, '{endsAt}', '"2999-01-01"')::text;
    UPDATE schedules SET next_at = '2999-01-01' WHERE next_at IS NOT NULL`;
  const url = await emptyDatabase();
  await restore(backup, url, later(keepPending));
  await query(url, "DELETE FROM _prisma_migrations WHERE checksum = 'made-up'");
  await migrate(url);
  await announceThisMachine();
}

async function waitingRuns() {
  const where = { status: "waiting_approval", approval: { isNot: null } } as const;
  const runs = await database().run.findMany({ where, orderBy: { number: "asc" } });
  return Promise.all(runs.map(({ id }) => readRun(id)));
}

async function readSchedule(name: string) {
  const { id } = await database().schedule.findFirstOrThrow({ where: { name } });
  return execute(getSchedule, await theAdmin(), { id });
}

async function fire({ id }: { id: string }) {
  await database().schedule.update({ where: { id }, data: { nextAt: new Date(0) } });
  await runJob(fireSchedules);
  const run = await database().run.findFirstOrThrow({
    where: { scheduleId: id },
    orderBy: { number: "desc" },
  });
  // First its preview, then the run itself.
  return work(await work(run));
}

const APPROVED_IN_ADVANCE = {
  status: "succeeded",
  approval: { standingId: expect.any(String), outside: null },
};

test("0.1.0's waiting requests are approved and run, and its standing approval still applies", async () => {
  await upgrade(FIRST_RELEASE);
  const waiting = await waitingRuns();
  expect(waiting).toHaveLength(2);
  for (const run of waiting)
    expect((await work(await approve(await theAdmin(), run))).status).toBe("succeeded");

  const schedule = await readSchedule("每周问候");
  expect(schedule.standingApproval).toMatchObject({ lapse: null });
  expect(await fire(schedule)).toMatchObject(APPROVED_IN_ADVANCE);
});

describe("rows from before text was stored as messages", () => {
  const bob = async () => (await loadPeople(database(), { email: "bob@example.com" }))[0]!;

  test("a request with one of its two approvals runs after the second, under the same digest", async () => {
    await upgrade(BEFORE_MESSAGES);
    const waiting = await waitingRuns();
    expect(waiting.map(({ approval }) => approval!.preview.reason)).toEqual([
      null,
      "An approval policy applies to this skill, so none of it is tried before approval.",
    ]);
    for (const run of waiting)
      expect(await work(await approve(await bob(), run))).toMatchObject({
        status: "succeeded",
        approval: { digest: run.approval!.digest, deciders: [{ name: "ann" }, { name: "bob" }] },
      });
  });

  test("a standing approval still applies, and a partial one can be completed", async () => {
    await upgrade(BEFORE_MESSAGES);
    expect(await fire(await readSchedule("granted"))).toMatchObject(APPROVED_IN_ADVANCE);

    const { id, offer } = await readSchedule("half granted");
    expect(offer).toMatchObject({ approvalsMissing: 1, partial: { approvers: [{ name: "ann" }] } });
    const endsAt = new Date(Date.now() + 86_400_000).toISOString();
    await execute(grantStandingApproval, await bob(), { id, digest: offer!.digest, cap: 3, endsAt });
    expect(await fire({ id })).toMatchObject(APPROVED_IN_ADVANCE);
  });

  test("why a run was denied and why a schedule stopped are shown as they were stored", async () => {
    await upgrade(BEFORE_MESSAGES);
    expect((await readSchedule("stopped")).problem).toBe("Lee's account was disabled.");
    expect((await execute(listDecisions, await theAdmin(), { outcome: "denied" })).items).toMatchObject([
      { reason: "Rule 1 of the approval policy of default/skill-2 denies this run." },
    ]);
  });
});
