// The rules, given what an issuer vouched for. e2e/sign-in.spec.ts goes through a real one.

import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";

import { setMailServer } from "@/lib/features/notifications/set-mail-server";
import { connectDatabase, database, databaseUrl, disconnectDatabase } from "@/lib/platform/database/database";
import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { ANONYMOUS, COMMAND_LINE, type Person, SINGLE_SIGN_ON } from "@/lib/platform/kernel/actor";
import { CLOSED_KEY, CLOSED_MESSAGE } from "@/lib/platform/kernel/closed";
import { execute } from "@/lib/platform/kernel/execute";
import { log } from "@/lib/platform/log";
import { readSettings } from "@/lib/platform/settings/settings";
import { fetchEntraGroups } from "@/lib/surfaces/web/entra-groups";
import { auditTrail, race, sql, withDatabase } from "@/lib/testing/database";
import { deliver } from "@/lib/testing/notifications";
import { addPerson, reload, tokenFor } from "@/lib/testing/people";
import { bearer, restResponse } from "@/lib/testing/rest";
import { setEnv, startMail, startWeb } from "@/lib/testing/servers";
import { noticesTo } from "@/lib/testing/skills";

import { createServiceAccount } from "../create-service-account";
import { createUser } from "../create-user";
import { getAccount } from "../get-account";
import { acceptInvitation } from "../invitations/accept-invitation";
import { createInvitation } from "../invitations/create-invitation";
import { expireGroupRoles } from "../jobs/expire-group-roles";
import { listPeople } from "../list-people";
import { setDisabled } from "../set-disabled";
import { setRoles } from "../set-roles";
import { actorOfSession, actorOfToken } from "../shared/authenticate";
import { changePassword } from "../sign-in/change-password";
import { createSignInLink } from "../sign-in/create-sign-in-link";
import { signIn } from "../sign-in/sign-in";
import { signInByLink } from "../sign-in/sign-in-by-link";
import { signInThroughIssuer } from "../sign-in/sign-in-through-issuer";
import { unlinkAccount } from "../unlink-account";

withDatabase();

const [iss, email] = ["https://issuer.example", "ada@example.com"];
beforeEach(() => {
  setEnv("SKILLYARD_OIDC_ISSUER", iss);
  setEnv("SKILLYARD_OIDC_CLIENT_ID", "skillyard");
  setEnv("SKILLYARD_OIDC_CLIENT_SECRET", "a made-up secret");
  setEnv(
    "SKILLYARD_OIDC_ROLES",
    "it=admin; cn=staff,dc=example = operator; 财务=approver:default, viewer:missing",
  );
});

const STAFF = "cn=staff,dc=example";
async function arrive(claims: object = {}, userInfo = {}) {
  const idToken = { iss, sub: "1", email, email_verified: true, ...claims };
  const { sessionId } = await execute(signInThroughIssuer, SINGLE_SIGN_ON, { idToken, userInfo });
  return (await actorOfSession(sessionId)) as Person;
}

test("roles follow the groups, those given by hand stay, and the evidence has both", async () => {
  const admin = await addPerson("admin");
  const ada = await arrive({ name: "Ada", groups: [STAFF, "财务", "other"] });
  expect([ada.name, ada.instanceRoles, ada.rolesByNamespace.get("default")]).toEqual([
    "Ada",
    ["operator"],
    ["approver", "operator"],
  ]);
  await execute(setRoles, admin, { email, roles: ["operator"] });
  await execute(setRoles, admin, { email, roles: [], namespace: "default" });
  expect((await arrive({ groups: "财务" })).rolesByNamespace.get("default")).toEqual([
    "approver",
    "operator",
  ]);
  expect((await arrive()).rolesByNamespace.get("default")).toEqual(["operator"]);

  const evidence = await restResponse(
    bearer(await tokenFor(admin)),
    "GET /audit/evidence/roles?format=jsonl",
  );
  expect(
    (await evidence.text())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { person: email, role: "operator", namespace: null, givenBy: "single sign-on", until: null },
    { person: email, role: "approver", namespace: "default", endedBy: "single sign-on" },
  ]);
});

