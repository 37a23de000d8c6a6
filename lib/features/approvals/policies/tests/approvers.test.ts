import { beforeEach, describe, expect, test } from "vitest";

import { toAgentRun } from "@/lib/features/agents/internal/agent-run";
import { exportRunEvidence } from "@/lib/features/audit/export-run-evidence";
import { createServiceAccount } from "@/lib/features/identity/create-service-account";
import { setRoles } from "@/lib/features/identity/set-roles";
import { actorOfToken } from "@/lib/features/identity/shared/authenticate";
import { createToken } from "@/lib/features/identity/tokens/create-token";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { claimRun } from "@/lib/features/runs/execution/internal/claim-run";
import { withLease } from "@/lib/features/runs/execution/lease";
import { getRun } from "@/lib/features/runs/get-run";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { fireSchedules } from "@/lib/features/schedules/jobs/fire-schedules";
import { followRiskChanges } from "@/lib/features/schedules/jobs/follow-risk";
import { listSchedules } from "@/lib/features/schedules/list-schedules";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, race, sql, withDatabase } from "@/lib/testing/database";
import {
  addCast,
  addHarmlessSkill,
  addRiskySkill,
  ask,
  cast,
  claim,
  setFinance,
  setRules,
  TWO_FROM_FINANCE,
} from "@/lib/testing/policies";
import { cookieFor, restResponse } from "@/lib/testing/rest";
import { approve, noticesTo, readRun, work } from "@/lib/testing/skills";

import { decideRun } from "../../decide-run";
import { remindApprovers } from "../../jobs/remind-approvers";
import { listApprovals } from "../../list-approvals";
import { listDecisions } from "../../list-decisions";
import { endPreview } from "../../shared/open-approval";
import { grantStandingApproval } from "../../standing/grant-standing-approval";
import type { PolicyRule } from "../shared/policy-rule";

withDatabase("file");
beforeEach(addCast);

const decide = (by: Person, { id, approval }: RunView, more: object) =>
  execute(decideRun, by, { id, digest: approval!.digest, decision: "approve", ...more });

/** Whether the inbox lets this person decide the run. Its filter and its flag must agree. */
async function mayDecide(person: Person, { id, skill }: RunView): Promise<boolean> {
  const list = async (mayDecide: boolean) =>
    (await execute(listApprovals, person, { skill, mayDecide })).items.filter((each) => each.id === id);
  const [yes, no] = [await list(true), await list(false)];
  expect([...yes, ...no].map((each) => each.mayDecide)).toEqual([yes.length > 0]);
  return yes.length > 0;
}

