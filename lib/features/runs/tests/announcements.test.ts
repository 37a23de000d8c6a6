// That each event is told, and to whom. How it is then sent is tested in features/notifications.

import { beforeEach, expect, test } from "vitest";

import { decideRun } from "@/lib/features/approvals/decide-run";
import { expireApprovals } from "@/lib/features/approvals/jobs/expire-approvals";
import { remindApprovers } from "@/lib/features/approvals/jobs/remind-approvers";
import { createWebhook } from "@/lib/features/notifications/create-webhook";
import { listNotifications } from "@/lib/features/notifications/list-notifications";
import { setMailServer } from "@/lib/features/notifications/set-mail-server";
import { publishAll } from "@/lib/features/registry/publishing/shared/publish-all";
import { releaseVersion } from "@/lib/features/registry/releases/release-version";
import { yankVersion } from "@/lib/features/registry/releases/yank-version";
import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { readMessage } from "@/lib/platform/messages/stored";
import { inEnglish } from "@/lib/platform/messages/translator";
import { dumpTables, race, sql, withDatabase } from "@/lib/testing/database";
import { chainSkill, echoSkill, skillSource } from "@/lib/testing/files";
import { deliver, deliveries } from "@/lib/testing/notifications";
import { addNamespace, addPerson, reload } from "@/lib/testing/people";
import { startMail, startWeb } from "@/lib/testing/servers";
import { addLiveSkill, approve, noticesTo, publish, readStep, workAll } from "@/lib/testing/skills";

import { cancelRun } from "../cancel-run";
import { getRun } from "../get-run";
import { resumeRun } from "../resume-run";
import { startRun } from "../start-run";

withDatabase();

beforeEach(async () => {
  await execute(createWebhook, COMMAND_LINE, { name: "Team", url: (await startWeb()).url });
});

async function posted(prefix: string) {
  const rows = await database().delivery.findMany({
    where: { kind: { startsWith: prefix } },
    orderBy: { createdAt: "asc" },
  });
  return rows.map(({ kind, title }) => `${kind}: ${inEnglish(readMessage(title))}`);
}

test("an approval is told as needed, once as about to expire, and as decided, and its input never leaves", async () => {
  const skill = await addLiveSkill(
    echoSkill({ risk: "high", approval: { summary: "Say {{ input.text }}" } }),
  );
  const [requester, approver, bystander] = [
    await addPerson("approver"),
    await addPerson("approver"),
    await addPerson("operator"),
  ];
  const ask = () => execute(startRun, requester, { skill, input: { text: "confidential" } });
  const request = `${requester.name}'s request to run ${skill}`;
  const run = await ask();
  await runJob(remindApprovers);
  expect([await noticesTo(approver), await noticesTo(requester)]).toEqual([
    [`${request} needs approval`],
    [],
  ]);

  await sql("UPDATE approvals SET remind_at = now() - interval '1 second'");
  expect(
    (await race("approvals", [() => runJob(remindApprovers), () => runJob(remindApprovers)])).lost,
  ).toEqual([]);
  await execute(decideRun, approver, {
    id: run.id,
    digest: run.approval!.digest,
    decision: "reject",
    reason: "confidential",
  });
  await ask();
  await sql(
    "UPDATE approvals SET remind_at = now() - interval '2 seconds', expires_at = now() - interval '1 second' WHERE decision IS NULL",
  );
  await runJob(remindApprovers);
  await runJob(expireApprovals);

  expect(await posted("approval")).toEqual([
    `approval_needed: ${request} needs approval`,
    `approval_expiring: ${request} is about to expire`,
    `approval_decided: ${approver.name} rejected ${requester.name}'s run of ${skill}`,
    `approval_needed: ${request} needs approval`,
    `approval_decided: ${request} expired`,
  ]);
  for (const person of [approver, requester])
    expect(await noticesTo(person)).toContain(`${request} is about to expire`);
  expect(await noticesTo(bystander)).toEqual([]);
  await execute(cancelRun, requester, { id: (await ask()).id });
  expect((await execute(listNotifications, approver, {})).unread).toBe(0);
  expect(await dumpTables("deliveries")).not.toContain("confidential");
});

