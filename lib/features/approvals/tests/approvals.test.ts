import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";

import { removeConnection } from "@/lib/features/connections/remove-connection";
import { configureNamespace } from "@/lib/features/identity/namespaces/configure-namespace";
import { setRoles } from "@/lib/features/identity/set-roles";
import { listNotifications } from "@/lib/features/notifications/list-notifications";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { cancelRun } from "@/lib/features/runs/cancel-run";
import { getRun } from "@/lib/features/runs/get-run";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { listRuns } from "@/lib/features/runs/list-runs";
import { repeatRun } from "@/lib/features/runs/repeat-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, runsInQueue, race, sql, withDatabase } from "@/lib/testing/database";
import { echoSkill, senderSkill } from "@/lib/testing/files";
import { addPerson } from "@/lib/testing/people";
import { addConnection, givePreview } from "@/lib/testing/runs";
import { startMail, startWeb } from "@/lib/testing/servers";
import { addLiveSkill, approve, messagesTo, readRun, work } from "@/lib/testing/skills";

import { decideRun } from "../decide-run";
import { expireApprovals } from "../jobs/expire-approvals";
import { listApprovals } from "../list-approvals";

withDatabase();

let operator: Person;
let admin: Person;
let skill: string;

beforeEach(async () => {
  [operator, admin] = [await addPerson("operator"), await addPerson("admin")];
  skill = await addLiveSkill(senderSkill({ approval: { summary: "Tell {{ input.to }}" } }));
});

const start = (requester = operator, more = {}) =>
  execute(startRun, requester, { skill, input: { to: operator.email, text: "Hello" }, ...more });
const ask = async (requester = operator) => givePreview(await start(requester));
/** With the real preview, for a run that could go on to have its effect. */
const askToSend = async () => work(await start());
const reject = (approver: Person, run: RunView, reason?: string) =>
  execute(decideRun, approver, { id: run.id, digest: run.approval!.digest, decision: "reject", reason });
const letExpire = () => sql("UPDATE approvals SET expires_at = now() - interval '1 second'");

test("a high-risk run waits an hour for approval, does nothing meanwhile, and then has its effect", async () => {
  const queued = await start();
  const run = await work(queued);
  expect(run).toMatchObject({ status: "waiting_approval", approval: { summary: `Tell ${operator.email}` } });
  const previewed = (await auditTrail(run.id)).at(-1)!.at;
  expect(Math.round((run.approval!.expiresAt.getTime() - previewed.getTime()) / 60_000)).toBe(60);
  expect([await runsInQueue(), (await work(run)).status]).toEqual([[], "waiting_approval"]);

  const done = await work(await approve(admin, run));
  expect(done).toMatchObject({
    status: "succeeded",
    attempts: 1,
    effects: [{ capability: "inbox.send", target: operator.email, performed: true }],
  });
  expect(await messagesTo(operator)).toEqual(["Hello"]);
  expect((await auditTrail(run.id)).map((event) => event.action)).toEqual([
    "runs.start",
    "runs.preview",
    "runs.decide",
    "runs.effect",
    "runs.effectOutcome",
    "runs.finish",
  ]);
});

test("rejecting needs a reason, which the requester is told", async () => {
  const run = await ask();
  await expect(reject(admin, run, "  ")).rejects.toThrow("reason is required");
  expect((await work(await reject(admin, run, "Not today"))).status).toBe("rejected");
  expect((await execute(listNotifications, operator, {})).items).toMatchObject([
    { body: "Not today", link: `/runs/${run.id}` },
  ]);
});

test("a dry run needs no approval, and records its effect without performing it", async () => {
  const run = await work(await start(operator, { dryRun: true }));
  expect(run).toMatchObject({ status: "succeeded", approval: null, effects: [{ performed: false }] });
  expect(await messagesTo(operator)).toEqual([]);
});

test("raising a skill to high risk holds for runs that are queued already", async () => {
  const echo = await addLiveSkill(echoSkill());
  const queued = await execute(startRun, operator, { skill: echo });
  await execute(configureSkill, admin, { skill: echo, treatAsHighRisk: true });
  expect(await work(queued)).toMatchObject({ status: "failed", error: { code: "approval_mismatch" } });
  expect((await execute(startRun, operator, { skill: echo })).status).toBe("waiting_approval");
});