async function evidenceOf({ id }: { id: string }) {
  const response = await restResponse(await cookieFor(cast.admin), `${exportRunEvidence.route}?format=jsonl`);
  const rows = (await response.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return rows.find(({ run }) => run === id);
}

test("only those named decide, and nobody counts twice", async () => {
  const { admin, ann, bob, outsider, requester } = cast;
  const skill = await addRiskySkill(TWO_FROM_FINANCE);
  await database().notification.deleteMany();
  const run = await ask(skill);
  for (const other of [admin, outsider]) {
    await expect(approve(other, run)).rejects.toMatchObject({ code: "forbidden" });
    await expect(decide(other, run, { decision: "reject", reason: "No" })).rejects.toThrow("group finance");
    expect([await mayDecide(other, run), await noticesTo(other)]).toEqual([false, []]);
  }
  const half = await approve(ann, run);
  expect(half).toMatchObject({
    status: "waiting_approval",
    approval: { decision: null, digest: run.approval!.digest },
  });
  expect(toAgentRun(half).approvers).toBe(
    `2 different people must approve. Who can approve: group finance. Approved so far: ${ann.name}.`,
  );
  await expect(approve(ann, run)).rejects.toMatchObject({ code: "already_decided" });
  expect([await mayDecide(ann, run), await mayDecide(bob, run)]).toEqual([false, true]);
  expect((await execute(getRunOptions, requester, { id: run.id })).gate!.others).toHaveLength(2);

  await sql("UPDATE approvals SET remind_at = now() - interval '1 minute' WHERE run_id = $1", run.id);
  await runJob(remindApprovers);
  expect([(await noticesTo(ann)).length, (await noticesTo(bob)).length]).toEqual([1, 2]);
  expect((await approve(bob, run)).status).toBe("queued");
  expect((await noticesTo(requester)).at(-1)).toContain(`${ann.name} and ${bob.name} approved your run`);
  expect((await claim(run)).status).toBe("running");
});

test("decisions that race count once each", async () => {
  const skill = await addRiskySkill(TWO_FROM_FINANCE);
  const outcomes = async (...people: Person[]) => {
    const run = await ask(skill);
    const { won, lost } = await race(
      "approval_decisions",
      people.map((person) => () => approve(person, run)),
    );
    return [won.map(({ status }) => status).toSorted(), lost];
  };
  expect(await outcomes(cast.ann, cast.ann)).toEqual([["waiting_approval"], ["already_decided"]]);
  expect(await outcomes(cast.ann, cast.bob, cast.cat)).toEqual([
    ["queued", "waiting_approval"],
    ["already_decided"],
  ]);
});

test("a token's maker doesn't count though the rule names them, and the evidence names them", async () => {
  const { admin, ann } = cast;
  const skill = await addRiskySkill({ decision: "ask", people: [admin.email, ann.email] });
  await execute(createServiceAccount, admin, { name: "ci", roles: ["operator"] });
  const { token } = await execute(createToken, admin, { name: "ci", owner: "ci@service-account.invalid" });
  const run = await ask(skill, {}, { by: (await actorOfToken(token)) as Person });
  await expect(approve(admin, run)).rejects.toThrow("You created the token");
  await approve(ann, run);
  expect(await evidenceOf(run)).toMatchObject({ tokenMaker: admin.email, approver: ann.email });
});

test("a run that asks again needs all its approvers again, and every round is kept", async () => {
  const { ann, bob, cat, requester } = cast;
  const first = await ask(await addRiskySkill(TWO_FROM_FINANCE));
  await approve(bob, await approve(ann, first));
  const { run, lease } = (await claimRun(first.id))!;
  await withLease(lease, (tx) => endPreview(tx, run, { ...run.approval!.preview, round: 2 }));
  const second = await approve(ann, await readRun(run.id));
  expect(second.status).toBe("waiting_approval");
  await approve(cat, second);

  const rounds = [first, first, second, second].map(({ approval }, at) => ({
    round: at < 2 ? 1 : 2,
    digest: approval!.digest,
  }));
  expect(rounds[0]!.digest).not.toBe(rounds[2]!.digest);
  expect((await evidenceOf(run)).decisions).toMatchObject(rounds);
  expect((await execute(listDecisions, requester, {})).items).toMatchObject([{ decisions: rounds }]);
});

test("the views drop a lapsed decision at once, and name every approver", async () => {
  const { ann, bob, cat, requester } = cast;
  const run = await approve(ann, await ask(await addRiskySkill(TWO_FROM_FINANCE)));
  await setFinance(bob, cat);
  expect((await execute(getRun, bob, { id: run.id })).approval!.decisions).toMatchObject([
    { cleared: "lapsed" },
  ]);
  expect((await execute(listApprovals, bob, { skill: run.skill })).items).toMatchObject([
    { approvalsGiven: 0 },
  ]);

  const deciders = [{ name: bob.name }, { name: cat.name }];
  expect((await approve(cat, await approve(bob, run))).approval).toMatchObject({ deciders });
  expect((await execute(listDecisions, requester, {})).items).toMatchObject([{ deciders }]);
  expect((await evidenceOf(run)).approvers).toBe(`${bob.email} ${cat.email}`);
  await setFinance(ann, bob, cat);
  await expect(approve(cast.ann, run)).rejects.toThrow(`${bob.name} and ${cat.name} have already approved`);
});

test("a run's view says that a daily limit passed it on, or why it was denied", async () => {
  const skill = await addRiskySkill(
    { when: "input.small", decision: "allow", dailyLimit: 1 },
    TWO_FROM_FINANCE,
  );
  await ask(skill, { small: true });
  expect(await ask(skill, { small: true })).toMatchObject({
    notice: `The requester has reached the daily limit of 1 set by rule 1 of ${skill}.`,
    approval: { rule: { number: 2, limitReached: { of: skill, number: 1, dailyLimit: 1 } } },
  });
  expect((await ask(skill, { small: false })).notice).toBeNull();
  expect((await ask(skill, {}, { by: cast.ann })).notice).toContain("input.small is missing");
});

test("one rejection ends it", async () => {
  const run = await approve(cast.ann, await ask(await addRiskySkill(TWO_FROM_FINANCE)));
  expect((await decide(cast.bob, run, { decision: "reject", reason: "Too much" })).status).toBe("rejected");
  await expect(approve(cast.cat, run)).rejects.toMatchObject({ code: "already_decided" });
});

test("self-confirmation and allowing everything need the rule's own permission", async () => {
  const { ann, bob } = cast;
  const skill = await addRiskySkill({ when: "input.named", ...TWO_FROM_FINANCE });
  await execute(configureSkill, cast.admin, { skill, selfConfirm: true });
  for (const named of [true, false]) {
    const run = await ask(skill, { named }, { by: ann, complete: false });
    await expect(approve(ann, run)).rejects.toThrow("You requested this run");
    expect(await mayDecide(ann, run)).toBe(false);
    await expect(decide(bob, run, { beyondPreview: true })).rejects.toThrow("more than the preview");
    expect((await approve(bob, run)).approval).toMatchObject({ beyondPreview: false });
  }
  await setRules(skill, { ...TWO_FROM_FINANCE, allowSelfConfirmation: true, allowBeyondPreview: true });
  for (const beyondPreview of [true, false]) {
    const run = await ask(skill, {}, { by: ann });
    expect(await mayDecide(ann, run)).toBe(true);
    await decide(ann, run, { beyondPreview });
    // It holds only if every approver chose it.
    expect(await decide(bob, run, { beyondPreview: true })).toMatchObject({
      status: "queued",
      approval: { beyondPreview },
    });
  }
});

test("a decision lapses if its maker loses the right before the run starts", async () => {
  const { ann, bob, cat } = cast;
  const run = await approve(ann, await ask(await addRiskySkill(TWO_FROM_FINANCE)));
  await setFinance(bob, cat);
  expect((await approve(bob, run)).status).toBe("waiting_approval");
  expect((await approve(cat, run)).status).toBe("queued");
  await execute(setRoles, cast.admin, { email: bob.email, roles: ["viewer"] });
  const again = await claim(run);
  expect(again).toMatchObject({
    status: "waiting_approval",
    approval: { decision: null, digest: run.approval!.digest },
  });
  expect(again.approval!.decisions.map(({ cleared }) => cleared)).toEqual(["lapsed", "lapsed", null]);
  expect(await evidenceOf(run)).toMatchObject({ decision: null, status: "waiting_approval" });

  await setFinance(ann, cat);
  expect((await claim(await approve(ann, run))).status).toBe("running");
  const { decisions } = await evidenceOf(run);
  expect(decisions.map(({ lapsed }: { lapsed: boolean }) => lapsed)).toEqual([true, true, false, false]);
});

describe("a change of policy", () => {
  const ONE_FROM_FINANCE = { ...TWO_FROM_FINANCE, approvals: 1 };

  test("that tightens holds for runs that wait or are queued, and the evidence keeps both digests", async () => {
    const { ann, bob, outsider } = cast;
    const skill = await addRiskySkill({ when: "input.small", decision: "allow" }, { decision: "ask" });
    const [waiting, allowed] = [await ask(skill, { small: false }), await ask(skill, { small: true })];
    const approved = await approve(outsider, await ask(skill, { small: false }));
    const enough = await approve(ann, await ask(skill, { small: false }));
    await setRules(skill, ONE_FROM_FINANCE);
    expect((await claim(enough)).status).toBe("running");

    await setRules(skill, TWO_FROM_FINANCE);
    for (const run of [waiting, allowed, approved]) {
      expect(await readRun(run.id)).toMatchObject({
        status: "waiting_approval",
        approval: { approvalsNeeded: 2 },
      });
      await expect(approve(ann, run)).rejects.toMatchObject({ code: "digest_mismatch" });
    }
    const again = await readRun(approved.id);
    await approve(bob, await approve(ann, again));
    const [before, digest] = [approved.approval!.digest, again.approval!.digest];
    expect(await evidenceOf(approved)).toMatchObject({
      decision: "approve",
      digest,
      rule: { of: skill, number: 1, approvals: 2, groups: ["finance"] },
      decisions: [
        { approver: outsider.email, viaGroup: null, digest: before, rule: { number: 2 } },
        { approver: ann.email, viaGroup: "finance", digest },
        { approver: bob.email, viaGroup: "finance", digest },
      ],
    });

    await setRules(skill, { decision: "deny" });
    for (const run of [waiting, approved]) expect((await readRun(run.id)).status).toBe("rejected");
    expect(toAgentRun(await readRun(waiting.id))).toMatchObject({
      next: expect.stringContaining("policy denied"),
      reason: expect.stringContaining("Rule 1"),
    });
    expect(await evidenceOf(approved)).toMatchObject({
      decision: "reject",
      approver: null,
      status: "rejected",
    });
  });

  test("holds for a queued run that needed no approval", async () => {
    const skill = await addHarmlessSkill();
    const run = await ask(skill);
    await setRules(skill, ONE_FROM_FINANCE);
    const held = await claim(run);
    expect(held.status).toBe("waiting_approval");
    expect((await claim(await approve(cast.ann, held))).status).toBe("running");
    expect(await evidenceOf(run)).toMatchObject({
      requester: cast.requester.email,
      approver: cast.ann.email,
    });
  });

  test("that loosens approves none", async () => {
    const skill = await addRiskySkill(TWO_FROM_FINANCE);
    const run = await approve(cast.ann, await ask(skill));
    const everyone = [cast.ann, cast.bob, cast.cat, cast.outsider].map(({ email }) => email);
    const looser: PolicyRule[][] = [
      [ONE_FROM_FINANCE],
      [{ decision: "allow" }],
      [{ decision: "ask" }],
      [{ decision: "ask", people: everyone, allowSelfConfirmation: true }],
      [],
    ];
    for (const rules of looser) {
      await setRules(skill, ...rules);
      expect(await readRun(run.id)).toMatchObject({ status: "waiting_approval", approval: run.approval });
    }
    await expect(approve(cast.outsider, run)).rejects.toThrow("group finance");
    // Other people are asked afresh, but never fewer of them.
    await setRules(skill, { decision: "ask", people: everyone.slice(2) });
    const moved = await readRun(run.id);
    expect(moved.approval).toMatchObject({ approvalsNeeded: 2, rule: { people: everyone.slice(2) } });
    expect((await claim(await approve(cast.cat, await approve(cast.outsider, moved)))).status).toBe(
      "running",
    );
  });

  test("is not possible by editing the stored rule, which is part of the digest", async () => {
    const run = await approve(cast.ann, await ask(await addRiskySkill(ONE_FROM_FINANCE)));
    await sql(
      `UPDATE approvals SET rule = replace(rule, '"number":1', '"number":2') WHERE run_id = $1`,
      run.id,
    );
    expect((await claim(run)).error?.code).toBe("approval_mismatch");
  });
});

test("a standing approval needs the rule's full number of approvers, now and at each run", async () => {
  const { admin, ann, bob, cat, outsider, requester } = cast;
  const skill = await addHarmlessSkill(TWO_FROM_FINANCE);
  const { id } = await execute(createSchedule, requester, { skill, cron: "@daily", timeZone: "UTC" });
  expect([(await noticesTo(ann)).length, await noticesTo(outsider)]).toEqual([1, []]);
  const read = () => execute(getSchedule, admin, { id });
  await work({ id: (await read()).offer!.run });
  const endsAt = new Date(Date.now() + 86_400_000).toISOString();
  const grant = async (by: Person, cap = 9) =>
    execute(grantStandingApproval, by, { id, digest: (await read()).offer!.digest, cap, endsAt });
  const fire = async () => {
    await sql(
      "UPDATE runs SET status = 'cancelled' WHERE schedule_id = $1 AND finished_at IS NULL AND status <> 'cancelled'",
      id,
    );
    await sql("UPDATE schedules SET next_at = now() - interval '1 minute' WHERE id = $1", id);
    await runJob(fireSchedules);
    return readRun(
      (await database().run.findFirstOrThrow({ where: { scheduleId: id }, orderBy: { number: "desc" } })).id,
    );
  };

  await expect(grant(admin)).rejects.toThrow("group finance");
  expect((await grant(ann, 5)).standingApproval).toBeNull();
  await expect(grant(ann)).rejects.toMatchObject({ code: "already_decided" });
  const inboxOf = async (person: Person) =>
    (await execute(listSchedules, person, { skill, needsStandingApproval: true, namesMe: true })).items;
  expect([await inboxOf(bob), await inboxOf(cast.outsider)]).toMatchObject([[{ id }], []]);
  expect((await read()).offer).toMatchObject({
    approvalsMissing: 1,
    partial: { approvers: [{ email: ann.email }] },
  });
  const waiting = await fire();
  expect(waiting.status).toBe("waiting_approval");

  const given = { viaGroup: "finance", standingDigest: (await read()).offer!.digest };
  expect((await grant(bob)).standingApproval).toMatchObject({
    cap: 5,
    coApprovers: [{ email: ann.email }],
    lapse: null,
  });
  expect((await claim(waiting)).status).toBe("running");
  expect((await evidenceOf(waiting)).decisions).toMatchObject([given, given]);

  const queued = await fire();
  expect(queued.status).toBe("queued");
  await setFinance(bob, cat);
  expect((await claim(queued)).status).toBe("waiting_approval");
  expect((await read()).standingApproval!.lapse).toContain("fewer approvers");
  expect((await fire()).approval).toMatchObject({
    decision: null,
    outside: expect.stringContaining("fewer approvers"),
  });

  // The one approver who is left would be enough now, but a looser policy approves no request that waits.
  await setRules(skill, { decision: "ask" });
  expect(await database().run.count({ where: { scheduleId: id, status: "waiting_approval" } })).toBe(1);

  await setRules(skill, { decision: "deny" });
  await expect(grant(cat)).rejects.toThrow("denies this run");
  expect((await fire()).status).toBe("rejected");
});

test("a schedule that a rule allows asks for no standing approval, until the policy is tightened", async () => {
  const skill = await addRiskySkill({ when: "input.amount < `100`", decision: "allow" }, TWO_FROM_FINANCE);
  const timing = { cron: "@daily", timeZone: "UTC" };
  const { id, needsApproval } = await execute(createSchedule, cast.requester, {
    skill,
    input: { amount: 5 },
    ...timing,
  });
  expect(needsApproval).toBe(false);
  await runJob(followRiskChanges);
  await setRules(skill, TWO_FROM_FINANCE);
  await runJob(followRiskChanges);
  expect((await execute(getSchedule, cast.admin, { id })).needsApproval).toBe(true);
});

test("a denial is worded for each reader, and its audit event holds no sentence", async () => {
  const skill = await addRiskySkill({ when: "input.amount > `100`", decision: "deny" });
  const { id } = await ask(skill, { amount: 500 });
  const english = `Rule 1 of the approval policy of ${skill} denies this run.`;
  const reasonIn = async (language: string) =>
    (await execute(getRun, { ...cast.requester, language }, { id })).approval!.reason;
  expect([await reasonIn("en"), await reasonIn("zh-CN")]).toEqual([
    english,
    `根据 ${skill} 的审批策略（规则 1），不允许此运行。`,
  ]);

  const { after } = (await auditTrail(id)).find(({ action }) => action === "runs.applyPolicy")!;
  expect(after).toMatchObject({ denial: { key: "denied_by_rule" } });
  expect(JSON.stringify(after)).not.toContain("denies");
  expect(await evidenceOf({ id })).toMatchObject({ reason: english, decisions: [{ reason: english }] });
});