test("a requester learns who cancelled their run, and why", async () => {
  const skill = await addLiveSkill(echoSkill());
  const [requester, approver] = [await addPerson("operator"), await addPerson("approver")];
  await execute(cancelRun, requester, { id: (await execute(startRun, requester, { skill })).id });
  const { id } = await execute(startRun, requester, { skill });
  await execute(cancelRun, approver, { id, reason: "Wrong quarter" });

  expect((await execute(listNotifications, requester, {})).items).toMatchObject([
    { title: `${approver.name} cancelled your run of ${skill}`, body: "Wrong quarter", link: `/runs/${id}` },
  ]);
  expect((await execute(getRun, requester, { id })).cancellation).toEqual({
    by: approver.name,
    reason: "Wrong quarter",
  });
  expect(await posted("run_")).toEqual([
    `run_cancelled: ${approver.name} cancelled ${requester.name}'s run of ${skill}`,
  ]);
});

test("an approved run's failure reaches its requester and its approver, once for a chain", async () => {
  const skill = await addLiveSkill(
    echoSkill({ risk: "high" }, "export function main() { throw new Error('No funds'); }"),
  );
  const chain = await addLiveSkill(chainSkill([{ id: "pay", skill: "echo" }]));
  const [requester, approver] = [await addPerson("operator"), await addPerson("approver")];
  await workAll(await approve(approver, await execute(startRun, requester, { skill })));
  const waiting = await workAll(await execute(startRun, requester, { skill: chain }));
  await workAll(await approve(approver, await readStep(waiting, "pay")));

  const failures = async (person: typeof approver) =>
    (await execute(listNotifications, person, {})).items.filter(({ title }) => title.endsWith("failed"));
  const body = expect.stringContaining("No funds");
  expect(await failures(requester)).toMatchObject([
    { title: `Your approved run of ${chain} failed`, body },
    { title: `Your approved run of ${skill} failed`, body },
  ]);
  const toApprover = { title: `${requester.name}'s approved run of ${skill} failed`, body };
  expect(await failures(approver)).toMatchObject([toApprover, toApprover]);
});

test("someone who has lost a private namespace is told nothing more of it, and sees nothing earlier", async () => {
  await addNamespace("secret", "private");
  const skill = await addLiveSkill(echoSkill({ risk: "high" }), "secret");
  const [requester, approver] = [
    await addPerson("viewer", "operator:secret"),
    await addPerson("approver:secret"),
  ];
  const [first, second] = [
    await execute(startRun, requester, { skill }),
    await execute(startRun, requester, { skill }),
  ];
  const reject = ({ id, approval }: typeof first) =>
    execute(decideRun, approver, {
      id,
      digest: approval!.digest,
      decision: "reject",
      reason: "Under investigation",
    });
  await reject(first);
  await sql("DELETE FROM role_grants WHERE user_id = $1 AND namespace = 'secret'", requester.id);
  await reject(second);

  expect(await noticesTo(requester)).toHaveLength(1);
  expect(await execute(listNotifications, await reload(requester), {})).toMatchObject({
    items: [],
    unread: 0,
  });
});

test("a delayed delivery announces no cancelled request, and nothing to a demoted approver", async () => {
  const skill = await addLiveSkill(echoSkill({ risk: "high" }));
  const mail = await startMail();
  await execute(setMailServer, COMMAND_LINE, { url: mail.url });
  const [requester, approver, demoted] = [
    await addPerson("operator"),
    await addPerson("approver"),
    await addPerson("approver"),
  ];
  await execute(cancelRun, requester, { id: (await execute(startRun, requester, { skill })).id });
  await execute(startRun, requester, { skill });
  await sql("UPDATE role_grants SET role = 'operator' WHERE user_id = $1", demoted.id);
  await deliver();

  const sent = (await deliveries({ status: "sent" })).filter(({ kind }) => kind === "approval_needed");
  expect(sent.map(({ to }) => to).toSorted()).toEqual(["Team", approver.email]);
  expect(mail.received).toHaveLength(1);
  expect(await deliveries({ status: "failed" })).toEqual([]);
});