test("groups can't remove the last admin, even if two leave at once", async () => {
  const people = [
    { sub: "1", email },
    { sub: "2", email: "bo@example.com" },
  ];
  for (const person of people) await arrive({ ...person, groups: ["it"] });
  const { won } = await race(
    "audit_events",
    people.map((person) => () => arrive(person)),
  );
  expect(won.flatMap((person) => person.instanceRoles)).toEqual(["admin"]);
  await addPerson("admin");
  for (const person of people) expect((await arrive(person)).instanceRoles).toEqual([]);
});

test("a stranger with no mapped group is refused, and so is someone disabled", async () => {
  await expect(arrive({ groups: ["other"] })).rejects.toThrow("none of your groups");
  expect(await sql("SELECT FROM users")).toEqual([]);
  await addPerson("admin");
  await arrive({ groups: [STAFF] });
  await execute(setDisabled, COMMAND_LINE, { email, disabled: true });
  await expect(arrive({ groups: [STAFF] })).rejects.toThrow("is disabled");
});

test("an address that is not verified neither links nor makes an account", async () => {
  const { email: taken } = await addPerson("admin");
  for (const address of [taken, email]) {
    const claims = { email: address, groups: [STAFF] };
    for (const email_verified of [false, "false", null, undefined])
      await expect(arrive({ ...claims, email_verified })).rejects.toThrow("verified email address");
    await expect(
      arrive({ ...claims, email_verified: undefined }, { email: "other@example.com", email_verified: true }),
    ).rejects.toThrow("verified email address");
  }
});

test.each([false, undefined])(
  "a trusted issuer's address counts when email_verified is %s",
  async (email_verified) => {
    const { id, email } = await addPerson("viewer");
    setEnv("SKILLYARD_OIDC_TRUST_EMAIL", "on");
    expect((await arrive({ email, email_verified })).id).toBe(id);
  },
);

test("Keycloak's path matches a top-level group, and admins see which groups came", async () => {
  const admin = await addPerson("admin");
  await expect(arrive({ groups: ["/other/it"] })).rejects.toThrow("none of your groups");
  expect(await auditTrail(email)).toMatchObject([{ refusal: "forbidden", after: { groups: ["/other/it"] } }]);
  const groups = ["/it", "/other"];
  const ada = await arrive({ groups });
  expect(ada.instanceRoles).toEqual(["admin"]);
  expect(await execute(getAccount, ada, {})).toMatchObject({ issuerGroups: groups });
  expect((await execute(listPeople, admin, {})).items).toContainEqual(
    expect.objectContaining({ email, issuerGroups: groups }),
  );
});

describe("groups that Entra ID leaves out", () => {
  const overage = { _claim_names: { groups: "src1" } };

  test("neither end nor renew anyone's roles, and send one notification", async () => {
    const admin = await addPerson("admin");
    await expect(arrive(overage)).rejects.toThrow("too many groups");
    const ada = await arrive({ groups: [STAFF] });
    const expiry = async () => (await execute(getAccount, ada, {})).groupRolesExpireAt;
    const before = await expiry();
    await arrive(overage);
    expect([(await arrive(overage)).instanceRoles, await expiry()]).toEqual([["operator"], before]);
    for (const person of [admin, ada])
      expect(await noticesTo(person)).toEqual([expect.stringContaining("didn't send the groups")]);
  });

  test("are read from Microsoft Graph, if they are mapped by id", async () => {
    const group = "0f8fad5b-d9cb-469f-a165-70867728950e";
    const graph = await startWeb({
      answer: ({ headers }, response) =>
        headers.authorization === "Bearer allowed"
          ? response.end(JSON.stringify({ value: [group] }))
          : response.writeHead(403).end(),
    });
    const ask = (token: string) =>
      fetchEntraGroups(readSettings().issuer!, `${graph.url}/oidc/userinfo`, token);
    expect(await ask("allowed")).toBeUndefined();
    setEnv("SKILLYARD_OIDC_ROLES", `${group}=approver`);
    expect(await ask("refused")).toBeUndefined();
    expect((await arrive(overage, { groups: await ask("allowed") })).instanceRoles).toEqual(["approver"]);
    expect(graph.received.at(-1)).toMatchObject({ method: "POST", path: "/v1.0/me/getMemberObjects" });
  });
});

