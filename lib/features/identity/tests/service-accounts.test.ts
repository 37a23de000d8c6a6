import { beforeEach, describe, expect, test } from "vitest";

import { listApprovals } from "@/lib/features/approvals/list-approvals";
import { listDecisions } from "@/lib/features/approvals/list-decisions";
import { grantStandingApproval } from "@/lib/features/approvals/standing/grant-standing-approval";
import { revokeStandingApproval } from "@/lib/features/approvals/standing/revoke-standing-approval";
import { setMailServer } from "@/lib/features/notifications/set-mail-server";
import { notify } from "@/lib/features/notifications/shared/notify";
import { configureSkill } from "@/lib/features/registry/catalog/configure-skill";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { listReviews } from "@/lib/features/registry/reviews/list-reviews";
import { reviewVersion } from "@/lib/features/registry/reviews/review-version";
import { changeObstacle } from "@/lib/features/registry/sources/shared/source-view";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { getStartOptions } from "@/lib/features/runs/get-start-options";
import { startRun } from "@/lib/features/runs/start-run";
import { createSchedule } from "@/lib/features/schedules/create-schedule";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { fireSchedules } from "@/lib/features/schedules/jobs/fire-schedules";
import { updateSchedule } from "@/lib/features/schedules/update-schedule";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { ANONYMOUS, COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Role } from "@/lib/platform/kernel/roles";
import { sql, withDatabase } from "@/lib/testing/database";
import { chainSkill } from "@/lib/testing/files";
import { NOTICE } from "@/lib/testing/notifications";
import { addPerson } from "@/lib/testing/people";
import { announceThisMachine, preview, pythonSkill } from "@/lib/testing/runs";
import { addLiveSkill, approve, noticesTo, publish, readRun, readStep, workAll } from "@/lib/testing/skills";

import { createServiceAccount } from "../create-service-account";
import { createUser } from "../create-user";
import { createInvitation } from "../invitations/create-invitation";
import { stopWorkOfEndedTokens } from "../jobs/stop-work-of-ended-tokens";
import { listPeople } from "../list-people";
import { setDisabled } from "../set-disabled";
import { setRoles } from "../set-roles";
import { actorOfToken } from "../shared/authenticate";
import { createSignInLink } from "../sign-in/create-sign-in-link";
import { requestPasswordReset } from "../sign-in/request-password-reset";
import { setPassword } from "../sign-in/set-password";
import { createToken } from "../tokens/create-token";
import { listTokens } from "../tokens/list-tokens";
import { revokeToken } from "../tokens/revoke-token";

withDatabase();

const email = "ci@service-account.invalid";
const skill = "default/sender";
const SENDER = pythonSkill(
  { name: "sender", permissions: { allow: ["inbox.send"] } },
  'skillyard.inbox.send(request["to"], "Hello")',
);

let maker: Person;
let other: Person;
let secret: string;
let agent: Person;

const tokenBy = async (admin: Person) =>
  (await execute(createToken, admin, { name: "deploy", owner: email })).token;
const actorOf = async (token: string) => (await actorOfToken(token)) as Person;
const giveRoles = (...roles: Role[]) => execute(setRoles, other, { email, roles });

beforeEach(async () => {
  [maker, other] = [await addPerson("admin"), await addPerson("admin")];
  await execute(createServiceAccount, maker, { name: "ci", roles: ["publisher", "approver"] });
  secret = await tokenBy(maker);
  agent = await actorOf(secret);
});

test("only an instance admin creates an account or its tokens, and it is listed apart from people", async () => {
  const local = await addPerson("admin:default");
  const create = (by: Person, name: string) =>
    execute(createServiceAccount, by, { name, roles: ["viewer"], namespace: "default" });
  await expect(create(local, "bot")).rejects.toMatchObject({ code: "forbidden" });
  await expect(create(maker, "ci")).rejects.toThrow("already exists");
  await expect(create(maker, "Ada Lovelace")).rejects.toMatchObject({ code: "invalid_input" });
  for (const actor of [local, agent, COMMAND_LINE])
    await expect(execute(createToken, actor, { name: "x", owner: email })).rejects.toMatchObject({
      code: "forbidden",
    });

  const listed = async (serviceAccounts: boolean) =>
    (await execute(listPeople, maker, { serviceAccounts })).items.map(({ name }) => name);
  expect(await listed(true)).toEqual(["ci (service account)"]);
  expect(await listed(false)).toHaveLength(3);
});

