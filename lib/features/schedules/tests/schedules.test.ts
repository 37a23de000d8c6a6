import { beforeEach, describe, expect, test } from "vitest";

import { flagOutdatedApprovals } from "@/lib/features/approvals/jobs/flag-outdated-approvals";
import { listApprovals } from "@/lib/features/approvals/list-approvals";
import { grantStandingApproval } from "@/lib/features/approvals/standing/grant-standing-approval";
import { revokeStandingApproval } from "@/lib/features/approvals/standing/revoke-standing-approval";
import { setDisabled } from "@/lib/features/identity/set-disabled";
import { revokeToken } from "@/lib/features/identity/tokens/revoke-token";
import { listNotifications } from "@/lib/features/notifications/list-notifications";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { archiveSkill } from "@/lib/features/registry/releases/archive-skill";
import { cancelRun } from "@/lib/features/runs/cancel-run";
import { listRuns } from "@/lib/features/runs/list-runs";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { JsonObject } from "@/lib/platform/json/json";
import { COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { LIMITS } from "@/lib/platform/limits";
import { auditTrail, race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { addNamespace, addPerson, reload, throughToken } from "@/lib/testing/people";
import { addStepSkills, announceThisMachine, pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, messagesTo, noticesTo, readRun, readStep, work, workAll } from "@/lib/testing/skills";

import { createSchedule } from "../create-schedule";
import { getSchedule } from "../get-schedule";
import { fireSchedules } from "../jobs/fire-schedules";
import { followRiskChanges } from "../jobs/follow-risk";
import { listSchedules } from "../list-schedules";
import { removeSchedule } from "../remove-schedule";
import { withoutAttachments } from "../shared/attachments";
import { trySchedule } from "../try-schedule";
import { updateSchedule } from "../update-schedule";

withDatabase();

let owner: Person;
let admin: Person;
beforeEach(async () => {
  await addStepSkills();
  await announceThisMachine();
  [owner, admin] = [await addPerson("operator"), await addPerson("admin")];
});

const create = (name: string, input: JsonObject = {}, person = owner) =>
  execute(createSchedule, person, {
    skill: `default/${name}`,
    input,
    cron: "0 9 * * MON",
    timeZone: "Asia/Shanghai",
  });
const read = ({ id }: { id: string }) => execute(getSchedule, admin, { id });
const makeDue = () =>
  sql("UPDATE schedules SET next_at = now() - interval '30 days' WHERE next_at IS NOT NULL");
const runsOf = async ({ id }: { id: string }) => (await execute(listRuns, admin, { schedule: id })).items;

async function fire(schedule: { id: string }) {
  await makeDue();
  await runJob(fireSchedules);
  return workAll((await runsOf(schedule))[0]!);
}

test("it fires once however many workers look, and once for all the times that downtime missed", async () => {
  const schedule = await create("echo", { n: 1 });
  expect(schedule.nextTimes.map((time) => [time.getUTCDay(), time.getUTCHours()])).toEqual(
    Array(5).fill([1, 1]),
  );
  await runJob(fireSchedules);
  expect(await runsOf(schedule)).toEqual([]);

  await makeDue();
  await race("runs", [() => runJob(fireSchedules), () => runJob(fireSchedules), () => runJob(fireSchedules)]);
  await runJob(fireSchedules);
  const runs = await runsOf(schedule);
  expect(runs).toMatchObject([{ requester: { email: owner.email } }]);
  expect((await work(runs[0]!)).result?.data).toEqual({ n: 1 });
  expect((await read(schedule)).nextTimes[0]!.getTime()).toBeGreaterThan(Date.now());
  expect(await noticesTo(owner)).toEqual([]);
});

test("a request that is sent twice makes one schedule", async () => {
  const request = { skill: "default/echo", cron: "@daily", timeZone: "UTC", idempotencyKey: "once" };
  const { won } = await race(
    "schedules",
    [1, 2].map(() => () => execute(createSchedule, owner, request)),
  );
  expect(won[1]!.id).toBe(won[0]!.id);
  await expect(execute(createSchedule, owner, { ...request, cron: "@weekly" })).rejects.toMatchObject({
    code: "idempotency_mismatch",
  });
});

test("its files count by their own size, up to the limit that the form states", async () => {
  await addLiveSkill(
    pythonSkill({ name: "attach", parameters: { scan: { type: "string", format: "file" } } }, "pass"),
  );
  const withFile = (bytes: number) => ({
    scan: { name: "scan.pdf", base64: Buffer.alloc(bytes).toString("base64") },
  });
  const schedule = await read(await create("attach", withFile(LIMITS.scheduleFileBytes)));
  expect(withoutAttachments(schedule.input).input).toEqual({ scan: "scan.pdf (file, 1 MB)" });
  await expect(create("attach", withFile(LIMITS.scheduleFileBytes + 1))).rejects.toThrow(
    "files must total at most 1 MB",
  );
});

test("its owner learns who paused or removed it, and why", async () => {
  const { id } = await create("echo");
  await execute(updateSchedule, admin, { id, paused: true, reason: "Too noisy" });
  expect((await read({ id })).pause).toEqual({ by: admin.name, reason: "Too noisy" });
  expect((await execute(updateSchedule, owner, { id, paused: false })).pause).toBeNull();
  await execute(updateSchedule, owner, { id, paused: true });
  await execute(removeSchedule, admin, { id, reason: "Replaced" });
  expect((await execute(listNotifications, owner, {})).items).toMatchObject([
    { title: `${admin.name} deleted your schedule “echo”`, body: "Replaced" },
    { title: `${admin.name} paused your schedule “echo”`, body: "Too noisy" },
  ]);
});

test("its owner hears of a failed run and of a missed one, and it carries on", async () => {
  const schedule = await create("broken");
  await fire(schedule);
  for (let count = 0; count < 3; count++) await makeDue().then(() => runJob(fireSchedules));
  expect([(await runsOf(schedule)).length, (await read(schedule)).problem]).toEqual([
    2,
    "The previous run had not finished.",
  ]);
  await execute(cancelRun, owner, { id: (await runsOf(schedule))[0]!.id });
  await expect(execute(archiveSkill, admin, { skill: "default/broken", archived: true })).rejects.toThrow(
    "1 schedule",
  );
  await execute(archiveSkill, admin, { skill: "default/broken", archived: true, force: true });
  await makeDue().then(() => runJob(fireSchedules));
  expect(await read(schedule)).toMatchObject({ status: "active", problem: "default/broken is archived." });
  expect(await noticesTo(owner)).toEqual([
    "Your scheduled run of default/broken failed",
    "The schedule “broken” missed a run",
    "The schedule “broken” missed a run",
  ]);
});

test("its owner hears of an optional step that a run went without", async () => {
  await addLiveSkill(chainSkill([{ id: "extra", skill: "broken", optional: true }]));
  expect((await fire(await create("chain"))).status).toBe("succeeded");
  expect(await noticesTo(owner)).toEqual(["Your scheduled run of default/chain continued without extra"]);
});

test("it stops when its owner loses the right to run it, or the token that made it is revoked", async () => {
  await addLiveSkill(chainSkill([{ id: "a", skill: "broken" }]));
  const [agent, leaver] = [await throughToken(owner), await addPerson("operator")];
  const schedules = [
    await create("chain"),
    await create("echo", {}, agent),
    await create("echo", {}, leaver),
  ];
  expect((await execute(listSchedules, owner, { skill: "default/broken" })).items).toMatchObject([
    { id: schedules[0]!.id },
  ]);
  await execute(restrictRunners, admin, { skill: "default/broken", people: [], roles: ["admin"] });
  await execute(revokeToken, owner, { id: agent.token!.id });
  await execute(setDisabled, COMMAND_LINE, { email: leaver.email, disabled: true });
  await makeDue().then(() => runJob(fireSchedules));
  for (const schedule of schedules)
    expect(await read(schedule)).toMatchObject({ status: "stopped", nextTimes: [], lastRun: null });
  expect([(await noticesTo(owner)).length, await noticesTo(admin)]).toEqual([
    2,
    ["The schedule “echo” was stopped"],
  ]);
  await expect(execute(updateSchedule, owner, { id: schedules[0]!.id, paused: false })).rejects.toThrow(
    "Only certain people",
  );
  await execute(updateSchedule, owner, { id: schedules[1]!.id, paused: false });
  expect((await fire(schedules[1]!)).status).toBe("succeeded");
});

test("one that could not run is refused; others may pause one, and only its owner change it", async () => {
  await addLiveSkill(
    pythonSkill({ name: "picky", parameters: { n: { type: "integer", required: true } } }, "return 1"),
  );
  await expect(create("picky")).rejects.toThrow("n: This field is required");
  const { id } = await create("picky", { n: 1 });
  await expect(execute(getSchedule, await addPerson("publisher"), { id })).rejects.toMatchObject({
    code: "not_found",
  });
  expect((await execute(updateSchedule, admin, { id, paused: true })).status).toBe("paused");
  for (const change of [{ paused: false }, { input: { n: 2 } }])
    await expect(execute(updateSchedule, admin, { id, ...change })).rejects.toMatchObject({
      code: "forbidden",
    });
  await execute(removeSchedule, owner, { id });
  expect((await execute(listSchedules, admin, {})).items).toEqual([]);
});

describe("a standing approval", () => {
  const nextMonth = () => new Date(Date.now() + 30 * 86_400_000).toISOString();
  async function grant({ id }: { id: string }, approver = admin, terms = {}) {
    await workAll({ id: (await read({ id })).offer!.run });
    const { digest } = (await read({ id })).offer!;
    return execute(grantStandingApproval, approver, { id, digest, cap: 2, endsAt: nextMonth(), ...terms });
  }
  const greeting = () => ({ to: owner.email, text: "Hello" });
  async function outsideOf(schedule: { id: string }) {
    const run = await fire(schedule);
    const waiting = run.steps.length > 0 ? await readStep(run, "send") : run;
    expect(waiting.status).toBe("waiting_approval");
    await execute(cancelRun, owner, { id: run.id });
    return waiting.approval!.outside;
  }

  test("lets runs through with nobody awake, up to its cap, and each use is audited", async () => {
    const schedule = await create("sender", greeting());
    expect(await noticesTo(admin)).toEqual([`${owner.name}'s schedule “sender” needs approval`]);
    expect(await outsideOf(schedule)).toBeNull();
    await grant(schedule);
    for (const use of [1, 2]) {
      const run = await fire(schedule);
      expect(run).toMatchObject({
        status: "succeeded",
        approval: { decider: { email: admin.email }, beyondPreview: false },
      });
      expect(
        (await auditTrail(run.id)).find(({ action }) => action === "standingApprovals.use")?.after,
      ).toMatchObject({ use, approver: admin.email });
    }
    expect([await outsideOf(schedule), await messagesTo(owner)]).toEqual([
      "All the runs that the standing approval allows have been used.",
      ["Hello", "Hello"],
    ]);
  });

  const needingOne = async () =>
    (await execute(listSchedules, admin, { needsStandingApproval: true })).items.map(({ id }) => id);
  const inbox = async () => (await execute(listApprovals, admin, {})).items;

  test("approves a request that was already waiting, so that the schedule goes on firing", async () => {
    const schedule = await create("sender", greeting());
    const waiting = await fire(schedule);
    expect(await needingOne()).toEqual([schedule.id]);
    await grant(schedule);
    expect([await inbox(), await needingOne()]).toEqual([[], []]);
    expect([(await workAll(waiting)).status, (await fire(schedule)).status]).toEqual([
      "succeeded",
      "succeeded",
    ]);
    expect(await needingOne()).toEqual([schedule.id]);
  });

  test("cancels an older request that it does not cover", async () => {
    await addLiveSkill(
      chainSkill([{ id: "send", skill: "sender", input: greeting() }], { version: "1.0.0" }),
    );
    const schedule = await create("chain");
    const waiting = await fire(schedule);
    await addLiveSkill(
      chainSkill([{ id: "send", skill: "sender", input: greeting() }], { version: "2.0.0" }),
    );
    await execute(trySchedule, admin, { id: schedule.id });
    await grant(schedule);
    expect(await readRun(waiting.id)).toMatchObject({
      status: "cancelled",
      cancellation: { by: admin.name },
    });
    expect([await inbox(), (await fire(schedule)).status]).toEqual([[], "succeeded"]);
  });

  test("is not asked for once the schedule is changed, paused or removed", async () => {
    const schedule = await create("sender", greeting());
    const { id } = schedule;
    for (const change of [
      () => execute(updateSchedule, owner, { id, input: { ...greeting(), text: "Another" } }),
      () => execute(updateSchedule, admin, { id, paused: true }),
      () => execute(removeSchedule, owner, { id }),
    ]) {
      await execute(updateSchedule, owner, { id, paused: false });
      const waiting = await fire(schedule);
      await change();
      expect([waiting.status, (await readRun(waiting.id)).status, await inbox()]).toEqual([
        "waiting_approval",
        "cancelled",
        [],
      ]);
    }
  });

  test("is offered when a schedule's skill, or a step of it, is raised to high risk", async () => {
    await addLiveSkill(chainSkill([{ id: "only", skill: "echo" }]));
    const schedules = [await create("echo"), await create("chain")];
    await runJob(followRiskChanges);
    expect(await needingOne()).toEqual([]);
    await execute(configureSkill, admin, { skill: "default/echo", treatAsHighRisk: true });
    await Promise.all([runJob(followRiskChanges), runJob(followRiskChanges)]);
    expect((await needingOne()).toSorted()).toEqual(schedules.map(({ id }) => id).toSorted());
    expect(await noticesTo(admin)).toHaveLength(2);
    await grant(schedules[0]!);
    expect((await fire(schedules[0]!)).status).toBe("succeeded");

    await execute(configureSkill, admin, { skill: "default/echo", treatAsHighRisk: false });
    await runJob(followRiskChanges);
    expect(await needingOne()).toEqual([]);
  });

  test("is asked only of those who may approve a chain's high-risk steps", async () => {
    await addNamespace("team", "open");
    await addLiveSkill(chainSkill([{ id: "send", skill: "default/sender", input: greeting() }]), "team");
    const local = await addPerson("approver:team");
    await execute(createSchedule, await reload(owner), {
      skill: "team/chain",
      cron: "0 9 * * 1",
      timeZone: "UTC",
    });
    expect([await noticesTo(local), await noticesTo(admin)]).toEqual([
      [],
      [`${owner.name}'s schedule “chain” needs approval`],
    ]);
  });

  test("is given only by someone else, in the console, for what they saw", async () => {
    const approver = await addPerson("approver");
    const schedule = await create("sender", greeting(), approver);
    await expect(grant(schedule, approver)).rejects.toThrow("someone else must approve");
    await expect(grant(schedule, await throughToken(admin))).rejects.toThrow("An API token can't");
    await expect(grant(schedule, admin, { endsAt: "2020-01-01T00:00:00Z" })).rejects.toThrow("in the future");
    const { digest } = (await read(schedule)).offer!;
    await execute(updateSchedule, approver, { id: schedule.id, cron: "* * * * *" });
    await expect(grant(schedule, admin, { digest })).rejects.toMatchObject({ code: "digest_mismatch" });
    await execute(updateSchedule, approver, {
      id: schedule.id,
      input: { to: "stranger@example.com", text: "Hi" },
    });
    await expect(grant(schedule)).rejects.toThrow("The dry run did not succeed");
  });

  test("ends with its date, its approver's role, a revocation, or another input", async () => {
    const schedule = await create("sender", greeting());
    const { id } = schedule;
    await grant(schedule);
    await sql("UPDATE standing_approvals SET ends_at = now() - interval '1 second'");
    expect(await outsideOf(schedule)).toBe("The standing approval has expired.");

    const approver = await addPerson("approver");
    await grant(schedule, approver);
    await sql("DELETE FROM role_grants WHERE user_id = $1", approver.id);
    expect((await read(schedule)).standingApproval?.lapse).toContain("can no longer approve");
    expect(await needingOne()).toEqual([id]);
    expect(await outsideOf(schedule)).toContain("can no longer approve");

    await grant(schedule);
    await makeDue().then(() => runJob(fireSchedules));
    const approved = await work((await runsOf(schedule))[0]!);
    await execute(revokeStandingApproval, admin, { id });
    expect([approved.status, (await work(approved)).error?.code]).toEqual(["queued", "approval_mismatch"]);
    expect(await outsideOf(schedule)).toBeNull();

    await grant(schedule);
    await execute(updateSchedule, owner, { id, input: { ...greeting(), text: "Another" } });
    expect([await outsideOf(schedule), await messagesTo(owner)]).toEqual([null, []]);
  });

  test("is asked for again once a later dry run has other targets", async () => {
    const schedule = await create("sender", greeting());
    await grant(schedule);
    await execute(trySchedule, owner, { id: schedule.id });
    await workAll({ id: (await read(schedule)).offer!.run });
    expect(await needingOne()).toEqual([]);
    await sql("UPDATE effects SET targets = $1", [admin.email]);
    expect((await read(schedule)).standingApproval?.lapse).toContain("different versions or targets");
    expect(await needingOne()).toEqual([schedule.id]);
  });

  test("covers a chain's steps, while their versions and targets stay the same", async () => {
    const other = await addPerson("operator");
    // It stands for a skill that reads this week's figures and recipients from somewhere.
    const source = (version: string) =>
      pythonSkill(
        { name: "source", version },
        `return {"to": "${owner.email}", "text": str(__import__("time").time())}`,
      );
    await addLiveSkill(source("1.0.0"));
    await addLiveSkill(
      chainSkill([
        { id: "read", skill: "source" },
        { id: "send", skill: "sender", input: "{{ steps.read.data }}" },
      ]),
    );
    const schedule = await create("chain");
    await grant(schedule, admin, { cap: 10 });
    expect((await read(schedule)).covered).toMatchObject([
      { path: "send", effects: [{ target: owner.email }] },
    ]);
    expect((await fire(schedule)).status).toBe("succeeded");

    await makeDue().then(() => runJob(fireSchedules));
    const run = await workAll((await runsOf(schedule))[0]!, "send");
    await sql(
      "UPDATE runs SET input = replace(input, $1, $2) WHERE step_id = 'send'",
      owner.email,
      other.email,
    );
    expect((await readStep(await workAll(run), "send")).approval?.outside).toContain(
      `no effect on ${other.email}`,
    );
    await execute(cancelRun, owner, { id: run.id });

    await runJob(flagOutdatedApprovals);
    expect((await read(schedule)).standingApproval?.lapse).toBeNull();
    await addLiveSkill(source("2.0.0"));
    await Promise.all([runJob(flagOutdatedApprovals), runJob(flagOutdatedApprovals)]);
    expect((await read(schedule)).standingApproval?.lapse).toContain("different live version");
    await expect(grant(schedule)).rejects.toThrow("no longer live");
    for (const person of [owner, admin])
      expect(
        (await noticesTo(person)).filter((title) => title.includes("a new standing approval")),
      ).toHaveLength(1);
    expect(await outsideOf(schedule)).toContain("different version");
    expect([(await messagesTo(owner)).length, await messagesTo(other)]).toEqual([1, []]);
  });

  test("covers a skill that was raised by hand, which has no preview", async () => {
    await execute(configureSkill, admin, { skill: "default/echo", treatAsHighRisk: true });
    const schedule = await create("echo");
    await grant(schedule);
    expect((await fire(schedule)).status).toBe("succeeded");
  });
});
