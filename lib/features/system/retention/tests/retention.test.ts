import { text } from "node:stream/consumers";

import pg from "pg";
import { beforeEach, expect, onTestFinished, test } from "vitest";

import { TOOLS } from "@/lib/features/agents/shared/tools";
import { grantStandingApproval } from "@/lib/features/approvals/standing/grant-standing-approval";
import { exportRunEvidence } from "@/lib/features/audit/export-run-evidence";
import { listAuditEvents } from "@/lib/features/audit/list-audit-events";
import { listGaps } from "@/lib/features/insights/list-gaps";
import { getUsage } from "@/lib/features/insights/usage/get-usage";
import { routeRequest } from "@/lib/features/routing/route-request";
import { getRunFile } from "@/lib/features/runs/get-run-file";
import { listRuns } from "@/lib/features/runs/list-runs";
import { repeatRun } from "@/lib/features/runs/repeat-run";
import { resumeRun } from "@/lib/features/runs/resume-run";
import { startRun } from "@/lib/features/runs/start-run";
import { getTask } from "@/lib/features/runs/tasks/get-task";
import { updateTask } from "@/lib/features/runs/tasks/update-task";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { removeSchedule } from "@/lib/features/schedules/remove-schedule";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, databaseUrl, dumpTables, race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addStepSkills, approveAndRun, pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, readRun, readStep, work, workAll } from "@/lib/testing/skills";

import { prunePayloads } from "../jobs/prune-payloads";
import { previewRetention } from "../preview-retention";
import { setRetention } from "../set-retention";

withDatabase();

let admin: Person;
beforeEach(async () => {
  admin = await addPerson("admin");
  await addStepSkills();
});

const SECRET = "私密 payload";
const start = (name: string, input: JsonObject = {}, more = {}) =>
  execute(startRun, admin, { skill: `default/${name}`, input, ...more });
const keepFor = (days: number | null) => execute(setRetention, admin, { days });
const sent = (text: string) => ({ name: "a.txt", base64: Buffer.from(text).toString("base64") });
const addCopier = () =>
  addLiveSkill(
    pythonSkill(
      { name: "copier", parameters: { file: { type: "string", format: "file" } } },
      'open("out.txt", "w").write(open(request["file"]).read() + "!")\nreturn "copied"',
    ),
  );
const blobTexts = async () =>
  (await sql("SELECT convert_from(bytes, 'UTF8') AS text FROM blobs")).map(({ text }): string => text);

/** All that there is becomes 31 days older. */
function age() {
  const times = {
    runs: "finished_at",
    routes: "at",
    tasks: "updated_at",
    notifications: "created_at",
    standing_approvals: "revoked_at",
  };
  return sql(
    Object.entries(times)
      .map(([table, time]) => `UPDATE ${table} SET ${time} = ${time} - interval '31 days'`)
      .join(";"),
  );
}

async function ageAndPrune() {
  await age();
  await keepFor(30);
  await runJob(prunePayloads);
}

/** Starts `act`, and prunes between its write to `table` and the check of that row's keys, since triggers go by name. */
async function pruneDuring<Result>(table: string, act: () => Promise<Result>): Promise<Result> {
  const gate = new pg.Client(databaseUrl());
  await gate.connect();
  onTestFinished(() => gate.end());
  await gate.query(`
    CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE TRIGGER "A wait" AFTER INSERT ON ${table} FOR EACH ROW EXECUTE FUNCTION wait();
    SELECT pg_advisory_lock(1)`);
  const acted = act();
  const waiting =
    "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'";
  await expect.poll(async () => (await sql(waiting)).length).toBe(1);
  await runJob(prunePayloads);
  await gate.query("SELECT pg_advisory_unlock(1)");
  return acted;
}