test("a replay and a resume show no more of a chain than reading it does", async () => {
  await addNamespace("secret", "private");
  await addLiveSkill(echoSkill(), "secret");
  await addLiveSkill(echoSkill({ name: "broken" }, "export function main() { throw new Error('No'); }"));
  const step = { id: "look", skill: "secret/echo", input: { salary: 9000 } };
  const publisher = await addPerson("publisher", "publisher:secret");
  await publish(publisher, chainSkill([step]));
  await publish(
    publisher,
    chainSkill([step, { id: "then", skill: "broken", needs: ["look"] }], { name: "stops" }),
  );
  const requester = await addPerson("operator", "operator:secret");
  const request = { skill: "default/chain", idempotencyKey: "once" };
  expect((await workAll(await execute(startRun, requester, request))).result?.data).toEqual({ salary: 9000 });
  const stopped = await workAll(await execute(startRun, requester, { skill: "default/stops" }));
  await sql("DELETE FROM role_grants WHERE user_id = $1 AND namespace = 'secret'", requester.id);

  const outsider = await reload(requester);
  expect(await execute(startRun, outsider, request)).toMatchObject({ status: "succeeded", result: null });
  await expect(execute(resumeRun, outsider, { id: stopped.id })).rejects.toMatchObject({ code: "forbidden" });
});

test("the reminder comes with a quarter of the time left, and sooner for a short request", async () => {
  const operator = await addPerson("operator");
  for (const seconds of [60, 900, 3600]) {
    const skill = await addLiveSkill(
      echoSkill({ name: `in-${seconds}`, risk: "high", approval: { expires_in_seconds: seconds } }),
    );
    await execute(startRun, operator, { skill, input: { text: "hello" } });
  }
  const warnings = await sql(
    "SELECT extract(epoch FROM expires_at - remind_at)::int AS seconds FROM approvals ORDER BY expires_at",
  );
  expect(warnings.map(({ seconds }) => seconds)).toEqual([30, 300, 900]);
});

test("a review is asked of those who may give it, once for an upload", async () => {
  const [author, reviewer] = [await addPerson("publisher", "approver"), await addPerson("approver")];
  const sources = ["a", "b"].map((name) => skillSource(echoSkill({ name, risk: "medium" })));
  await publishAll(sources, { actor: author, namespace: "default", name: "upload" });
  await publish(author, echoSkill({ name: "harmless" }));
  const { skill, version } = await publish(author, echoSkill({ risk: "medium" }));
  await publish(author, echoSkill({ risk: "medium" }));
  await execute(reviewVersion, reviewer, { skill, version, decision: "approve" });

  const asked = ["2 versions in default need review", `${skill}@${version} needs review`];
  const answered = `${reviewer.name} approved ${skill}@${version}`;
  expect([await noticesTo(reviewer), await noticesTo(author)]).toEqual([asked, [answered]]);
  expect((await execute(listNotifications, reviewer, {})).unread).toBe(1);
  expect(await posted("review")).toEqual([
    ...asked.map((title) => `review_needed: ${title}`),
    `review_decided: ${answered}`,
  ]);
});

test("a canary is rolled back when it is ended, replaced or yanked, and not when it is widened or promoted", async () => {
  const [owner, colleague] = [await addPerson("publisher"), await addPerson("publisher")];
  const skill = "default/echo";
  for (const major of [1, 2, 3, 4, 5])
    await publish(owner, echoSkill({ version: `${major}.0.0` }), { hold: major > 1 });
  const release = (version: string, canary?: string, percent = 10) =>
    execute(releaseVersion, colleague, {
      skill,
      version,
      canary: canary ? { version: canary, percent } : null,
    });
  const yank = (version: string) =>
    execute(yankVersion, colleague, { skill, version, reason: "It is broken" });

  await release("1.0.0", "2.0.0");
  await release("1.0.0", "2.0.0", 50);
  await release("2.0.0", "3.0.0");
  await yank("1.0.0");
  const rollbacks = async () => (await noticesTo(owner)).filter((title) => title.includes("canary"));
  expect(await rollbacks()).toEqual([]);
  await release("2.0.0");
  await release("2.0.0", "4.0.0");
  await release("2.0.0", "5.0.0");
  await yank("5.0.0");
  await release("2.0.0", "3.0.0");
  await yank("2.0.0");

  const titles = [3, 4, 5, 3].map((major) => `${colleague.name} rolled back canary ${skill}@${major}.0.0`);
  expect([await rollbacks(), await noticesTo(colleague)]).toEqual([titles, []]);
  expect(await posted("canary")).toEqual(titles.map((title) => `canary_rolled_back: ${title}`));
});