test("an approved run doesn't start once its requester has lost the right", async () => {
  const run = await approve(admin, await askToSend());
  await execute(setRoles, admin, { email: operator.email, roles: ["viewer"] });
  expect(await work(run)).toMatchObject({ status: "failed", error: { code: "forbidden" }, effects: [] });
});

describe("guarantee 4: nobody decides their own request", () => {
  test("not even an admin, who is told if they are the only approver", async () => {
    const run = await ask(admin);
    await expect(approve(admin, run)).rejects.toMatchObject({ code: "forbidden" });
    expect((await execute(getRunOptions, admin, { id: run.id })).gate).toMatchObject({ onlyYou: true });
    const approver = await addPerson("approver");
    expect((await execute(getRunOptions, admin, { id: run.id })).gate).toMatchObject({
      onlyYou: false,
      others: [approver.name],
    });
  });

  test.each(["skill", "namespace"])(
    "unless an admin allows it for the %s, and both are audited",
    async (level) => {
      const allow = (setting: object) =>
        level === "skill"
          ? execute(configureSkill, admin, { skill, ...setting })
          : execute(configureNamespace, admin, { name: "default", ...setting });
      const run = await ask(admin);
      await allow({ selfReview: true });
      await expect(approve(admin, run)).rejects.toMatchObject({ code: "forbidden" });
      await allow({ selfConfirm: true });
      await approve(admin, run);
      expect((await auditTrail()).slice(-2)).toMatchObject([
        { after: { selfConfirm: true } },
        { after: { selfConfirmed: true } },
      ]);
      // It lifts only that rule: an operator is still no approver.
      await expect(approve(operator, await ask())).rejects.toMatchObject({ code: "forbidden" });
    },
  );
});

describe("guarantee 5: an approval binds what was seen", () => {
  test("another run's digest is refused", async () => {
    const [run, other] = [await ask(), await ask()];
    await expect(approve(admin, { ...run, approval: other.approval })).rejects.toMatchObject({
      code: "digest_mismatch",
    });
  });

  test.each([
    ["input", `UPDATE runs SET input = (input::jsonb || '{"text": "Changed"}')::text`],
    ["code", "UPDATE blobs SET bytes = bytes || ' '::bytea"],
    [
      "grants",
      `UPDATE versions SET manifest = jsonb_set(manifest::jsonb, '{grants,hosts}', '["example.com"]')::text`,
    ],
  ])("the worker refuses a run whose %s changed after approval", async (_, tampering) => {
    const run = await approve(admin, await askToSend());
    await sql(`BEGIN; SET LOCAL session_replication_role = replica; ${tampering}; COMMIT`);
    expect(await work(run)).toMatchObject({ status: "failed", error: { code: "approval_mismatch" } });
    expect(await messagesTo(operator)).toEqual([]);
  });

  test("releasing another version meanwhile changes nothing", async () => {
    const run = await askToSend();
    await addLiveSkill(senderSkill({ version: "2.0.0" }, 'await inbox.send(to, "Extra")'));
    expect(await work(await approve(admin, run))).toMatchObject({ version: "1.0.0", status: "succeeded" });
    expect(await messagesTo(operator)).toEqual(["Hello"]);
  });
});

