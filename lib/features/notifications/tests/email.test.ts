import { describe, expect, test } from "vitest";

import { database } from "@/lib/platform/database/database";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { withDatabase } from "@/lib/testing/database";
import { deliver, deliveries, LINK, NOTICE, setSendTimeout, tell } from "@/lib/testing/notifications";
import { addPerson, throughToken } from "@/lib/testing/people";
import { startMail, startWeb } from "@/lib/testing/servers";
import { noticesTo } from "@/lib/testing/skills";

import { getEmailChoices } from "../get-email-choices";
import { setEmailChoices } from "../set-email-choices";
import { setMailServer } from "../set-mail-server";
import { notify } from "../shared/notify";
import { testReceiver } from "../test-receiver";

withDatabase();

describe("email", () => {
  test("reaches each person who has not turned its kind off, with no body and no header of a title's making", async () => {
    const [mail, keen, quiet] = [await startMail(), await addPerson("approver"), await addPerson("approver")];
    await execute(setMailServer, COMMAND_LINE, { url: mail.url });
    await execute(setEmailChoices, quiet, { kinds: ["review_needed"] });
    expect(await execute(getEmailChoices, quiet, {})).toEqual({
      kinds: ["review_needed"],
      hasMailServer: true,
    });
    await tell({ title: "周报\r\nBcc: spy@example.com", body: "Stays in the console" }, keen, quiet);
    await notify(database(), [keen.id], { namespace: null, title: NOTICE.title });
    await deliver();

    expect(mail.received).toMatchObject([
      {
        sender: "bot+skills@example.com",
        recipients: [keen.email],
        subject: "周报 Bcc: spy[at]example[.]com",
        messageId: `<${(await deliveries())[0]!.id}@127.0.0.1>`,
      },
    ]);
    expect(mail.received[0]!.text).toContain(LINK);
    expect(JSON.stringify(mail.received)).not.toMatch(/Stays|spy@/);
    expect(await noticesTo(quiet)).toHaveLength(1);
    await expect(execute(setEmailChoices, await throughToken(keen), { kinds: [] })).rejects.toMatchObject({
      code: "forbidden",
    });
  });

  test("as a test goes to the admin who asks, or says why not", async () => {
    const [mail, admin] = [await startMail(), await addPerson("admin")];
    await execute(setMailServer, admin, { url: mail.url.replace("word@", "ing@") });
    expect(await execute(testReceiver, admin, { id: "mail" })).toMatchObject({
      status: "failed",
      cause: expect.stringContaining("Wrong password"),
    });
    await execute(setMailServer, admin, { url: mail.url });
    expect(await execute(testReceiver, admin, { id: "mail" })).toMatchObject({ status: "sent" });
    expect(mail.received).toMatchObject([{ recipients: [admin.email] }]);

    const silent = await startWeb({ secure: false });
    await execute(setMailServer, admin, { url: `smtp://${silent.host}?from=bot@example.com` });
    await tell({}, admin);
    setSendTimeout(50);
    await deliver();
    expect(await deliveries({ status: "pending" })).toMatchObject([
      { cause: "127.0.0.1 didn't respond in time." },
    ]);
  });
});
