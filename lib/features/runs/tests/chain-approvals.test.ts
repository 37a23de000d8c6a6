import pg from "pg";
import { beforeEach, expect, onTestFinished, test } from "vitest";

import { decideRun } from "@/lib/features/approvals/decide-run";
import { listApprovals } from "@/lib/features/approvals/list-approvals";
import { listNotifications } from "@/lib/features/notifications/list-notifications";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { newInstance } from "@/lib/testing/command-line";
import { databaseUrl, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { runRecoveryJobs } from "@/lib/testing/jobs";
import { addPerson } from "@/lib/testing/people";
import { addStepSkills, announceThisMachine, approveUnpreviewed, pythonSkill } from "@/lib/testing/runs";
import {
  addLiveSkill,
  approve,
  messagesTo,
  readRun,
  readStep,
  statusesOf,
  workAll,
} from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { getRun } from "../get-run";
import { getRunOptions } from "../get-run-options";
import { repeatRun } from "../repeat-run";
import { resumeRun } from "../resume-run";
import type { RunView } from "../shared/run-view";
import { startRun } from "../start-run";

withDatabase();

let operator: Person;
let approver: Person;
beforeEach(async () => {
  await addStepSkills();
  await announceThisMachine();
  [operator, approver] = [await addPerson("operator"), await addPerson("approver")];
});

const send = (id: string, text: string, more = {}) => ({
  id,
  skill: "sender",
  input: { to: operator.email, text },
  ...more,
});
const start = async (steps: object[], { dryRun = false, ...fields } = {} as any) =>
  execute(startRun, operator, { skill: await addLiveSkill(chainSkill(steps, fields)), dryRun });
const inbox = async () => (await execute(listApprovals, approver, {})).items.map(({ stepId }) => stepId!);

/** Two branches after `write`, each with a message to approve, and one with none. */
async function branching(options = {}) {
  await addLiveSkill(chainSkill([send("deep", "{{ input.text }}")], { name: "inner" }));
  const started = await start(
    [
      { id: "write", skill: "echo", input: { text: "你好" } },
      send("tell", "{{ steps.write.data.text }}"),
      { id: "nested", skill: "inner", input: { text: "{{ steps.write.data.text }} again" } },
      { id: "aside", skill: "echo", needs: ["write"] },
      { id: "further", skill: "echo", needs: ["aside"] },
      { id: "last", skill: "echo", needs: ["tell", "nested", "further"] },
    ],
    options,
  );
  return workAll(started);
}

test("a high-risk step in a branch or a nested chain waits for its own approval, and the others go on", async () => {
  const chain = await branching();
  expect([chain.status, statusesOf(chain)]).toEqual([
    "waiting_approval",
    {
      write: "succeeded",
      tell: "waiting_approval",
      nested: "waiting_approval",
      aside: "succeeded",
      further: "succeeded",
      last: "pending",
    },
  ]);
  expect((await inbox()).toSorted()).toEqual(["deep", "tell"]);
  expect(await sql("SELECT FROM runs WHERE lease_id IS NOT NULL OR status = 'running'")).toEqual([]);
  const [tell, deep] = [
    await readStep(chain, "tell"),
    await readStep(await readStep(chain, "nested"), "deep"),
  ];
  expect([tell.input.text, deep.approval?.preview.effects[0]?.detail]).toEqual(["你好", "你好 again"]);
  await expect(
    execute(decideRun, approver, { id: chain.id, digest: tell.approval!.digest, decision: "approve" }),
  ).rejects.toThrow("step by step");

  await approve(approver, deep);
  expect((await readRun(chain.id)).status).toBe("running");
  expect([(await workAll(chain)).status, await messagesTo(operator)]).toEqual([
    "waiting_approval",
    ["你好 again"],
  ]);
  await approve(approver, tell);
  expect(await workAll(chain)).toMatchObject({ status: "succeeded", effects: { length: 2 } });
});

const reject = ({ id, approval }: RunView) =>
  execute(decideRun, approver, { id, digest: approval!.digest, decision: "reject", reason: "Not today" });

test("a chain says who cancelled the step that stopped it, and why", async () => {
  const chain = await branching();
  await execute(cancelRun, operator, { id: (await readStep(chain, "tell")).id, reason: "Wrong list" });
  expect((await execute(getRun, operator, { id: chain.id })).error?.message).toBe(
    `Step tell was cancelled by ${operator.name}: “Wrong list”`,
  );
});

test.each([
  ["rejected", (_: RunView, tell: RunView) => reject(tell)],
  [
    "expired",
    (_: RunView, tell: RunView) =>
      sql("UPDATE approvals SET expires_at = now() - interval '1 second' WHERE run_id = $1", tell.id),
  ],
  ["cancelled", (_: RunView, { id }: RunView) => execute(cancelRun, operator, { id })],
  ["cancelled", ({ id }: RunView) => execute(cancelRun, operator, { id })],
])(
  "it ends as %s with no worker, leaves nothing in the inbox, and can be resumed (%#)",
  async (status, end) => {
    const chain = await branching();
    await end(chain, await readStep(chain, "tell"));
    const ended = await execute(getRun, operator, { id: chain.id });
    expect([ended.status, statusesOf(ended)]).toMatchObject([
      status,
      { tell: status, nested: "cancelled", last: "pending" },
    ]);
    expect([
      await inbox(),
      await sql("SELECT FROM runs WHERE finished_at IS NULL"),
      await messagesTo(operator),
    ]).toEqual([[], [], []]);

    await workAll(await execute(resumeRun, operator, { id: chain.id }));
    expect((await inbox()).toSorted()).toEqual(["deep", "tell"]);
  },
);

test("a step under way finishes before a stopping chain ends, and nothing new starts", async () => {
  const started = await start([
    { id: "bad", skill: "broken" },
    { id: "slow", skill: "echo" },
    { id: "next", skill: "echo", needs: ["slow"] },
  ]);
  expect((await workAll(started, "slow")).status).toBe("running");
  const ended = await workAll(started);
  expect([ended.status, statusesOf(ended)]).toEqual([
    "failed",
    { bad: "failed", slow: "succeeded", next: "pending" },
  ]);
});

test("a step that misses its window while it waits for approval is withdrawn", async () => {
  const waiting = await workAll(
    await start([{ id: "group", window_seconds: 600, parallel: [send("tell", "late")] }]),
  );
  expect(await inbox()).toEqual(["tell"]);
  await sql("UPDATE chain_steps SET due_at = now()");
  await runRecoveryJobs();
  expect(await readRun(waiting.id)).toMatchObject({
    status: "succeeded",
    steps: [{ status: "cancelled", late: true }],
  });
  expect(await inbox()).toEqual([]);
});

test("requester and approver are told what a stopped step had done, and a resume keeps its reused effects", async () => {
  const fields = { name: "halfway", permissions: { allow: ["inbox.send"] } };
  await addLiveSkill(
    pythonSkill(fields, `skillyard.inbox.send("${operator.email}", "two")\nraise ValueError("It broke")`),
  );
  let chain = await workAll(
    await start([send("first", "one"), { id: "second", skill: "halfway", needs: ["first"] }]),
  );
  for (const id of ["first", "second"]) {
    await approve(approver, await readStep(chain, id));
    chain = await workAll(chain);
  }
  expect([chain.status, chain.notice]).toEqual([
    "failed",
    expect.stringContaining(`had already performed effects when it stopped (inbox.send: ${operator.email})`),
  ]);
  const failed = await readStep(chain, "second");
  await expect(execute(repeatRun, operator, { id: failed.id })).rejects.toThrow("Resume or repeat its chain");

  const resumed = await workAll(await execute(resumeRun, operator, { id: chain.id }));
  expect(resumed.effects).toHaveLength(1);
  const { items } = await execute(listApprovals, approver, {});
  expect((await execute(getRun, approver, { id: items[0]!.id })).notice).toContain(
    `An earlier attempt at this step, ${failed.id}`,
  );
});

test("a resume doesn't repeat a step that had an effect, even if its result was of no use", async () => {
  const waiting = await workAll(
    await start([
      send("tell", "Once"),
      { id: "next", skill: "echo", input: { n: "{{ steps.tell.data.n }}" } },
    ]),
  );
  await approve(approver, await readStep(waiting, "tell"));
  const { id } = await workAll(waiting);

  const resumed = await workAll(await execute(resumeRun, operator, { id }));
  expect([resumed.status, resumed.steps[0]!.reused, await inbox()]).toEqual(["failed", true, []]);
});

test("a dry run covers the whole chain, and sends nothing", async () => {
  const chain = await branching({ dryRun: true });
  expect(chain).toMatchObject({ status: "succeeded", effects: [{ performed: false }, { performed: false }] });
  expect(await messagesTo(operator)).toEqual([]);
});

test("a chain that is raised by hand is approved itself, and that approves none of its steps", async () => {
  const asked = await start([send("tell", "Hello")], { risk: "high" });
  expect([asked.status, statusesOf(asked)]).toEqual(["waiting_approval", { tell: "pending" }]);
  await approve(approver, asked);
  await workAll(asked);
  await sql("UPDATE approvals SET expires_at = now() - interval '1 second' WHERE run_id = $1", asked.id);
  expect([await inbox(), (await readRun(asked.id)).status]).toEqual([["tell"], "waiting_approval"]);
  const dry = await workAll(await execute(startRun, operator, { skill: asked.skill, dryRun: true }));
  expect([dry.status, statusesOf(dry)]).toEqual(["failed", { tell: "pending" }]);
});

test("workers killed between steps and during them repeat no effect", async () => {
  const hanging = (code: string) => `${code}\nprint("hanging", flush=True)\n__import__("time").sleep(600)`;
  const executor = { timeout_seconds: 600 };
  // Each hangs the first time: one having had no effect, and one after its effect.
  await addLiveSkill(
    pythonSkill(
      { name: "once", executor },
      hanging("if skillyard.state.get('tried'): return 1\nskillyard.state.set('tried', True)"),
    ),
  );
  await addLiveSkill(
    pythonSkill(
      { name: "stuck", executor, permissions: ["inbox.send"] },
      hanging(`skillyard.inbox.send("${operator.email}", "Second")`),
    ),
  );
  const { id } = await workAll(
    await start([
      send("first", "First"),
      { id: "middle", skill: "once", needs: ["first"] },
      { id: "second", skill: "stuck", needs: ["middle"] },
    ]),
  );
  await approve(approver, await readStep(await readRun(id), "first"));
  const instance = await newInstance({ DATABASE_URL: databaseUrl() });
  onTestFinished(() => instance.remove());
  const until = (step: string, expected: object) =>
    expect.poll(async () => readStep(await readRun(id), step).catch(() => null)).toMatchObject(expected);
  const letLeasesLapse = () =>
    sql("UPDATE runs SET lease_until = now() - interval '1 second' WHERE lease_id IS NOT NULL");

  // With the chain's row held, the worker ends the first step and gets no further.
  const gate = new pg.Client(databaseUrl());
  await gate.connect();
  await gate.query("BEGIN");
  await gate.query("SELECT FROM runs WHERE id = $1 FOR NO KEY UPDATE", [id]);
  let worker = await instance.start(["worker"]);
  await until("first", { status: "succeeded" });
  await worker.kill();
  await gate.end();
  expect(statusesOf(await readRun(id)).middle).toBe("pending");

  worker = await instance.start(["worker"]);
  await until("middle", { log: "hanging\n" });
  await worker.kill();
  await letLeasesLapse();
  await runRecoveryJobs();
  // Its real preview would hang too.
  await approveUnpreviewed(await readStep(await workAll({ id }, "second"), "second"));

  worker = await instance.start(["worker"]);
  await until("second", { log: "hanging\n" });
  await worker.kill();
  await letLeasesLapse();
  await runRecoveryJobs();
  const ended = await readRun(id);
  expect([ended.status, statusesOf(ended)]).toEqual([
    "failed",
    { first: "succeeded", middle: "succeeded", second: "lost" },
  ]);
  expect([(await readStep(ended, "middle")).attempts, await messagesTo(operator)]).toEqual([
    2,
    ["First", "Second"],
  ]);
});

/** A chain that has sent one message, and whose second was rejected. */
async function stoppedAfterAnEffect() {
  const started = await workAll(
    await start([send("first", "One"), send("second", "Two", { needs: ["first"] })]),
  );
  await approve(approver, await readStep(started, "first"));
  const { id, approval } = await readStep(await workAll(started), "second");
  await execute(decideRun, approver, { id, digest: approval!.digest, decision: "reject", reason: "Not yet" });
  return readRun(started.id);
}

test("running a chain again resumes it, once however often that is sent, and repeats no effect", async () => {
  const stopped = await stoppedAfterAnEffect();
  const request = { id: stopped.id, idempotencyKey: "once" };
  const again = await workAll(await execute(repeatRun, operator, request));
  expect([again.resumedFrom, await inbox()]).toEqual([stopped.id, ["second"]]);
  expect((await execute(repeatRun, operator, request)).id).toBe(again.id);
  await approve(approver, await readStep(again, "second"));
  expect([(await workAll(again)).status, await messagesTo(operator)]).toEqual(["succeeded", ["One", "Two"]]);
});

test("starting a chain over names the effect that it may repeat, to its requester and its approver", async () => {
  const stopped = await stoppedAfterAnEffect();
  const named = expect.stringContaining(`already performed effects (inbox.send: ${operator.email})`);
  expect((await execute(getRunOptions, operator, { id: stopped.id })).repeatWarning).toEqual(named);
  for (const ask of [
    () => execute(repeatRun, operator, { id: stopped.id, fromStart: true }),
    () => execute(startRun, operator, { skill: stopped.skill, repeatOf: stopped.id }),
  ]) {
    const asked = await ask();
    expect(asked).toMatchObject({ notice: named, repeatOf: stopped.id, resumedFrom: null });
    const first = await readStep(await workAll(asked), "first");
    expect((await execute(getRun, approver, { id: first.id })).notice).toEqual(named);
    expect((await execute(listNotifications, approver, {})).items[0]!.body).toEqual(named);
    await approve(approver, first);
    expect((await readStep(await workAll(asked), "second")).notice).toBeNull();
  }
});