test("it gets no password, link, invitation or reset, and no person takes its kind of address", async () => {
  await execute(setMailServer, maker, { url: "smtp://127.0.0.1:2525?from=skillyard@example.com" });
  for (const attempt of [
    () => execute(setPassword, COMMAND_LINE, { email, password: "a made-up test password" }),
    () => execute(createSignInLink, COMMAND_LINE, { email }),
    () => execute(createInvitation, maker, { email, roles: ["viewer"] }),
    () => execute(createUser, COMMAND_LINE, { email: "Ada@Service-Account.invalid", roles: ["viewer"] }),
  ])
    await expect(attempt()).rejects.toThrow("reserved for service accounts");
  await execute(requestPasswordReset, ANONYMOUS, { email });
  expect(await database().delivery.count()).toBe(0);
});

test("it is not the last admin, and disabling it stops its tokens", async () => {
  await giveRoles("admin");
  await execute(setDisabled, maker, { email: other.email, disabled: true });
  await expect(execute(setRoles, maker, { email: maker.email, roles: [] })).rejects.toThrow(
    "at least one admin",
  );
  await execute(setDisabled, maker, { email, disabled: true });
  expect(await actorOfToken(secret)).toBe(ANONYMOUS);
});

test("one of its tokens can't revoke another", async () => {
  const { token } = await actorOf(await tokenBy(other));
  await expect(execute(revokeToken, agent, { id: token!.id })).rejects.toMatchObject({ code: "not_found" });
  await execute(revokeToken, other, { id: agent.token!.id });
  expect(await actorOfToken(secret)).toBe(ANONYMOUS);
  expect(await noticesTo(maker)).toEqual([expect.stringContaining("revoked")]);
});

test("its notifications go to the token's maker, or else to the admins, and it gets no email", async () => {
  await execute(setMailServer, maker, { url: "smtp://127.0.0.1:2525?from=skillyard@example.com" });
  async function mailedTo(tokenMakerId?: string) {
    await database().delivery.deleteMany();
    await notify(database(), [{ id: agent.id, tokenMakerId }], NOTICE);
    return new Set((await database().delivery.findMany()).map(({ to }) => to));
  }
  expect(await mailedTo()).toEqual(new Set([maker.email]));
  expect(await mailedTo(other.id)).toEqual(new Set([other.email]));
  await execute(revokeToken, maker, { id: agent.token!.id });
  expect(await mailedTo()).toEqual(new Set([maker.email, other.email]));
  expect(await noticesTo(agent)).toEqual([]);
});

test("guarantee 4: the maker can't review what the token published, and no source gets around that", async () => {
  const { version } = await publish(agent, SENDER);
  const review = (by: Person) => execute(reviewVersion, by, { skill, version, decision: "approve" });
  await expect(review(maker)).rejects.toThrow("You created the token that published");
  expect((await execute(listReviews, maker, { mayReview: true })).total).toBe(0);
  expect(await noticesTo(maker)).toEqual([]);
  await review(other);
  expect(await noticesTo(maker)).toEqual([`${other.name} approved ${skill}@${version}`]);
  expect(changeObstacle(agent, { kind: "git", namespace: "default", ownerId: agent.id })?.code).toBe(
    "forbidden",
  );
});

