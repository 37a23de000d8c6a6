import { beforeAll, expect, test } from "vitest";

import { TOOLS } from "@/lib/features/agents/shared/tools";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { cancelRun } from "@/lib/features/runs/cancel-run";
import { repeatRun } from "@/lib/features/runs/repeat-run";
import { resumeRun } from "@/lib/features/runs/resume-run";
import { unsafeGetRun } from "@/lib/features/runs/shared/stored-run";
import { startRun } from "@/lib/features/runs/start-run";
import { prunePayloads } from "@/lib/features/system/retention/jobs/prune-payloads";
import { setRetention } from "@/lib/features/system/retention/set-retention";
import { database } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, senderSkill } from "@/lib/testing/files";
import { addWebhook, deliver } from "@/lib/testing/notifications";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { givePreview } from "@/lib/testing/runs";
import { addLiveSkill, approve, readRun, readStep, work, workAll } from "@/lib/testing/skills";

withDatabase("file");

let operator: Person;
let admin: Person;
let skill: string;
const input = () => ({ to: operator.email, text: "Hello" });
const ask = (more = {}) => execute(startRun, operator, { skill, input: input(), ...more });

beforeAll(async () => {
  [operator, admin] = [await addPerson("operator"), await addPerson("admin")];
  skill = await addLiveSkill(senderSkill());
});

test("REST and the agents' tool take a reason, a blank one is none, and a bad one is refused", async () => {
  const headers = bearer(await tokenFor(operator));
  const post = async (reason: unknown) =>
    (await rest(headers, "POST /runs", { skill, input: input(), reason })).body;
  const posted = await post(" <b>客户</b> asked ");
  expect([posted.reason, (await givePreview(posted)).approval!.reason]).toEqual(["<b>客户</b> asked", null]);
  expect((await givePreview(await post("  "))).reason).toBeNull();
  for (const bad of ["x".repeat(2001), "a\0b", 7])
    expect((await post(bad)).errors).toMatchObject([{ field: "reason" }]);

  const where = { reason: "From an agent" };
  const answer = TOOLS.run_skill.call(
    operator,
    { skill, input: input(), ...where },
    { maxBytes: 10_000, isMcp: true },
  );
  await expect.poll(() => database().run.count({ where })).toBe(1);
  await givePreview(await database().run.findFirstOrThrow({ where }));
  await answer;
});

test("a request with no reason has the digests that it had before there were reasons", async () => {
  const { id } = await givePreview(await ask({ idempotencyKey: "plain", reason: "" }));
  const { version, approval, requestDigest } = await unsafeGetRun(database(), id);
  const { grants } = manifestOf(version);
  expect([approval!.digest, requestDigest]).toEqual([
    digestOf({ run: id, content: version.digest, input: input(), grants, preview: approval!.preview }),
    digestOf({ skill, input: input(), dryRun: false, taskId: undefined }),
  ]);
});

test("a reason is bound by its idempotency key and by the approval", async () => {
  const run = await ask({ idempotencyKey: "key", reason: "One" });
  expect((await ask({ idempotencyKey: "key", reason: "One" })).id).toBe(run.id);
  await expect(ask({ idempotencyKey: "key", reason: "Two" })).rejects.toMatchObject({
    code: "idempotency_mismatch",
  });
  await approve(admin, await work(run));
  await sql("UPDATE runs SET reason = 'Two' WHERE id = $1", run.id);
  expect(await work(run)).toMatchObject({ status: "failed", error: { code: "approval_mismatch" } });
});

test("a repeat keeps only the requester's own reason, and can replace or clear it", async () => {
  const { id } = await givePreview(await ask({ reason: "Mine" }));
  const repeat = async (person: Person, reason?: string) =>
    (await givePreview(await execute(repeatRun, person, { id, reason }))).reason;
  expect([
    await repeat(operator),
    await repeat(admin),
    await repeat(operator, "New"),
    await repeat(operator, ""),
  ]).toEqual(["Mine", null, "New", null]);
});

test("steps have their chain's reason, also after a resume, which can replace it", async () => {
  const chain = await addLiveSkill(chainSkill([{ id: "tell", skill: "sender", input: input() }]));
  let run = await workAll(await ask({ skill: chain, input: {}, reason: "First" }));
  const reasons = [(await readStep(run, "tell")).reason];
  for (const reason of [undefined, "Second"]) {
    await execute(cancelRun, operator, { id: run.id });
    run = await workAll(await execute(resumeRun, operator, { id: run.id, reason }));
    reasons.push((await readStep(run, "tell")).reason);
  }
  expect(reasons).toEqual(["First", "First", "Second"]);
});

test("a fallback has the reason of the run that failed", async () => {
  const failing = echoSkill(
    { fallback: { skill: "sender" } },
    "export function main() { throw new Error('No'); }",
  );
  const run = await work(await ask({ skill: await addLiveSkill(failing), reason: "Urgent" }));
  expect(await readRun(run.fallback!.run!)).toMatchObject({
    status: "waiting_approval",
    reason: "Urgent",
  });
});

test("a reason is stored only with its run, is sent to no webhook, and is pruned", async () => {
  const webhook = await addWebhook();
  const reason = "A private matter";
  const run = await work(await approve(admin, await work(await ask({ reason }))));
  await deliver();
  expect([run.status, webhook.received.length > 0]).toEqual(["succeeded", true]);
  expect(JSON.stringify(webhook.bodies())).not.toContain(reason);
  expect((await dumpTables()).split(reason)).toHaveLength(2);

  await sql("UPDATE runs SET finished_at = now() - interval '10 days' WHERE id = $1", run.id);
  await execute(setRetention, admin, { days: 1 });
  await runJob(prunePayloads);
  expect(await dumpTables()).not.toContain(reason);
});
