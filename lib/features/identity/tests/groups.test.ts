import { beforeEach, describe, expect, test } from "vitest";

import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { listSkills } from "@/lib/features/registry/catalog/list-skills";
import { organizeSkill } from "@/lib/features/registry/catalog/organize-skill";
import { restrictRunners } from "@/lib/features/registry/catalog/restrict-runners";
import { ownersOf } from "@/lib/features/registry/shared/owners";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import { runJob } from "@/lib/platform/jobs/run-jobs";
import { COMMAND_LINE, type Person, SINGLE_SIGN_ON } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { loadPerson, peopleWithPermission } from "@/lib/platform/kernel/people";
import { auditTrail, race, sql, withDatabase } from "@/lib/testing/database";
import { addNamespace, addPerson, reload, throughToken, tokenFor } from "@/lib/testing/people";
import { bearer, cookieFor, rest, restResponse } from "@/lib/testing/rest";
import { pythonSkill } from "@/lib/testing/runs";
import { setEnv } from "@/lib/testing/servers";
import { addLiveSkill, noticesTo, publish } from "@/lib/testing/skills";

import { deleteGroup } from "../groups/delete-group";
import { listGroupNames } from "../groups/list-group-names";
import { listGroups } from "../groups/list-groups";
import { setGroup } from "../groups/set-group";
import { expireGroupRoles } from "../jobs/expire-group-roles";
import { listPeople } from "../list-people";
import { createNamespace } from "../namespaces/create-namespace";
import { setDisabled } from "../set-disabled";
import { setRoles } from "../set-roles";
import { actorOfSession, actorOfToken } from "../shared/authenticate";
import { lockNamedGroups, membersOf } from "../shared/groups";
import { signInThroughIssuer } from "../sign-in/sign-in-through-issuer";
import { unlinkAccount } from "../unlink-account";

withDatabase();

const name = "finance";
let admin: Person;
beforeEach(async () => {
  admin = await addPerson("admin");
});

const setMembers = (...people: Person[]) =>
  execute(setGroup, admin, { name, members: people.map(({ email }) => email) });
const emailsIn = async (group: string) => (await membersOf(database(), [group])).map(({ email }) => email);

test("only an instance admin's cookie edits a group, and only instance-wide readers list them", async () => {
  const [local, auditor] = [await addPerson("admin:default"), await addPerson("auditor")];
  const body = { members: [local.email.toUpperCase(), local.email] };
  for (const headers of [bearer(await tokenFor(admin)), await cookieFor(local), await cookieFor(auditor)]) {
    expect((await rest(headers, "PUT /groups/财务", body)).status).toBe(403);
    expect((await rest(headers, "DELETE /groups/财务")).status).toBe(403);
  }
  const saved = await rest(await cookieFor(admin), "PUT /groups/财务", body);
  expect(saved).toMatchObject({ status: 200, body: { name: "财务", members: [{ email: local.email }] } });
  expect((await execute(listGroups, auditor, {})).items).toEqual([saved.body]);
  await expect(execute(listGroups, local, {})).rejects.toMatchObject({ code: "forbidden" });
  const { items } = await execute(listPeople, local, {});
  expect(items).toMatchObject([{ email: local.email, memberOf: [] }]);
});

test("bad input changes nothing, and saving the same group again is not audited", async () => {
  await setMembers(admin);
  for (const [input, message] of [
    [{ name: "a/b" }, "Use only"],
    [{ members: ["ghost@example.com"] }, "ghost@example.com"],
    [{ roles: [{ role: "viewer", namespace: "missing" }] }, "namespaces were not found: missing"],
    [{ members: [], issuerGroup: "staff" }, "synced by single sign-on"],
    [{ name: "FINANCE", members: [], createOnly: true }, "already exists"],
  ] as const)
    await expect(execute(setGroup, admin, { name, ...input })).rejects.toThrow(message);
  await setMembers(admin);
  expect((await auditTrail(name)).filter(({ refusal }) => !refusal)).toMatchObject([
    { action: "groups.set", after: { members: [admin.email] } },
  ]);
});

test("a group's roles count from the next request, end with membership, and are in the evidence", async () => {
  await addNamespace("books", "private");
  admin = await reload(admin);
  const ada = await addPerson("viewer");
  const token = await tokenFor(ada);
  const roles = [{ role: "approver", namespace: "books" }] as const;
  await execute(setGroup, admin, { name, roles });
  await setMembers(ada);
  for (const person of [await reload(ada), await loadPerson(database(), ada.id), await actorOfToken(token)]) {
    expect(person).toMatchObject({ memberOf: [name] });
    expect((person as Person).rolesByNamespace.get("books")).toContain("approver");
  }
  const deciders = async () =>
    (await peopleWithPermission(database(), "runs.decide", "books")).map(({ id }) => id);
  expect(await deciders()).toContain(ada.id);

  // Neither setting roles by hand nor leaving one of two groups takes the role away.
  await execute(setGroup, admin, { name: "other", members: [ada.email], roles });
  await execute(setRoles, admin, { email: ada.email, namespace: "books", roles: [] });
  await setMembers();
  expect(await deciders()).toContain(ada.id);
  await execute(deleteGroup, admin, { name: "other" });
  expect([await deciders(), (await reload(ada)).memberOf]).toEqual([[admin.id], []]);

  const evidence = await (
    await restResponse(await cookieFor(admin), "GET /audit/evidence/roles?format=csv")
  ).text();
  const periods = evidence.split("\n").filter((line) => line.includes("Approver"));
  expect(periods).toEqual([
    expect.stringMatching(`${ada.email},Approver,books,.+,${admin.email},.+,${admin.email}`),
  ]);
});

