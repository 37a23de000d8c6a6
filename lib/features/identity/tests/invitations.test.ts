import { beforeEach, describe, expect, test } from "vitest";

import { setMailServer } from "@/lib/features/notifications/set-mail-server";
import { ANONYMOUS, COMMAND_LINE, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import type { Role } from "@/lib/platform/kernel/roles";
import { auditTrail, dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { deliver, deliveries } from "@/lib/testing/notifications";
import { addPerson, reload, tokenFor } from "@/lib/testing/people";
import { startMail } from "@/lib/testing/servers";
import { noticesTo, notificationsIn } from "@/lib/testing/skills";

import { createUser } from "../create-user";
import { acceptInvitation } from "../invitations/accept-invitation";
import { claimInvitation } from "../invitations/claim-invitation";
import { createInvitation } from "../invitations/create-invitation";
import { getInvitation } from "../invitations/get-invitation";
import { listInvitations } from "../invitations/list-invitations";
import { withdrawInvitation } from "../invitations/withdraw-invitation";
import { listPeople } from "../list-people";
import { setDisabled } from "../set-disabled";
import { setRoles } from "../set-roles";
import { actorOfSession, actorOfToken } from "../shared/authenticate";
import { requestPasswordReset } from "../sign-in/request-password-reset";
import { resetPassword } from "../sign-in/reset-password";
import { signIn } from "../sign-in/sign-in";

withDatabase();

const [email, password] = ["ada@example.com", "a made-up test password"];
let admin: Person;
let namespaceAdmin: Person;
beforeEach(async () => {
  [admin, namespaceAdmin] = [await addPerson("admin"), await addPerson("admin:default")];
});

const invite = (by: Person, role: Role, namespace: string | null = "default", to = email) =>
  execute(createInvitation, by, { email: to, roles: [role], namespace });
const secretIn = (text?: string | null) => /\/join\/(\w+)/.exec(text!)![1]!;
const listed = async () => (await execute(listInvitations, admin, {})).items;
const inPeople = async () =>
  (await execute(listPeople, admin, {})).items.find((each) => each.email === email);

async function join(link?: string | null): Promise<Person> {
  await execute(acceptInvitation, ANONYMOUS, { secret: secretIn(link), email, name: "Ada", password });
  return reload((await sql("SELECT id FROM users WHERE email = $1", email))[0]);
}

async function useMail() {
  const { url, received } = await startMail();
  await execute(setMailServer, COMMAND_LINE, { url });
  return received;
}

const accept = (url: string | null, as = email) =>
  execute(acceptInvitation, ANONYMOUS, {
    secret: secretIn(url),
    email: as,
    name: "Member",
    password,
  });

describe("an invitation", () => {
  test("gives its own address and roles, once, and its link is stored nowhere", async () => {
    const { url } = await execute(createInvitation, await addPerson("admin"), {
      email,
      roles: ["approver"],
      namespace: "default",
    });
    expect(await dumpTables()).not.toContain(url!.split("/").at(-1));
    await accept(url, "another@example.com");
    const actor = await actorOfSession((await execute(signIn, ANONYMOUS, { email, password })).sessionId);
    expect(actor).toMatchObject({
      instanceRoles: [],
      rolesByNamespace: new Map([
        ["default", ["approver"]],
        ["examples", ["viewer"]],
      ]),
    });
    await expect(accept(url)).rejects.toMatchObject({ code: "not_found" });
  });

  test.each(["withdrawn", "expired", "made by someone since demoted"])(
    "stops working once %s",
    async (fate) => {
      const [inviter, other] = [await addPerson("admin"), await addPerson("admin")];
      const { id, url } = await execute(createInvitation, inviter, { email, roles: ["admin"] });
      if (fate === "withdrawn") await execute(withdrawInvitation, other, { id: id! });
      else if (fate === "expired")
        await sql("UPDATE invitations SET expires_at = now() - interval '1 minute'");
      else await execute(setRoles, other, { email: inviter.email, roles: ["viewer"] });
      await expect(accept(url)).rejects.toMatchObject({ code: "not_found" });
    },
  );
});

describe("verifying an invitee's address", () => {
  test("an emailed link verifies it, is hidden from the inviter and is stored nowhere", async () => {
    const received = await useMail();
    expect(await invite(namespaceAdmin, "operator")).toMatchObject({ outcome: "emailed", url: null });
    expect(await listed()).toMatchObject([{ delivery: "pending" }]);
    await deliver();
    expect(await listed()).toMatchObject([{ delivery: "sent" }]);
    expect(received).toMatchObject([
      { recipients: [email], text: expect.stringContaining("Operator in default") },
    ]);
    expect(await dumpTables()).not.toContain(secretIn(received[0]!.text));

    await join(received[0]!.text);
    expect(await inPeople()).toMatchObject({ emailVerified: true, warning: null });
    expect((await execute(setRoles, admin, { email, roles: ["approver"] })).warning).toBeNull();
  });

  test("a withdrawn invitation is not emailed", async () => {
    const received = await useMail();
    await execute(withdrawInvitation, admin, { id: (await invite(admin, "viewer")).id! });
    await deliver();
    expect([received, await deliveries()]).toMatchObject([[], [{ status: "discarded" }]]);
  });

  test("an admin who gives an unverified account a role is warned, however they give it", async () => {
    const [first, second] = [await invite(namespaceAdmin, "viewer"), await invite(admin, "auditor", null)];
    const ada = await join(first.url);
    const warning = expect.stringMatching(`not verified.*${namespaceAdmin.email}`);
    expect(await inPeople()).toMatchObject({ emailVerified: false, warning });
    expect(await execute(setRoles, admin, { email, roles: ["approver"] })).toMatchObject({ warning });
    expect(await invite(admin, "publisher", "examples")).toMatchObject({ warning });
    await execute(claimInvitation, ada, { secret: secretIn(second.url) });
    expect(await notificationsIn({ userId: admin.id })).toMatchObject([{ body: warning }]);
  });

  test("a password reset verifies it, and locks out whoever held the account", async () => {
    const token = await tokenFor(await join((await invite(namespaceAdmin, "viewer")).url));
    const received = await useMail();
    await execute(requestPasswordReset, ANONYMOUS, { email });
    await deliver();
    await execute(resetPassword, ANONYMOUS, { secret: /#(\w+)/.exec(received[0]!.text!)![1]!, password });
    expect([(await inPeople())!.emailVerified, (await actorOfToken(token)).kind]).toEqual([
      true,
      "anonymous",
    ]);
  });
});

test("a namespace admin adds someone who has an account, and adds them back after removing them", async () => {
  const member = await addPerson("viewer", "publisher:examples");
  const add = (role: Role) => invite(namespaceAdmin, role, "default", member.email);
  const roles = async () => (await reload(member)).rolesByNamespace.get("default");
  expect(await add("operator")).toMatchObject({ outcome: "added", url: null, warning: null });
  await add("approver");
  expect(await roles()).toEqual(["operator", "approver", "viewer"]);
  await execute(setRoles, namespaceAdmin, { email: member.email, namespace: "default", roles: [] });
  await add("operator");
  expect(await roles()).toEqual(["operator", "viewer"]);
  expect(await noticesTo(member)).toContain(`${namespaceAdmin.name} gave you access: Approver in default`);
  expect((await auditTrail(member.email)).at(-1)).toMatchObject({
    action: "people.setRoles",
    actor: namespaceAdmin.email,
    after: { roles: ["operator"] },
  });
  await expect(invite(namespaceAdmin, "admin", null, member.email)).rejects.toThrow("across the instance");
});

test("a second invitation adds its roles, for whoever has both its link and the account", async () => {
  const [first, second] = [await invite(namespaceAdmin, "operator"), await invite(admin, "auditor", null)];
  await invite(admin, "operator");
  const [ada, secret] = [await join(first.url), secretIn(second.url)];
  expect(await listed()).toMatchObject([{ id: second.id }]);
  expect([ada.instanceRoles, await execute(getInvitation, ANONYMOUS, { secret })]).toMatchObject([
    [],
    { hasAccount: true },
  ]);
  await expect(execute(claimInvitation, namespaceAdmin, { secret })).rejects.toThrow(
    "different email address",
  );
  await execute(claimInvitation, ada, { secret });
  expect((await reload(ada)).rolesByNamespace.get("default")).toEqual(["operator", "auditor"]);
  await expect(execute(claimInvitation, ada, { secret })).rejects.toMatchObject({ code: "not_found" });
});

test("only invitations that can be accepted are listed as open", async () => {
  await invite(admin, "viewer", null, "cy@example.com");
  await execute(createUser, COMMAND_LINE, { email: "cy@example.com", roles: ["viewer"] });
  await invite(namespaceAdmin, "viewer", "default", "bo@example.com");
  await invite(admin, "viewer", "examples");
  await invite(admin, "approver");
  await join((await invite(admin, "operator")).url);
  expect(await listed()).toHaveLength(3);
  await execute(setRoles, admin, { email: namespaceAdmin.email, namespace: "default", roles: [] });
  expect(await listed()).toHaveLength(2);
  await execute(setRoles, admin, { email, namespace: "default", roles: [] });
  expect(await listed()).toHaveLength(1);
  await execute(setDisabled, admin, { email, disabled: true });
  expect(await listed()).toEqual([]);
});