test("nothing goes until a period is set, and then every copy of a payload does, as the preview counted", async () => {
  await addCopier();
  await addLiveSkill(
    pythonSkill(
      { name: "loud", parameters: { text: { type: "string" }, n: { type: "string" } } },
      'print(request["text"])\nskillyard.state.set("said", request["text"])\nraise ValueError(request["text"] + "\\0")',
    ),
  );
  await addLiveSkill(chainSkill([{ id: "a", skill: "loud", input: { text: "{{ input.text }}" } }]));
  await addLiveSkill(
    pythonSkill(
      {
        name: "teller",
        permissions: { allow: ["inbox.send"] },
        approval: { summary: "Says {{ input.text }}" },
      },
      'skillyard.inbox.send(request["to"], request["text"])\nreturn request["text"]',
    ),
  );
  const { id: routeId } = await execute(routeRequest, admin, { request: SECRET });
  const copied = await work(await start("copier", { file: sent(SECRET) }, { routeId }));
  const failed = await work(await start("loud", { text: SECRET, n: 987654321 }, { taskId: "t" }));
  await execute(updateTask, admin, { id: "t", status: "failed", note: SECRET });
  const chain = await workAll(await start("chain", { text: SECRET }));
  const told = await approveAndRun(await work(await start("teller", { to: admin.email, text: SECRET })));
  const evidence = async () => text((await execute(exportRunEvidence, admin, { format: "jsonl" })).text);
  const holders = [
    "runs",
    "approvals",
    "effects",
    "chain_steps",
    "states",
    "tasks",
    "routes",
    "notifications",
  ];

  await age();
  await runJob(prunePayloads);
  await keepFor(32);
  await runJob(prunePayloads);
  for (const table of holders)
    expect([table, await dumpTables(table)]).toEqual([table, expect.stringContaining(SECRET)]);
  const counts = { runs: 5, files: 2, routes: 1, tasks: 1, notifications: 1 };
  expect(await execute(previewRetention, admin, { days: 30 })).toMatchObject({ ...counts, fileBytes: 29 });
  const before = await evidence();

  await keepFor(30);
  await race("job_locks", [() => runJob(prunePayloads), () => runJob(prunePayloads)]);
  expect([await dumpTables(), ...(await blobTexts())].join()).not.toMatch(/私密|987654321/);
  expect((await execute(listAuditEvents, admin, { action: "retention.prune" })).items).toMatchObject([
    {
      after: counts,
      sentence: expect.stringContaining("30 days, including that of 5 runs and 1 routed request"),
    },
  ]);
  expect([await evidence(), before]).toEqual([before, expect.stringContaining(told.approval!.digest)]);

  const pruned = {
    prunedAt: expect.any(Date),
    notice: expect.stringContaining("were deleted on"),
    result: null,
  };
  expect(await readRun(told.id)).toMatchObject({
    ...pruned,
    status: "succeeded",
    startedAt: told.startedAt,
    approval: { digest: told.approval!.digest, decision: "approve", decider: told.approval!.decider },
    effects: [{ target: admin.email, performed: true, detail: null, error: null }],
  });
  expect(await readRun(failed.id)).toMatchObject({ ...pruned, error: { code: "skill_error" } });
  expect(await readRun(chain.id)).toMatchObject({ ...pruned, steps: [{ error: { code: "step_failed" } }] });
  expect(await execute(getTask, admin, { id: "t" })).toMatchObject({
    status: "failed",
    prunedAt: expect.any(Date),
  });
  const number = copied.artifacts[0]!.url.split("/").at(-1)!;
  await expect(execute(getRunFile, admin, { id: copied.id, number })).rejects.toThrow("were deleted on");
  await expect(execute(resumeRun, admin, { id: chain.id })).rejects.toThrow(
    "deleted under the retention policy",
  );
  await expect(start("echo", {}, { routeId })).rejects.toThrow("deleted under the retention policy");
});

test("a pruned run is not run again, nor a cached fallback, and still answers for its key", async () => {
  const code =
    'if skillyard.state.get("done"): raise ValueError("Down")\nskillyard.state.set("done", True)\nreturn "fresh"';
  await addLiveSkill(pythonSkill({ name: "once", fallback: { cache: true } }, code));
  const ask = (more = {}) => start("once", {}, { taskId: "t", ...more });
  const { id } = await work(await ask({ idempotencyKey: "k" }));
  await age();
  expect((await work(await ask())).status).toBe("degraded");
  await keepFor(30);
  await runJob(prunePayloads);

  expect(await work(await ask())).toMatchObject({ status: "failed", fallback: null });
  expect(await ask({ idempotencyKey: "k" })).toMatchObject({ id, prunedAt: expect.any(Date) });
  await expect(execute(repeatRun, admin, { id })).rejects.toThrow("input was deleted");
  expect((await TOOLS.get_run.call(admin, { id })).value).toMatchObject({
    status: "succeeded",
    result: null,
    notice: expect.stringContaining("were deleted on"),
  });
});