test("a group of a private namespace is hidden from outsiders, and no name holds an invisible letter", async () => {
  await execute(createNamespace, admin, { name: "hush", visibility: "private" });
  await execute(setGroup, await reload(admin), {
    name: "layoffs",
    roles: [{ role: "viewer", namespace: "hush" }],
  });
  await setMembers();
  const outsider = await addPerson("publisher");
  expect((await execute(listGroupNames, outsider, {})).names).toEqual([name]);
  expect((await execute(listGroupNames, await reload(admin), {})).names).toEqual([name, "layoffs"]);
  await expect(lockNamedGroups(database(), outsider, "groups", ["layoffs"])).rejects.toThrow(
    "groups were not found",
  );
  await expect(execute(setGroup, admin, { name: "finance\u3164" })).rejects.toThrow("Use only letters");
});

test("a new group's name can't mix alphabets that look alike", async () => {
  for (const mixed of ["fin\u0430nce", "\u03BFps", "финансы-team", "le\u0581al"])
    await expect(execute(setGroup, admin, { name: mixed })).rejects.toThrow("must not mix alphabets");
  for (const plain of ["финансы-2", "财务-emea", "経理チーム", "équipe", "مالية"])
    expect((await execute(setGroup, admin, { name: plain })).name).toBe(plain);
});

test("a disabled person is not counted as a member", async () => {
  const ada = await addPerson("viewer");
  await setMembers(ada, admin);
  await execute(setDisabled, admin, { email: ada.email, disabled: true });
  expect(await emailsIn(name)).toEqual([admin.email]);
});

test("an admin through a group counts as one, and the last one can't be removed", async () => {
  await execute(setGroup, admin, { name, members: [admin.email], roles: [{ role: "admin" }] });
  await execute(setRoles, admin, { email: admin.email, roles: [] });
  await expect(setMembers()).rejects.toThrow("at least one admin");
  await expect(execute(setGroup, admin, { name, roles: [] })).rejects.toThrow("at least one admin");
  await expect(execute(deleteGroup, admin, { name })).rejects.toThrow("at least one admin");

  await execute(setGroup, admin, { name: "other", members: [admin.email], roles: [{ role: "admin" }] });
  const { lost } = await race("role_grants", [
    setMembers,
    () => execute(deleteGroup, admin, { name: "other" }),
  ]);
  expect([lost, (await reload(admin)).instanceRoles]).toEqual([["conflict"], ["admin"]]);
});

describe("skills", () => {
  const files = (version: string) => pythonSkill({ name: "echo", version }, "return request");
  let skill: string;
  beforeEach(async () => {
    skill = await addLiveSkill(files("1.0.0"));
  });
  const restrict = (groups?: string[], by = admin) =>
    execute(restrictRunners, by, { skill, people: [], roles: [], groups });

  test("only a named group's members can run the skill, and the group can't be deleted meanwhile", async () => {
    const [member, other] = [await addPerson("operator"), await addPerson("operator")];
    const run = async (person: Person) => execute(startRun, await throughToken(person), { skill, input: {} });
    await expect(restrict([name])).rejects.toThrow("groups were not found: finance");
    await setMembers(member);
    await restrict([name]);
    expect(await restrict()).toMatchObject({ groups: [name] });
    await run(member);
    await expect(run(other)).rejects.toThrow("Only certain people");
    await setMembers();
    await expect(run(member)).rejects.toThrow("Only certain people");
    await expect(execute(deleteGroup, admin, { name })).rejects.toThrow(skill);
    await restrict([]);
    await execute(deleteGroup, admin, { name });
  });

  test("a group can't be deleted at the moment that a skill names it", async () => {
    await setMembers();
    const { won } = await race<unknown>("audit_events", [
      () => restrict([name]),
      () => execute(deleteGroup, admin, { name }),
    ]);
    expect(won).toHaveLength(1);
  });

  test("the members of an owning group get the owner's rights and notifications", async () => {
    const [member, viewer, other] = [
      await addPerson("publisher"),
      await addPerson("viewer"),
      await addPerson("publisher"),
    ];
    const handOver = () => execute(organizeSkill, admin, { skill, ownerGroup: name });
    const owners = async () =>
      ownersOf(database(), await database().skill.findUniqueOrThrow({ where: { id: skill } }));
    await setMembers(viewer);
    await expect(handOver()).rejects.toThrow("one member who can publish");
    await setMembers(member, viewer);
    await handOver();
    expect(await execute(getSkill, other, { skill })).toMatchObject({ owner: name, ownerGroup: name });
    expect((await execute(listSkills, other, {})).items).toMatchObject([{ owner: name }]);
    await restrict([], await reload(member));
    await expect(restrict([], other)).rejects.toThrow("owner or an admin");
    await expect(restrict([], await reload(viewer))).rejects.toMatchObject({ code: "forbidden" });
    await publish(await reload(member), files("1.1.0"));
    expect([await noticesTo(member), await noticesTo(viewer)]).toEqual([
      [],
      [expect.stringContaining("published")],
    ]);
    expect(await owners()).toEqual([member.id, viewer.id]);
    await expect(execute(deleteGroup, admin, { name })).rejects.toThrow(skill);

    await setMembers();
    expect(await owners()).toEqual([admin.id]);
    await execute(organizeSkill, admin, { skill, owner: other.email });
    expect(await owners()).toEqual([other.id]);
  });
});

