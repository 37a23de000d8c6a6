import { generate } from "selfsigned";
import { expect, test } from "vitest";

import { setConnection } from "@/lib/features/connections/set-connection";
import { tryConnection } from "@/lib/features/connections/try-connection";
import { setMailServer } from "@/lib/features/notifications/set-mail-server";
import { testReceiver } from "@/lib/features/notifications/test-receiver";
import { cancelRun } from "@/lib/features/runs/cancel-run";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { auditTrail, withDatabase } from "@/lib/testing/database";
import { addPerson } from "@/lib/testing/people";
import { addConnection, approveAndRun, nodeSkill, preview, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { setEnv, startMail } from "@/lib/testing/servers";
import { addLiveSkill, readRun } from "@/lib/testing/skills";

withDatabase();

const MAILER = { permissions: { allow: ["smtp.send"], connections: ["mail"] } };

const SMTPLIB = `import smtplib, ssl
from email.message import EmailMessage
message = EmailMessage()
message["From"], message["To"], message["Bcc"], message["Subject"] = "Billing <billing@example.com>", "Ada <ada@example.com>", "nobody@example.com", "催款"
message.set_content("请付款。\\n.\\nThanks")
message.add_attachment(b"1,2", maintype="text", subtype="csv", filename="账单.csv")
with smtplib.SMTP("smtp.elsewhere.test", 587, timeout=10) as server:
    server.ehlo()
    server.starttls(context=ssl.create_default_context())
    server.login("someone", "whatever")
    refused = server.send_message(message)
server = smtplib.SMTP_SSL("smtp.elsewhere.test")
server.sendmail("billing@example.com", "bo@example.com", "Subject: Plain\\n\\nHello")
server.quit()
return list(refused)`;

test("smtplib works as it is, through the connection, and a dry run doesn't even connect", async () => {
  const mail = await startMail();
  await addConnection("mail", mail.url);
  const run = await runnerOf(pythonSkill(MAILER, SMTPLIB));
  expect((await run({}, { dryRun: true })).effects).toMatchObject([
    {
      target: "ada@example.com, nobody@example.com",
      detail:
        "From: Billing <billing@example.com>\nSubject: 催款\nAttached: 账单.csv (3 B)\n\n请付款。\n.\nThanks",
    },
    { target: "bo@example.com" },
  ]);
  expect(mail.connections()).toBe(0);

  const { id, result, effects } = await run();
  expect(result?.data).toEqual(["nobody@example.com"]);
  expect(effects).toMatchObject([
    {
      outcome: "partial",
      recipients: [
        { address: "ada@example.com", outcome: "delivered", error: null },
        { address: "nobody@example.com", outcome: "failed", error: "550 No such person" },
      ],
    },
    { outcome: "delivered", error: null, recipients: [{ address: "bo@example.com", outcome: "delivered" }] },
  ]);
  expect((await auditTrail(id)).filter(({ action }) => action === "runs.effectOutcome")).toMatchObject([
    { after: { outcome: "partial", refused: ["nobody@example.com"] } },
    { after: { outcome: "delivered" } },
  ]);
  expect(mail.received).toMatchObject([
    {
      sender: "bot+skills@example.com",
      recipients: ["ada@example.com"],
      subject: "催款",
      attachments: [{ filename: "账单.csv" }],
    },
    { recipients: ["bo@example.com"], from: { address: "bot+skills@example.com" }, subject: "Plain" },
  ]);
  expect(mail.received[0]!.bcc).toBeUndefined();
});

test("mail.send treats a subject and an address as plain text, and works over smtps://", async () => {
  const mail = await startMail({ secure: true });
  await addConnection("mail", mail.url);
  const run = await runnerOf(nodeSkill(MAILER, 'return mail.send(input.to, input.subject, "Hello")'));
  expect((await run({ to: "ada@example.com", subject: "Hi\r\nBcc: spy@example.com" })).error).toBeNull();
  expect(mail.received).toMatchObject([
    { recipients: ["ada@example.com"], subject: "Hi Bcc: spy@example.com" },
  ]);
  expect(await run({ to: "ada@example.com, spy@example.com", subject: "Hi" })).toMatchObject({
    error: { message: expect.stringContaining("to.0: Must be an email address") },
    effects: [],
  });
});

test("a refused sign-in fails the run without showing the password, and is not tried again", async () => {
  const mail = await startMail();
  await addConnection("mail", mail.url.replace("p%40ss", "wr0ng"));
  const fields = { ...MAILER, executor: { allow_retry: true }, fallback: { message: "Later." } };
  const run = await (
    await runnerOf(pythonSkill(fields, 'skillyard.mail.send("ada@example.com", "Hi", "Hello")'))
  )();
  expect(run).toMatchObject({
    status: "failed",
    attempts: 1,
    effects: [{ outcome: "failed", recipients: [{ outcome: "failed" }] }],
    error: { message: expect.stringContaining("Wrong password") },
  });
  expect(JSON.stringify(run)).not.toContain("wr0ng");
});

test("an approver sees the HTML part, and mail that every recipient refuses is shown as failed", async () => {
  await addConnection("mail", (await startMail()).url);
  const code = `import smtplib
from email.message import EmailMessage
message = EmailMessage()
message["From"], message["To"] = "a@example.com", "nobody@example.com"
message.set_content("Plain")
message.add_alternative("<b>Other words</b>", subtype="html")
try:
    smtplib.SMTP("any").send_message(message)
except smtplib.SMTPRecipientsRefused as error:
    return list(error.recipients)`;
  expect(await (await runnerOf(pythonSkill(MAILER, code)))()).toMatchObject({
    result: { data: ["nobody@example.com"] },
    effects: [
      {
        detail: expect.stringContaining("Plain\n\nAs HTML:\n<b>Other words</b>"),
        outcome: "failed",
        error: expect.stringContaining("No such person"),
      },
    ],
  });
});

test.each([
  ["RCPT", "failed"],
  ["DATA", "unknown"],
] as const)("mail that is cancelled while the server hangs at %s is %s", async (hangsAt, outcome) => {
  const mail = await startMail({ hangsAt });
  await addConnection("mail", mail.url);
  const code = 'await mail.send(["ada@example.com", "nobody@example.com"], "Hi", "Hello")';
  const operator = await addPerson("operator");
  const run = await preview(operator, await addLiveSkill(nodeSkill(MAILER, code)));
  const working = approveAndRun(run);
  await expect.poll(mail.isHanging).toBe(true);
  expect((await readRun(run.id)).effects).toMatchObject([{ outcome: "unknown" }]);
  await execute(cancelRun, operator, { id: run.id });
  await working;
  await expect
    .poll(() => readRun(run.id))
    .toMatchObject({
      status: "cancelled",
      effects: [
        {
          outcome,
          error: expect.stringContaining("stopped"),
          recipients: [{ outcome }, { outcome: "failed" }],
        },
      ],
    });
});

test("EHLO names a domain, wherever Skillyard runs", async () => {
  const mail = await startMail();
  const signIn = async (url: string) => {
    await addConnection("mail", url);
    return (await execute(tryConnection, COMMAND_LINE, { namespace: "default", name: "mail" })).works;
  };
  expect(await signIn(mail.url)).toBe(true);
  setEnv("SKILLYARD_URL", "https://skills.example.org");
  await signIn(mail.url);
  await signIn(`${mail.url}&name=relay-client.example.org`);
  expect(mail.greetings).toEqual(["example.com", "skills.example.org", "relay-client.example.org"]);
});

test("a relay's own certificate is trusted only when the admin says so, over STARTTLS and smtps://", async () => {
  const selfSigned = () =>
    generate([{ name: "commonName", value: "relay.internal" }], { algorithm: "sha256" });
  const [{ private: key, cert }, other] = await Promise.all([selfSigned(), selfSigned()]);
  const admin = await addPerson("admin");
  const named = { namespace: "default", name: "mail" };
  const tryWith = async (url: string, certificate?: string) => {
    await execute(setConnection, COMMAND_LINE, { ...named, url, certificate });
    return (await execute(tryConnection, COMMAND_LINE, named)).message;
  };
  for (const secure of [false, true]) {
    const { url, received } = await startMail({ secure, tls: { key, cert } });
    expect(await tryWith(url)).toMatch(/self-signed certificate.*To trust this server/);
    expect(await tryWith(url, other.cert)).toContain("failed");
    expect(await tryWith(url, cert)).toContain("Connected");
    expect(await tryWith(`${url}&tls=no-verify`)).toContain("Connected");
    await expect(tryWith(url, cert + key)).rejects.toThrow("no private key");

    await execute(setMailServer, admin, { url, certificate: cert });
    expect(await execute(testReceiver, admin, { id: "mail" })).toMatchObject({ status: "sent" });
    expect(received).toMatchObject([{ recipients: [admin.email] }]);
  }
});
