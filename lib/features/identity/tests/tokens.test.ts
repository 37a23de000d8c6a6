// Guarantee 3.

import { expect, test } from "vitest";

import { listNotifications } from "@/lib/features/notifications/list-notifications";
import { startRun } from "@/lib/features/runs/start-run";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { echoSkill, senderSkill } from "@/lib/testing/files";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { bearer, cookieFor, rest } from "@/lib/testing/rest";
import { givePreview } from "@/lib/testing/runs";
import { addLiveSkill, publish } from "@/lib/testing/skills";

import { notifyOfExpiringTokens } from "../jobs/notify-of-expiring-tokens";
import { setDisabled } from "../set-disabled";
import { setRoles } from "../set-roles";
import { createToken } from "../tokens/create-token";
import { listTokens } from "../tokens/list-tokens";
import { revokeToken } from "../tokens/revoke-token";

withDatabase();

const statusOf = async (...call: Parameters<typeof rest>) => (await rest(...call)).status;

test("a token is shown once, and stored nowhere", async () => {
  const person = await addPerson("viewer");
  const token = await tokenFor(person);
  expect(await statusOf(bearer(token), "GET /skills")).toBe(200);
  const listed = await execute(listTokens, person, {});
  expect(listed.items).toMatchObject([{ name: "agent", lastUsedAt: expect.any(Date) }]);
  expect(JSON.stringify(listed) + (await dumpTables())).not.toContain(token.slice(3));
});

test("not even an admin's token makes tokens, reviews, approves, or lets anyone else do so", async () => {
  const admin = await addPerson("admin");
  const skill = await addLiveSkill(senderSkill());
  const run = await givePreview(await execute(startRun, await addPerson("operator"), { skill }));
  await publish(await addPerson("publisher"), senderSkill({ version: "2.0.0" }));
  const calls: [string, object][] = [
    ["POST /tokens", { name: "another" }],
    [`POST /skills/${skill}/versions/2.0.0/review`, { decision: "approve" }],
    [`POST /runs/${run.id}/decision`, { decision: "approve", digest: run.approval!.digest }],
    ["POST /invitations", { email: "new@example.com", roles: ["approver"] }],
    [`PUT /skills/${skill}/settings`, { selfConfirm: true }],
    ["PUT /namespaces/default", { selfConfirm: true }],
  ];
  const [token, cookie] = [bearer(await tokenFor(admin)), await cookieFor(admin)];
  for (const [route, body] of calls) {
    expect([route, await statusOf(token, route, body), await statusOf(cookie, route, body)]).toEqual([
      route,
      403,
      200,
    ]);
  }
});

test("nobody makes a token for someone else", async () => {
  const { email } = await addPerson("operator");
  await expect(execute(createToken, await addPerson("admin"), { name: "x", owner: email })).rejects.toThrow(
    "only create tokens for yourself",
  );
});

test("demoting and disabling hold from the next request, for a token and a cookie", async () => {
  const [admin, operator] = [await addPerson("admin"), await addPerson("operator")];
  const skill = await addLiveSkill(echoSkill());
  const credentials = [bearer(await tokenFor(operator)), await cookieFor(operator)];
  const tryBoth = () => Promise.all(credentials.map((headers) => statusOf(headers, "POST /runs", { skill })));

  expect(await tryBoth()).toEqual([200, 200]);
  await execute(setRoles, admin, { email: operator.email, roles: ["viewer"] });
  expect(await tryBoth()).toEqual([403, 403]);
  await execute(setDisabled, admin, { email: operator.email, disabled: true });
  expect(await tryBoth()).toEqual([401, 401]);
});

test("a token stops when it is revoked or expires, and only its owner or an admin revokes it", async () => {
  const owner = await addPerson("viewer");
  const revoked = await execute(createToken, owner, { name: "revoked" });
  await expect(execute(revokeToken, await addPerson("approver"), { id: revoked.id })).rejects.toMatchObject({
    code: "not_found",
  });
  await execute(revokeToken, owner, { id: revoked.id });
  expect(await statusOf(bearer(revoked.token), "GET /skills")).toBe(401);

  const expiring = await execute(createToken, owner, { name: "expiring", expiresInDays: 1 });
  expect(await statusOf(bearer(expiring.token), "GET /skills")).toBe(200);
  await sql("UPDATE api_tokens SET expires_at = expires_at - interval '25 hours'");
  expect(await statusOf(bearer(expiring.token), "GET /skills")).toBe(401);
});

test("an instance admin sees and revokes anyone's token, and a namespace's admin sees only their own", async () => {
  const [admin, lesser, owner] = [
    await addPerson("admin"),
    await addPerson("admin:default"),
    await addPerson("viewer"),
  ];
  const { id } = await execute(createToken, owner, { name: "laptop" });
  const listed = async (filter: object) => (await execute(listTokens, admin, filter)).items;
  const token = expect.objectContaining({ id, owner: { name: owner.name, email: owner.email } });
  expect([await listed({}), await listed({ owner: owner.email })]).toEqual([[], [token]]);
  expect(await listed({ all: true })).toContainEqual(token);
  for (const filter of [{ all: true }, { owner: owner.email }])
    await expect(execute(listTokens, lesser, filter)).rejects.toMatchObject({ code: "forbidden" });
  await execute(revokeToken, admin, { id });
  expect(await listed({ owner: owner.email })).toEqual([]);
});

test("an owner is told once, a week before a token that is in use expires", async () => {
  const person = await addPerson("viewer");
  for (const [name, expiresInDays, isUsed] of [
    ["laptop", 90, true],
    ["unused", 90, false],
    ["brief", 7, true],
    ["later", 95, true],
  ]) {
    const { token } = await execute(createToken, person, { name, expiresInDays });
    if (isUsed) await rest(bearer(token), "GET /skills");
  }
  await sql(`UPDATE api_tokens SET created_at = created_at - interval '85 days', expires_at = expires_at - interval '85 days'
    WHERE name <> 'brief'`);
  await runJob(notifyOfExpiringTokens);
  await runJob(notifyOfExpiringTokens);
  expect((await execute(listNotifications, person, {})).items).toMatchObject([
    { title: "The API token “laptop” expires within a week" },
  ]);
});
