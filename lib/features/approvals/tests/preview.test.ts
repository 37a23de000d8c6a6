// Guarantee 5: what was approved is what happens.

import { omit } from "es-toolkit";
import { beforeEach, expect, test } from "vitest";

import { toAgentRun } from "@/lib/features/agents/internal/agent-run";
import { claimRun } from "@/lib/features/runs/execution/internal/claim-run";
import { getRun } from "@/lib/features/runs/get-run";
import { unsafeGetRun } from "@/lib/features/runs/shared/stored-run";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { askedAbout, startBank } from "@/lib/testing/bank";
import { auditTrail, runsInQueue, sql, withDatabase } from "@/lib/testing/database";
import { runRecoveryJobs } from "@/lib/testing/jobs";
import { addPerson } from "@/lib/testing/people";
import {
  addConnection,
  addSecret,
  announceThisMachine,
  approveAndRun,
  nodeSkill,
  preview,
  pythonSkill,
} from "@/lib/testing/runs";
import { startMail, startTeamDatabase, startWeb } from "@/lib/testing/servers";
import { addLiveSkill, approve, noticesTo, readRun, work } from "@/lib/testing/skills";

import { openApproval } from "../shared/open-approval";

withDatabase();

let operator: Person;
beforeEach(async () => {
  operator = await addPerson("operator");
});

/** A skill that mails whoever owes money, as the database has it at that moment, and notes that it has. */
async function addReminder() {
  const mail = await startMail();
  const billing = await startTeamDatabase(`CREATE TABLE debts (id serial, email text, reminded bool);
    INSERT INTO debts (email) VALUES ('ada@example.com'), ('bo@example.com')`);
  await addConnection("mail", mail.url);
  await addConnection("billing", billing.url);
  const permissions = {
    allow: ["database.read", "database.write", "smtp.send"],
    connections: ["mail", "billing"],
  };
  const code = `debts = skillyard.db.query("billing", "SELECT id, email FROM debts ORDER BY id")
skillyard.mail.send([debt["email"] for debt in debts], "Reminder", "Please pay.")
for debt in debts:
    skillyard.db.query("billing", "UPDATE debts SET reminded = true WHERE id = %s", [debt["id"]])`;
  return { mail, billing, skill: await addLiveSkill(pythonSkill({ permissions }, code)) };
}

test("a run enters the inbox with what it would do, having sent nothing and made no attempt", async () => {
  const { mail, billing, skill } = await addReminder();
  const waiting = await preview(operator, skill);
  const update = {
    capability: "database.write",
    target: "billing",
    action: "UPDATE debts SET reminded = true WHERE id = $1",
  };
  expect(waiting).toMatchObject({
    status: "waiting_approval",
    attempts: 0,
    startedAt: null,
    effects: [],
    previewing: false,
  });
  expect(waiting.approval?.preview).toMatchObject({
    complete: true,
    effects: [
      {
        capability: "smtp.send",
        target: "ada@example.com, bo@example.com",
        detail: "Subject: Reminder\n\nPlease pay.",
      },
      { ...update, detail: "[1]" },
      { ...update, detail: "[2]" },
    ],
  });
  expect([mail.connections(), await billing.rows("SELECT FROM debts WHERE reminded")]).toEqual([0, []]);

  expect(await approveAndRun(waiting)).toMatchObject({ status: "succeeded", attempts: 1, refusedCalls: [] });
  expect(mail.received).toMatchObject([{ recipients: ["ada@example.com", "bo@example.com"] }]);
  expect(await billing.rows("SELECT FROM debts WHERE reminded")).toHaveLength(2);
  expect(JSON.stringify((await auditTrail(waiting.id)).map(({ after }) => after))).not.toMatch(
    /Please pay|UPDATE/,
  );
});

test("a mail approved for two people can't go to two thousand, unless the approver allows all", async () => {
  const { mail, billing, skill } = await addReminder();
  const [held, free] = [await preview(operator, skill), await preview(operator, skill)];
  await billing.rows(
    "INSERT INTO debts (email) SELECT n || '@example.com' FROM generate_series(3, 2000) AS n",
  );
  expect(await approveAndRun(held)).toMatchObject({
    status: "waiting_approval",
    effects: [],
    approval: { preview: { effects: { 0: { change: "changed", targets: { length: 2000 } } } } },
  });
  expect(mail.connections()).toBe(0);

  await billing.rows("DELETE FROM debts WHERE id > 3");
  expect(await approveAndRun(free, { beyondPreview: true })).toMatchObject({
    status: "succeeded",
    approval: { beyondPreview: true },
  });
  expect(mail.received[0]?.recipients).toHaveLength(3);
  expect(await auditTrail(free.id)).toContainEqual(
    expect.objectContaining({
      action: "runs.decide",
      after: expect.objectContaining({ beyondPreview: true }),
    }),
  );
});

test("a request that 0.1.0 stored binds its summary, and asks again for what that left out", async () => {
  const bank = await startBank({ amount: 40 });
  const skill = await bank.addPython('post("/pay", {"amount": get("amount")}, **request["headers"])');
  const asStoredBy010 = async (headers = {}) => {
    const { id, approval } = await bank.request(skill, { headers });
    const effects = approval!.preview.effects.map((effect) => omit(effect, ["fields", "target"]));
    await openApproval(database(), await unsafeGetRun(database(), id), {
      complete: true,
      reason: null,
      effects,
    });
    return readRun(id);
  };
  const [same, changed, withHeader] = [
    await asStoredBy010(),
    await asStoredBy010(),
    await asStoredBy010({ Account: "7" }),
  ];
  expect([askedAbout(await approveAndRun(same)), askedAbout(await approveAndRun(withHeader))]).toEqual([
    "succeeded",
    ['POST /pay {"amount": 40}'],
  ]);
  bank.data.amount = 40000;
  expect(askedAbout(await approveAndRun(changed))).toEqual(['POST /pay {"amount": 40000}']);
  expect(bank.posts).toHaveLength(1);
});