describe("guarantee 6: one decision, one execution", () => {
  test("of concurrent approvals and rejections, one wins", async () => {
    const [run, approver] = [await ask(), await addPerson("approver")];
    const { won, lost } = await race("runs", [
      () => approve(admin, run),
      () => approve(approver, run),
      () => reject(admin, run, "No"),
      () => reject(approver, run, "No"),
    ]);
    expect([won.length, lost]).toEqual([1, Array(3).fill("already_decided")]);
    expect((await readRun(run.id)).status).toBe(won[0]!.status);
    expect(
      (await auditTrail(run.id)).filter((event) => event.action === "runs.decide" && !event.refusal),
    ).toHaveLength(1);
  });

  test("workers that take the same run at once execute it once", async () => {
    const run = await approve(admin, await askToSend());
    await race("runs", [() => work(run), () => work(run), () => work(run)]);
    expect(await work(run)).toMatchObject({ status: "succeeded", attempts: 1 });
    expect(await messagesTo(operator)).toEqual(["Hello"]);
  });

  test("a request can't be approved while its connection is gone, or is of another kind", async () => {
    const permissions = { allow: ["smtp.send"], connections: ["mail"] };
    const skill = await addLiveSkill(echoSkill({ name: "mailer", permissions }));
    const { url } = await startMail();
    await addConnection("mail", url);
    const run = await givePreview(await execute(startRun, operator, { skill }));
    await execute(removeConnection, COMMAND_LINE, { namespace: "default", name: "mail" });
    await expect(approve(admin, run)).rejects.toThrow("needs the connection mail");

    await addConnection("mail", (await startWeb()).url);
    const wrongKind = "needs a connection to a mail server, but has only mail (a webhook)";
    await expect(approve(admin, run)).rejects.toThrow(wrongKind);
    await expect(execute(startRun, operator, { skill })).rejects.toThrow(wrongKind);
    await addConnection("mail", url);
    expect((await approve(admin, run)).status).toBe("queued");
  });

  test("a cancelled request can't be approved", async () => {
    const run = await ask();
    await execute(cancelRun, operator, { id: run.id });
    await expect(approve(admin, run)).rejects.toThrow("was cancelled");
  });

  test("expiry holds with no worker, tells the requester once, and the run can be asked for again", async () => {
    const run = await ask();
    await letExpire();
    await expect(approve(admin, run)).rejects.toMatchObject({ code: "approval_expired" });
    await race("runs", [
      () => execute(getRun, operator, { id: run.id }),
      () => runJob(expireApprovals),
    ] as any);
    expect((await readRun(run.id)).status).toBe("expired");
    expect(await database().notification.findMany({ where: { userId: operator.id } })).toMatchObject([
      { title: expect.stringContaining("expired") },
    ]);

    const again = await givePreview(await execute(repeatRun, operator, { id: run.id }));
    expect(again).toMatchObject({ status: "waiting_approval", input: run.input });
    expect((await execute(listApprovals, admin, {})).items).toMatchObject([
      { id: again.id, mayDecide: true },
    ]);
  });

  test("lists show an overdue request as expired without writing, and reading a run expires only that one", async () => {
    const [read, unread] = [await ask(), await ask()];
    await letExpire();
    const open = await ask();
    const listed = async (status?: RunView["status"]) =>
      (await execute(listRuns, admin, { status })).items.map((run) => [run.id, run.status]);
    expect(await listed("expired")).toEqual([unread, read].map(({ id }) => [id, "expired"]));
    expect(await listed("waiting_approval")).toEqual([[open.id, "waiting_approval"]]);
    expect(await execute(listApprovals, admin, {})).toMatchObject({ items: [{ id: open.id }], total: 1 });

    expect((await execute(getRun, operator, { id: read.id })).status).toBe("expired");
    expect((await readRun(unread.id)).status).toBe("waiting_approval");
  });

  test("the list pages, and names each requester, so that a flood hides nobody", async () => {
    const colleague = await addPerson("operator");
    const runs = [await ask(), await ask(), await ask(), await ask(colleague)];
    const own = await ask(admin);
    const list = (filter: object) => execute(listApprovals, admin, { mayDecide: true, limit: 3, ...filter });
    const first = await list({});
    const pages = [...first.items, ...(await list({ cursor: first.nextCursor })).items];
    expect([first.total, pages.map(({ id }) => id)]).toEqual([4, runs.map(({ id }) => id)]);
    expect(first.requesters).toContainEqual({ name: colleague.name, email: colleague.email, count: 1 });
    expect(await list({ requester: colleague.email })).toMatchObject({
      items: [{ id: runs[3]!.id }],
      total: 1,
    });
    expect((await list({ mayDecide: false })).items).toMatchObject([{ id: own.id, mayDecide: false }]);

    await execute(configureSkill, admin, { skill, selfConfirm: true });
    expect((await list({ cursor: "3" })).items.at(-1)).toMatchObject({ id: own.id, mayDecide: true });
  });

  test("expiry goes by the database's clock, not this process's", async () => {
    onTestFinished(() => void vi.useRealTimers());
    const [open, overdue] = [await ask(), await ask()];
    await sql("UPDATE approvals SET expires_at = now() - interval '1 second' WHERE run_id = $1", overdue.id);
    const now = Date.now();

    vi.setSystemTime(now - 86_400_000);
    await expect(approve(admin, overdue)).rejects.toMatchObject({ code: "approval_expired" });
    vi.setSystemTime(now + 86_400_000);
    await runJob(expireApprovals);
    expect((await approve(admin, open)).status).toBe("queued");
  });
});
