import { describe, expect, test } from "vitest";

import { setMailServer } from "@/lib/features/notifications/set-mail-server";
import { ANONYMOUS, COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, race, sql, withDatabase } from "@/lib/testing/database";
import { deliver } from "@/lib/testing/notifications";
import { addPerson } from "@/lib/testing/people";
import { cookieFor } from "@/lib/testing/rest";
import { setEnv, startMail } from "@/lib/testing/servers";
import { noticesTo } from "@/lib/testing/skills";

import { actorOfSession } from "../shared/authenticate";
import { changePassword } from "../sign-in/change-password";
import { requestPasswordReset } from "../sign-in/request-password-reset";
import { resetPassword } from "../sign-in/reset-password";
import { setPassword } from "../sign-in/set-password";
import { signIn } from "../sign-in/sign-in";
import { signInByLink } from "../sign-in/sign-in-by-link";

withDatabase();

const [OLD, NEW] = ["the old made-up one", "the new made-up one"];

async function addMember() {
  const person = await addPerson("operator");
  await execute(setPassword, COMMAND_LINE, { email: person.email, password: OLD });
  await cookieFor(person);
  return person;
}
const attempt = ({ email }: { email: string }, password: string) =>
  execute(signIn, ANONYMOUS, { email, password });

test("changing a password takes the current one, and ends every sign-in", async () => {
  const member = await addMember();
  await expect(execute(changePassword, member, { current: NEW, password: NEW })).rejects.toThrow(
    "current: The current password is incorrect.",
  );
  await execute(changePassword, member, { current: OLD, password: NEW });
  expect(await sql("SELECT FROM sessions")).toEqual([]);
  await expect(attempt(member, OLD)).rejects.toThrow("Incorrect");
  expect(await actorOfSession((await attempt(member, NEW)).sessionId)).toMatchObject({ id: member.id });
});

test("a new password replaces the old one and ends every sign-in", async () => {
  const { email } = await addPerson("viewer");
  await execute(setPassword, COMMAND_LINE, { email, password: "the first one" });
  const { sessionId } = await execute(signIn, ANONYMOUS, { email, password: "the first one" });
  await execute(setPassword, COMMAND_LINE, { email, password: "the second one" });
  expect((await actorOfSession(sessionId)).kind).toBe("anonymous");
  await expect(execute(signIn, ANONYMOUS, { email, password: "the first one" })).rejects.toThrow("Incorrect");
  await expect(
    execute(setPassword, await addPerson("admin"), { email, password: "the third one" }),
  ).rejects.toThrow("Only skillyard admin");
});

describe("a reset link", () => {
  const ask = (email: string) => execute(requestPasswordReset, ANONYMOUS, { email });
  const reset = (secret: string) => execute(resetPassword, ANONYMOUS, { secret, password: NEW });

  async function withMail() {
    const { url, received } = await startMail();
    await execute(setMailServer, COMMAND_LINE, { url });
    const mailedSecret = async () => {
      await deliver();
      return received.at(-1)?.text?.match(/reset-password#(\w+)/)?.[1] ?? "";
    };
    return { received, mailedSecret };
  }

  test("is mailed to its owner alone, stored nowhere, works once, and its use is announced", async () => {
    const [member, admin, { received, mailedSecret }] = [
      await addMember(),
      await addPerson("admin"),
      await withMail(),
    ];
    // The admin has no password.
    for (const email of ["stranger@example.com", admin.email, member.email])
      expect(await ask(email)).toBeNull();
    const secret = await mailedSecret();
    expect(received.map(({ recipients }) => recipients)).toEqual([[member.email]]);
    expect(await dumpTables()).not.toContain(secret);
    await expect(execute(signInByLink, ANONYMOUS, { secret })).rejects.toThrow("has expired");

    expect((await race("one_time_links", [() => reset(secret), () => reset(secret)])).lost).toEqual([
      "not_found",
    ]);
    expect(await sql("SELECT FROM sessions")).toEqual([]);
    await expect(attempt(member, NEW)).resolves.toHaveProperty("sessionId");
    for (const person of [member, admin])
      expect(await noticesTo(person)).toEqual([expect.stringContaining("was reset")]);
  });

  test("stops working when it is replaced or expires, or passwords are turned off", async () => {
    const [{ email }, { mailedSecret }] = [await addMember(), await withMail()];
    const [first, second] = [await ask(email).then(mailedSecret), await ask(email).then(mailedSecret)];
    await expect(reset(first)).rejects.toThrow("has expired");
    await sql("UPDATE one_time_links SET expires_at = expires_at - interval '30 minutes'");
    await expect(reset(second)).rejects.toThrow("has expired");

    const third = await ask(email).then(mailedSecret);
    setEnv("SKILLYARD_PASSWORDS", "off");
    await expect(reset(third)).rejects.toThrow("With SKILLYARD_PASSWORDS off, signing in needs");
    for (const name of ["ISSUER", "CLIENT_ID", "CLIENT_SECRET"])
      setEnv(`SKILLYARD_OIDC_${name}`, "https://issuer.example");
    await expect(reset(third)).rejects.toThrow("turned off");
    await expect(ask("stranger@example.com")).rejects.toThrow("turned off");
  });

  test("needs a mail server, and is asked for three times an hour, with an account or without", async () => {
    for (const email of [(await addMember()).email, "stranger@example.com"]) {
      for (let times = 0; times < 3; times++)
        await expect(ask(email)).rejects.toThrow("skillyard admin set-password");
      await expect(ask(email)).rejects.toThrow("Too many requests");
    }
  });
});