describe("roles from groups", () => {
  async function afterDays(days: number) {
    await sql("UPDATE users SET groups_confirmed_at = groups_confirmed_at - $1 * interval '24 hours'", days);
    await runJob(expireGroupRoles);
  }

  test("expire 30 days after the last single sign-on, for tokens too, with one warning a week before", async () => {
    const [admin, { url, received }] = [await addPerson("admin"), await startMail()];
    await execute(setMailServer, admin, { url });
    const ada = await arrive({ groups: [STAFF] });
    await execute(setRoles, admin, { email, roles: ["viewer"] });
    const token = await tokenFor(ada);
    const roles = async () => ((await actorOfToken(token)) as Person).instanceRoles.toSorted();

    await afterDays(22);
    expect(await noticesTo(ada)).toEqual([]);
    await afterDays(1);
    await afterDays(6);
    await deliver();
    expect(received).toMatchObject([{ recipients: [email], subject: expect.stringContaining("expire on") }]);
    expect(await roles()).toEqual(["operator", "viewer"]);

    await afterDays(1);
    expect([await roles(), (await noticesTo(ada)).length]).toEqual([["viewer"], 2]);
    expect((await auditTrail(email)).at(-1)).toMatchObject({
      actor: "Skillyard",
      after: { roles: ["viewer"] },
    });
    await arrive({ groups: [STAFF] });
    await afterDays(29);
    expect([await roles(), (await noticesTo(ada)).length]).toEqual([["operator", "viewer"], 3]);
  });

  test("last as long as the setting says, and the last admin's until there is another", async () => {
    setEnv("SKILLYARD_OIDC_ROLE_DAYS", "2");
    const ada = await arrive({ groups: ["it", STAFF] });
    await afterDays(2);
    await afterDays(1);
    expect([(await reload(ada)).instanceRoles, (await noticesTo(ada)).length]).toEqual([["admin"], 1]);
    await addPerson("admin");
    await runJob(expireGroupRoles);
    expect((await reload(ada)).instanceRoles).toEqual([]);
  });
});

test("once linked, an account goes by issuer and subject, until the command line unlinks it", async () => {
  const [{ id, email }, other] = [await addPerson("viewer"), await addPerson("admin")];
  expect((await arrive({ email: email.toUpperCase() })).id).toBe(id);
  expect((await arrive({ email: other.email, groups: [STAFF] })).id).toBe(id);
  await expect(arrive({ sub: "2", email })).rejects.toThrow("linked to a different user");
  await expect(arrive({ iss: "https://other.example" })).rejects.toThrow("don't have an account");

  await expect(execute(unlinkAccount, other, { email })).rejects.toThrow("Only skillyard admin");
  await execute(unlinkAccount, COMMAND_LINE, { email });
  expect(await sql("SELECT FROM sessions UNION ALL SELECT FROM role_grants WHERE from_group")).toEqual([]);
  expect((await arrive({ sub: "2", email })).id).toBe(id);
});

test.each([
  ["admin:default", false],
  ["admin", true],
] as const)("the ways into an account that %s invited outlast its linking: %s", async (grant, outlast) => {
  // Whoever makes an invitation can accept it too, under an address that is not theirs.
  const offer = { email, roles: ["viewer" as const], namespace: "default" };
  const { url } = await execute(createInvitation, await addPerson(grant), offer);
  const password = "a made-up test password";
  await execute(acceptInvitation, ANONYMOUS, {
    secret: url!.split("/").at(-1)!,
    email,
    name: "Ada",
    password,
  });
  const { sessionId } = await execute(signIn, ANONYMOUS, { email, password });
  const token = await tokenFor((await actorOfSession(sessionId)) as Person);

  expect((await arrive({ groups: ["it"] })).instanceRoles).toEqual(["admin"]);
  expect({
    session: (await actorOfSession(sessionId)).kind === "person",
    token: (await actorOfToken(token)).kind === "person",
    password: await execute(signIn, ANONYMOUS, { email, password }).then(Boolean, () => false),
    told: (await sql("SELECT FROM notifications WHERE title LIKE '%credentials_revoked%'")).length === 1,
  }).toEqual({ session: outlast, token: outlast, password: outlast, told: !outlast });
});

