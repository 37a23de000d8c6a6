import { describe, expect, test } from "vitest";

import { ANONYMOUS, COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { addPerson, tokenFor } from "@/lib/testing/people";
import { cookieFor } from "@/lib/testing/rest";

import { createUser } from "../create-user";
import { setDisabled } from "../set-disabled";
import { actorOfSession, actorOfToken } from "../shared/authenticate";
import { countAttempt } from "../sign-in/internal/attempts";
import { setPassword } from "../sign-in/set-password";
import { signIn } from "../sign-in/sign-in";
import { signOut } from "../sign-in/sign-out";
import { signOutEverywhere } from "../sign-in/sign-out-everywhere";

withDatabase();

const [email, password] = ["member@example.com", "made-up 密码 123"];
const addMember = () => execute(createUser, COMMAND_LINE, { email, password, roles: ["viewer"] });
const attempt = (given: { email?: string; password?: string } = {}) =>
  execute(signIn, ANONYMOUS, { email, password, ...given });

describe("signing in", () => {
  test("works whatever the address's case, and signing out ends the session", async () => {
    await addMember();
    const { sessionId } = await attempt({ email: " Member@Example.com " });
    const actor = await actorOfSession(sessionId);
    expect(actor).toMatchObject({ email, instanceRoles: ["viewer"] });
    await execute(signOut, actor, { sessionId });
    expect(await actorOfSession(sessionId)).toEqual(ANONYMOUS);
  });

  test("fails alike for a wrong password and an unknown address, and no password is stored", async () => {
    await addMember();
    const refusal = { code: "unauthenticated", message: "Incorrect email address or password." };
    await expect(attempt({ password: "a wrong guess" })).rejects.toMatchObject(refusal);
    await expect(attempt({ email: "nobody@example.com" })).rejects.toMatchObject(refusal);
    expect((await auditTrail(email)).at(-1)).toMatchObject({
      action: "sessions.start",
      refusal: "unauthenticated",
    });
    const stored = await dumpTables();
    expect(stored).toContain("scrypt$32768$8$3$");
    expect(stored).not.toMatch(/made-up 密码|a wrong guess/);
  });

  test("tells a disabled person so, but only given their password", async () => {
    await Promise.all([addMember(), addPerson("admin")]);
    await execute(setDisabled, COMMAND_LINE, { email, disabled: true });
    await expect(attempt()).rejects.toThrow("Your account is disabled");
    await expect(attempt({ password: "a wrong guess" })).rejects.toThrow("Incorrect");
  });

  test("is throttled after ten failures, even if they come at once, until the time is up", async () => {
    await addMember();
    const codes = await Promise.all(
      Array.from({ length: 13 }, () => attempt({ password: "wrong" }).catch((error) => error.code)),
    );
    expect(codes.filter((code) => code === "unauthenticated")).toHaveLength(10);
    await expect(attempt()).rejects.toThrow("Too many failed attempts");
    await sql("UPDATE sign_in_attempts SET expire = expire - 15 * 60000");
    await expect(attempt()).resolves.toHaveProperty("sessionId");
  });

  test("is no longer throttled once the command line has set a new password", async () => {
    await addMember();
    for (let failures = 0; failures < 10; failures++) await countAttempt("password", email);

    await execute(setPassword, COMMAND_LINE, { email, password });
    await expect(attempt()).resolves.toHaveProperty("sessionId");
  });
});

test("signing out everywhere ends one's own sign-ins, and no token", async () => {
  const [leaver, other] = [await addPerson("viewer"), await addPerson("viewer")];
  for (const person of [leaver, leaver, other]) await cookieFor(person);
  const token = await tokenFor(leaver);
  await execute(signOutEverywhere, leaver, { everywhere: true });
  expect(await sql("SELECT user_id FROM sessions")).toEqual([{ user_id: other.id }]);
  expect((await actorOfToken(token)).kind).toBe("person");
});