test("a chain keeps its finished steps while it goes on, and when it is resumed during a pass", async () => {
  await addCopier();
  await addLiveSkill(
    chainSkill([
      { id: "copy", skill: "copier", input: { file: sent("older") } },
      { id: "last", skill: "broken", input: { text: "{{ steps.copy.data }}" } },
    ]),
  );
  const going = await workAll(await start("chain", {}, { taskId: "t" }), "last");
  const newer = await work(await start("copier", { file: sent("newer") }, { taskId: "t" }));
  await ageAndPrune();
  expect([(await readStep(going, "copy")).prunedAt, (await readRun(newer.id)).prunedAt]).toEqual([
    null,
    expect.any(Date),
  ]);
  // The step's out.txt is still there, but was not the task's newest.
  await expect(start("copier", { file: "out.txt" }, { taskId: "t" })).rejects.toThrow(
    "deleted under the retention policy",
  );

  await workAll(going);
  await age();
  const resumed = await workAll(await pruneDuring("runs", () => execute(resumeRun, admin, { id: going.id })));
  await runJob(prunePayloads);
  expect((await readStep(resumed, "last")).input).toEqual({ text: "copied" });
  expect(await sql("SELECT id FROM runs WHERE pruned_at IS NOT NULL")).toEqual([{ id: newer.id }]);
});

test.each([
  ["run", "run_files", () => start("copier", { file: sent("shared") })],
  ["publish", "version_files", () => addLiveSkill({ ...pythonSkill({}, "pass"), "notes.txt": "shared" })],
])("a blob that a %s is storing at that moment stays", async (_, table, store) => {
  await addCopier();
  const { id } = await work(await start("copier", { file: sent("shared") }));
  await age();
  await keepFor(30);
  await pruneDuring<unknown>(table, store);
  expect(await blobTexts()).toContain("shared");
  await runJob(prunePayloads);
  expect((await blobTexts()).filter((text) => text.startsWith("shared"))).toEqual(["shared"]);
  expect((await readRun(id)).prunedAt).not.toBeNull();
});

test("a schedule keeps its standing approval when its dry run is pruned, and no other is given for that", async () => {
  const input = { to: admin.email, text: SECRET };
  const asked = { skill: "default/sender", input, cron: "0 9 * * MON", timeZone: "UTC" };
  const { id } = await execute(createSchedule, await addPerson("operator"), asked);
  const read = () => execute(getSchedule, admin, { id });
  const grant = async () =>
    execute(grantStandingApproval, admin, {
      id,
      digest: (await read()).offer!.digest,
      cap: 5,
      endsAt: new Date(Date.now() + 86_400_000).toISOString(),
    });
  await work({ id: (await read()).offer!.run });
  await grant();
  await ageAndPrune();
  expect(await read()).toMatchObject({
    standingApproval: { lapse: null },
    covered: [{ effects: [{ detail: SECRET }] }],
    offer: { covered: [], isCovered: true },
  });
  await expect(grant()).rejects.toThrow("dry run's data has been deleted");

  await execute(removeSchedule, admin, { id });
  await ageAndPrune();
  expect(await dumpTables()).not.toContain(SECRET);
});

test("a backlog goes in batches, each audited, and none once the period is lifted", async () => {
  await sql(
    `INSERT INTO routes (id, requester_id, request, outcome, decided_by, at)
     SELECT n, $1, 'old', 'none', 'words', now() - interval '2 days' FROM generate_series(1, 1500) n`,
    admin.id,
  );
  await keepFor(1);
  await keepFor(null);
  await runJob(prunePayloads);
  expect(await database().route.count()).toBe(1500);
  await expect(keepFor(0)).rejects.toThrow("days");
  await keepFor(1);
  await runJob(prunePayloads);
  const passes = (await auditTrail("retention")).filter(({ action }) => action === "retention.prune");
  expect(passes).toMatchObject([{ after: { routes: 1000 } }, { after: { routes: 500 } }]);
});

test("the daily figures stay, also of what was not yet counted", async () => {
  await addCopier();
  const route = await execute(routeRequest, admin, { request: "copier", namespace: "default" });
  await work(await start("copier", { file: sent("a") }, { routeId: route.id }));
  await ageAndPrune();
  expect(await database().route.count()).toBe(0);
  expect((await execute(getUsage, admin, { days: 90 })).total).toMatchObject({
    calls: 1,
    chosen: { count: 1, of: 1 },
    routedRight: { of: 1 },
  });
  expect((await execute(listRuns, admin, { kind: "routed" })).items).toHaveLength(1);
  const prunedIn = async (days: number) => (await execute(listGaps, admin, { days })).prunedBefore;
  expect([await prunedIn(7), await prunedIn(90)]).toEqual([null, expect.any(Date)]);
});