test("groups can be nested in a claim, and no admin can vouch for someone", async () => {
  setEnv("SKILLYARD_OIDC_GROUPS_CLAIM", "realm_access.roles");
  const admin = await arrive({}, { realm_access: { roles: ["it"] } });
  expect(admin.instanceRoles).toEqual(["admin"]);
  await expect(execute(signInThroughIssuer, admin, { idToken: { iss, sub: "1" } })).rejects.toThrow(
    "Only single sign-on",
  );
});

test("an issuer can neither link to a service account nor create a user with such an address", async () => {
  const account = await execute(createServiceAccount, COMMAND_LINE, { name: "ci", roles: ["operator"] });
  for (const email of [account.email, "other@service-account.invalid"])
    await expect(arrive({ email, groups: [STAFF] })).rejects.toMatchObject({ code: "unauthenticated" });
});

test("with passwords off none is taken or set, and the command line's link is the way in", async () => {
  const password = "a made-up test password";
  await execute(createUser, COMMAND_LINE, { email, password, roles: ["admin"] });
  setEnv("SKILLYARD_PASSWORDS", "off");
  await expect(execute(signIn, ANONYMOUS, { email, password })).rejects.toThrow("turned off");

  const secret = (await execute(createSignInLink, COMMAND_LINE, { email })).url!.split("#")[1]!;
  const use = () => execute(signInByLink, ANONYMOUS, { secret });
  const { won, lost } = await race("one_time_links", [use, use]);
  expect(lost).toEqual(["not_found"]);
  const admin = await actorOfSession(won[0]!.sessionId);
  await expect(execute(createSignInLink, admin, { email })).rejects.toThrow("Only skillyard admin");
  await expect(execute(changePassword, admin, { current: password, password })).rejects.toThrow("turned off");

  const { url } = await execute(createInvitation, admin, { email: "bo@example.com", roles: ["auditor"] });
  const acceptance = { secret: url!.split("/").at(-1)!, email: "bo@example.com", name: "Bo" };
  await expect(execute(acceptInvitation, ANONYMOUS, { ...acceptance, password })).rejects.toThrow(
    "turned off",
  );
  await execute(acceptInvitation, ANONYMOUS, acceptance);
  expect((await arrive({ email: "bo@example.com" })).instanceRoles).toEqual(["auditor"]);
});

test.each([
  ["SKILLYARD_OIDC_ROLES", "it=owner", "with roles from viewer"],
  ["SKILLYARD_OIDC_ROLES", "admin", "GROUP=ROLE"],
  ["SKILLYARD_OIDC_ROLES", "it=admin:", "GROUP=ROLE"],
  ["SKILLYARD_OIDC_ISSUER", "http://localhost.example", "must start with https://"],
  ["SKILLYARD_OIDC_CLIENT_SECRET", "", "Single sign-on needs"],
])("%s=%s is refused", (name, value, message) => {
  setEnv(name, value);
  expect(readSettings).toThrow(message);
});

test("a closed instance's log says that it is closed, and doesn't blame the groups", async () => {
  await saveInstanceValue(database(), CLOSED_KEY, "{}");
  // A connection that has seen the instance open doesn't ask again.
  const url = databaseUrl();
  await disconnectDatabase();
  connectDatabase(url);
  const warn = vi.spyOn(log, "warn").mockReturnValue();
  onTestFinished(() => warn.mockRestore());
  await expect(arrive({ groups: [STAFF] })).rejects.toThrow(CLOSED_MESSAGE.english);
  expect(warn).toHaveBeenCalledWith(expect.anything(), CLOSED_MESSAGE.english);
});
