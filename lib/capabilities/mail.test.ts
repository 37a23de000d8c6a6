import { expect, test } from "vitest";

import { withDatabase } from "@/lib/testing/database";
import { addConnection, nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { startMail } from "@/lib/testing/servers";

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

  expect((await run()).result?.data).toEqual(["nobody@example.com"]);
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

test("mail.send keeps a subject and an address as text, over TLS from the start too", async () => {
  const mail = await startMail({ secure: true });
  await addConnection("mail", mail.url);
  const run = await runnerOf(nodeSkill(MAILER, 'return mail.send(input.to, input.subject, "Hello")'));
  expect((await run({ to: "ada@example.com", subject: "Hi\r\nBcc: spy@example.com" })).error).toBeNull();
  expect(mail.received).toMatchObject([
    { recipients: ["ada@example.com"], subject: "Hi Bcc: spy@example.com" },
  ]);
  expect(await run({ to: "ada@example.com, spy@example.com", subject: "Hi" })).toMatchObject({
    error: { message: expect.stringContaining("to.0: is not an email address") },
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
    error: { message: expect.stringContaining("Wrong password") },
  });
  expect(JSON.stringify(run)).not.toContain("wr0ng");
});

test("the HTML part is in what an approver reads, and mail that nobody takes is shown as failed", async () => {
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
        error: expect.stringContaining("No such person"),
      },
    ],
  });
});