describe("a high-risk run", () => {
  const input = () => ({ to: other.email });
  const decidable = async (by: Person, mayDecide = true) =>
    (await execute(listApprovals, by, { mayDecide })).total;
  beforeEach(async () => {
    await addLiveSkill(SENDER);
    await announceThisMachine();
    await database().notification.deleteMany();
  });

  test("guarantee 4: is neither decided by, listed for nor announced to the token's maker", async () => {
    const run = await preview(agent, skill, input());
    await expect(approve(maker, run)).rejects.toThrow("You created the token");
    expect([await decidable(maker), await decidable(maker, false), await decidable(other)]).toEqual([
      0, 1, 1,
    ]);
    expect(await noticesTo(maker)).toEqual([]);
    for (const { gate } of [
      await execute(getRunOptions, agent, { id: run.id }),
      await execute(getStartOptions, agent, { skill }),
    ]) {
      expect(gate!.others).toContain(other.name);
      expect(gate!.others).not.toContain(maker.name);
    }
    await approve(other, run);
    expect(await noticesTo(maker)).toEqual([`${other.name} approved ci (service account)'s run of ${skill}`]);
    const created = await database().auditEvent.findFirst({ where: { action: "serviceAccounts.create" } });
    expect(created).toMatchObject({ actor: maker.email, target: email });

    await approve(maker, await preview(await actorOf(await tokenBy(other)), skill, input()));
  });

  test("has no service account among its approvers", async () => {
    const run = await preview(other, skill, input());
    expect((await execute(getRunOptions, other, { id: run.id })).gate!.others).not.toContain(agent.name);
    expect([await decidable(agent), await decidable(maker), await decidable(maker, false)]).toEqual([
      0, 1, 0,
    ]);
  });

  test("is self-confirmed by the maker, where an admin allows that", async () => {
    await execute(configureSkill, other, { skill, selfConfirm: true });
    await approve(maker, await preview(agent, skill, input()));
    const event = await database().auditEvent.findFirstOrThrow({ where: { action: "runs.decide" } });
    expect(event.after).toMatchObject({ selfConfirmed: true });
    expect((await execute(listDecisions, other, {})).items).toMatchObject([{ selfConfirmed: true }]);
  });

  test("bars the maker as a chain's step too", async () => {
    const chain = await addLiveSkill(chainSkill([{ id: "send", skill: "sender", input: input() }]));
    const step = await readStep(await workAll(await execute(startRun, agent, { skill: chain })), "send");
    await expect(approve(maker, step)).rejects.toThrow("You created the token");
  });

  test("bars the maker from a schedule's standing approval, which no other maker's token can take over", async () => {
    const { id } = await execute(createSchedule, agent, {
      skill,
      input: input(),
      cron: "0 9 * * MON",
      timeZone: "UTC",
    });
    expect(await noticesTo(maker)).toEqual([]);
    await workAll({ id: (await execute(getSchedule, other, { id })).offer!.run });
    const { digest } = (await execute(getSchedule, other, { id })).offer!;
    const terms = { id, digest, cap: 2, endsAt: new Date(Date.now() + 86_400_000).toISOString() };
    await expect(execute(grantStandingApproval, maker, terms)).rejects.toThrow("You created the token");
    await execute(grantStandingApproval, other, terms);

    const second = await actorOf(await tokenBy(other));
    await execute(updateSchedule, second, { id, paused: true });
    await expect(execute(updateSchedule, second, { id, paused: false })).rejects.toThrow(
      "another admin's token",
    );
    await execute(updateSchedule, await actorOf(await tokenBy(maker)), { id, paused: false });
    await execute(revokeStandingApproval, other, { id });
    await sql("UPDATE schedules SET next_at = now()");
    await runJob(fireSchedules);
    const run = await workAll(await database().run.findFirstOrThrow({ where: { scheduleId: id } }));
    expect(run.status).toBe("waiting_approval");
    await expect(approve(maker, run)).rejects.toThrow("You created the token");
  });

  test("guarantee 3: needs the maker among the skill's runners too", async () => {
    const start = () => execute(startRun, agent, { skill, input: input(), dryRun: true });
    await execute(restrictRunners, other, { skill, people: [email], roles: [] });
    await expect(start()).rejects.toThrow("who created this token, is not one of them");
    await execute(restrictRunners, other, { skill, people: [email, maker.email], roles: [] });
    await start();
  });

  test("guarantee 3: stops, with the token, once the maker is no longer an instance admin", async () => {
    const run = await preview(agent, skill, input());
    const tokensAtStake = async () =>
      (await execute(listPeople, other, { limit: 100 })).items.find((each) => each.email === maker.email)!
        .serviceTokens;
    await execute(revokeToken, other, { id: (await actorOf(await tokenBy(maker))).token!.id });
    expect(await tokensAtStake()).toBe(1);
    await execute(setRoles, other, { email: maker.email, roles: ["operator"] });
    expect(await tokensAtStake()).toBe(0);
    await expect(actorOfToken(secret)).rejects.toMatchObject({
      code: "unauthenticated",
      message: expect.stringContaining("is suspended"),
    });
    expect((await execute(listTokens, other, { owner: email })).items).toMatchObject([
      { suspended: true, maker: { email: maker.email } },
    ]);
    await expect(approve(other, run)).rejects.toThrow("no longer an instance admin");
    await runJob(stopWorkOfEndedTokens);
    expect((await readRun(run.id)).status).toBe("cancelled");
    expect(await noticesTo(other)).toContainEqual(expect.stringContaining("“deploy” was suspended"));
  });
});