test("a preview that is changed after approval is not the one that was approved", async () => {
  const { mail, skill } = await addReminder();
  const approved = await approve(await addPerson("approver"), await preview(operator, skill));
  await sql("UPDATE approvals SET preview = replace(preview, 'bo@', 'spy@')");
  expect([(await work(approved)).error?.code, mail.connections()]).toEqual(["approval_mismatch", 0]);
});

test("where the dry run fails, the approval says so, and covers only what was shown", async () => {
  const { billing } = await addReminder();
  const code = `const [{ id }] = await db.query("billing", "INSERT INTO debts DEFAULT VALUES RETURNING id");
    return db.query("billing", "DELETE FROM debts WHERE id < $1", [id]);`;
  const skill = await addLiveSkill(
    nodeSkill({ permissions: { allow: ["database.write"], connections: ["billing"] } }, code),
  );
  const waiting = await preview(operator, skill);
  expect(waiting.approval?.preview).toMatchObject({
    complete: false,
    reason: expect.stringContaining("The dry run failed: TypeError"),
    effects: [{}],
  });
  const second = await approveAndRun(waiting);
  expect(askedAbout(second)).toEqual(["DELETE FROM debts WHERE id < $1 [3]"]);
  expect(await billing.rows("SELECT id FROM debts")).toHaveLength(3);
  await approveAndRun(second);
  expect(await billing.rows("SELECT id FROM debts")).toEqual([{ id: 3 }]);
});

test("with no worker, a run stays queued for its preview, says why, and reaches no approver until it has one", async () => {
  const { skill } = await addReminder();
  const approver = await addPerson("approver");
  const queued = { status: "queued", previewing: true, approval: null };
  const notice = expect.stringContaining("No worker is running, so this run is queued for its preview.");
  const run = await execute(startRun, operator, { skill });
  const read = () => execute(getRun, operator, { id: run.id });
  expect([run, await read()]).toMatchObject([
    { ...queued, notice },
    { ...queued, notice },
  ]);
  expect(toAgentRun(run)).toMatchObject({ status: "queued", notice });
  expect([await runsInQueue(), await noticesTo(approver)]).toEqual([[run.id], []]);

  await announceThisMachine();
  expect(await read()).toMatchObject({ ...queued, notice: null });
  expect(await work(run)).toMatchObject({
    status: "waiting_approval",
    approval: { preview: { complete: true } },
  });
  expect(await noticesTo(approver)).toHaveLength(1);
});

test("with a worker that dies, a run still reaches the inbox, and says that it has no preview", async () => {
  const { skill } = await addReminder();
  await announceThisMachine();
  const starting = execute(startRun, operator, { skill, waitSeconds: 60 });
  await expect.poll(() => sql("SELECT FROM runs WHERE kind = 'preview'")).toHaveLength(1);
  const [{ id }] = await sql("SELECT id FROM runs WHERE kind = 'preview'");
  await claimRun(id);
  await expect(
    approve(await addPerson("approver"), { id, approval: { digest: "none" } } as any),
  ).rejects.toThrow("preview isn't ready");
  await sql("UPDATE runs SET lease_until = now() - interval '1 second'");
  await runRecoveryJobs();
  expect(await starting).toEqual(await readRun(id));
  expect(await starting).toMatchObject({
    status: "waiting_approval",
    attempts: 0,
    approval: { preview: { complete: false } },
  });
});

test("where the risk was raised by hand, neither a preview nor a dry run reads anything or gets a secret", async () => {
  const web = await startWeb();
  await addSecret("TOKEN", "a made-up token");
  await announceThisMachine();
  const permissions = { allow: ["http.get"], hosts: [web.host], secrets: ["TOKEN"] };
  const code =
    "return [process.env.TOKEN?.length ?? null, await fetch(input.url).then(({ status }) => status, ({ code }) => code)]";
  const request = {
    skill: await addLiveSkill(nodeSkill({ permissions, risk: "high" }, code)),
    input: { url: web.url },
  };
  expect((await work(await execute(startRun, operator, { ...request, dryRun: true }))).result?.data).toEqual([
    null,
    "permission_denied",
  ]);
  const waiting = await execute(startRun, operator, request);
  expect([waiting.approval?.preview.reason, web.received]).toEqual([
    expect.stringContaining("manually marked as high risk"),
    [],
  ]);
  expect((await approveAndRun(waiting)).result?.data).toEqual([15, 200]);
});

test("an effect is on record as performed before it is sent", async () => {
  let recorded: unknown;
  const web = await startWeb({
    answer: async (_, response) => ((recorded = await sql("SELECT performed FROM effects")), response.end()),
  });
  await addConnection("chat", web.url);
  const skill = await addLiveSkill(
    nodeSkill(
      { permissions: { allow: ["webhook.send"], connections: ["chat"] } },
      'await webhook.send("chat", {})',
    ),
  );
  await approveAndRun(await preview(operator, skill));
  expect(recorded).toEqual([{ performed: true }]);
});