describe("single sign-on", () => {
  const [iss, email] = ["https://issuer.example", "ada@example.com"];
  beforeEach(() => {
    setEnv("SKILLYARD_OIDC_ISSUER", iss);
    setEnv("SKILLYARD_OIDC_CLIENT_ID", "skillyard");
    setEnv("SKILLYARD_OIDC_CLIENT_SECRET", "a made-up secret");
    return execute(setGroup, admin, { name, issuerGroup: "Finance EU", roles: [{ role: "approver" }] }).then(
      () => {},
    );
  });
  async function arrive(groups?: string[], claims = {}) {
    const idToken = { iss, sub: "1", email, email_verified: true, groups, ...claims };
    const { sessionId } = await execute(signInThroughIssuer, SINGLE_SIGN_ON, { idToken });
    return (await actorOfSession(sessionId)) as Person;
  }
  async function afterDays(days: number) {
    await sql("UPDATE users SET groups_confirmed_at = groups_confirmed_at - $1 * interval '24 hours'", days);
    await runJob(expireGroupRoles);
  }

  test("fills a group by its issuer group, and never fills or empties one that is kept by hand", async () => {
    await execute(setGroup, admin, { name: "staff", members: [], roles: [{ role: "auditor" }] });
    await expect(arrive(["staff", name])).rejects.toMatchObject({ code: "forbidden" });
    expect(await arrive(["/Finance EU", "staff"])).toMatchObject({
      memberOf: [name],
      instanceRoles: ["approver"],
    });
    await expect(setMembers(admin)).rejects.toThrow("synced by single sign-on");
    await expect(execute(setGroup, admin, { name, issuerGroup: null })).rejects.toThrow("List the members");
    await execute(setGroup, admin, { name: "staff", members: [email] });
    expect(await arrive(undefined, { _claim_names: { groups: "src1" } })).toMatchObject({
      memberOf: [name, "staff"],
    });
    expect(await arrive([])).toMatchObject({ memberOf: ["staff"], instanceRoles: ["auditor"] });
    await arrive(["Finance EU"]);
    await execute(unlinkAccount, COMMAND_LINE, { email });
    expect([await emailsIn(name), await emailsIn("staff")]).toEqual([[], [email]]);
  });

  test("membership expires after a warning, with or without roles, and a stale claim fills no group", async () => {
    const ada = await arrive(["Finance EU", "ops"]);
    await execute(setGroup, admin, { name, roles: [] });
    await execute(setGroup, admin, { name: "ops", issuerGroup: "ops" });
    await execute(setGroup, admin, { name: "staff", members: [email], roles: [{ role: "viewer" }] });
    await afterDays(29);
    expect([await emailsIn("ops"), await noticesTo(ada)]).toEqual([
      [email],
      [expect.stringContaining("expire on")],
    ]);
    await afterDays(1);
    await execute(setGroup, admin, { name: "late", issuerGroup: "ops" });
    expect(await reload(ada)).toMatchObject({ memberOf: ["staff"], instanceRoles: ["viewer"] });
    expect((await auditTrail(email)).at(-1)).toMatchObject({
      actor: "Skillyard",
      action: "people.setGroups",
    });
  });

  test("the last admin leaves the group but keeps the role, until there is another", async () => {
    await execute(setGroup, admin, { name, roles: [{ role: "admin" }] });
    const ada = await arrive(["Finance EU"]);
    await execute(setRoles, ada, { email: admin.email, roles: [] });
    await afterDays(30);
    expect(await reload(ada)).toMatchObject({ memberOf: [], instanceRoles: ["admin"] });
    await addPerson("admin");
    await afterDays(1);
    expect((await reload(ada)).instanceRoles).toEqual([]);
  });
});
