import { expect, test } from "vitest";

import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, withDatabase } from "@/lib/testing/database";
import { addWebhook, deliver, deliveries, tell } from "@/lib/testing/notifications";
import { addPerson } from "@/lib/testing/people";
import { startMail } from "@/lib/testing/servers";

import { createWebhook } from "../create-webhook";
import { listDeliveries } from "../list-deliveries";
import { listReceivers } from "../list-receivers";
import { removeReceiver } from "../remove-receiver";
import { retryDelivery } from "../retry-delivery";
import { setMailServer } from "../set-mail-server";
import { testReceiver } from "../test-receiver";
import { updateWebhook } from "../update-webhook";

withDatabase();

test("no address or secret is stored in the clear or shown again, even where a receiver quotes it", async () => {
  await execute(setMailServer, COMMAND_LINE, { url: (await startMail()).url });
  const { signingSecret } = await addWebhook(
    { format: "dingtalk", botSecret: "SEC-made-up" },
    { answer: ({ path }, response) => response.writeHead(404).end(`No ${path}\0`) },
  );
  await tell();
  await deliver();
  expect((await deliveries())[0]!.cause).toContain(
    "The webhook responded with 404: No [secret]?access_token=[secret]",
  );
  const everything = (await dumpTables()) + JSON.stringify(await execute(listReceivers, COMMAND_LINE, {}));
  for (const secret of [signingSecret, "made-up", "p%40ss", "p@ss"]) expect(everything).not.toContain(secret);
});

test("receivers and the log are the instance's, and bad settings are refused at their field", async () => {
  const { id, url, received } = await addWebhook();
  const local = await addPerson("admin:default");
  const calls = [
    () => execute(setMailServer, local, { url }),
    () => execute(createWebhook, local, { name: "Mine", url }),
    () => execute(updateWebhook, local, { id, name: "Mine" }),
    () => execute(removeReceiver, local, { id }),
    () => execute(testReceiver, local, { id }),
    () => execute(retryDelivery, local, { id }),
    () => execute(listReceivers, local, {}),
    () => execute(listDeliveries, local, {}),
  ];
  for (const call of calls) await expect(call()).rejects.toMatchObject({ code: "forbidden" });
  expect(received).toEqual([]);

  const mistakes = { url: "smtp://127.0.0.1", namespaces: ["missing"], botSecret: "only for two formats" };
  for (const [field, value] of Object.entries(mistakes))
    await expect(addWebhook({ [field]: value })).rejects.toMatchObject({ fields: [{ field }] });
  await expect(execute(setMailServer, COMMAND_LINE, { url })).rejects.toMatchObject({
    fields: [{ field: "url" }],
  });
});

test("the last delivery that was tried tells how its receiver is doing", async () => {
  let status = 500;
  await addWebhook({}, { answer: (_, response) => response.writeHead(status).end() });
  const last = async () => (await execute(listReceivers, COMMAND_LINE, {})).items[0]!.lastDelivery;
  await tell();
  expect(await last()).toBeNull();
  await deliver();
  await tell();
  expect(await last()).toEqual({ cause: "The webhook responded with 500." });
  status = 204;
  await deliver();
  expect(await last()).toEqual({ cause: null });
});
