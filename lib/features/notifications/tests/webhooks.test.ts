import { createHmac } from "node:crypto";

import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";

import { database } from "@/lib/platform/database/database";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { inEnglish } from "@/lib/platform/messages/translator";
import { withDatabase } from "@/lib/testing/database";
import {
  addWebhook,
  deliver,
  deliveries,
  LINK,
  NOTICE,
  skipTheWait,
  tell,
} from "@/lib/testing/notifications";
import { addNamespace } from "@/lib/testing/people";
import { startWeb } from "@/lib/testing/servers";

import { KIND_NAMES } from "../shared/kinds";
import { notify } from "../shared/notify";
import { testReceiver } from "../test-receiver";
import { updateWebhook } from "../update-webhook";

withDatabase();

describe("a webhook", () => {
  test("gets each kind's title and link, signed as the official library expects, and nothing that was rolled back", async () => {
    const { received, signingSecret } = await addWebhook();
    const undone = database().$transaction(async (tx) => {
      await notify(tx, [], NOTICE);
      throw new Error("undone");
    });
    await expect(undone).rejects.toThrow("undone");
    for (const kind of KIND_NAMES)
      await tell({ kind, title: "Yours", sharedTitle: "周报 waits", body: "Stays" });
    expect(received).toEqual([]);
    await deliver();

    const verified = (secret: string) =>
      received.map(({ body, headers }) =>
        new Webhook(secret).verify(body, headers as Record<string, string>),
      );
    expect(verified(signingSecret)).toEqual(
      KIND_NAMES.map((type) => ({
        type,
        timestamp: expect.any(String),
        data: { namespace: "default", title: "周报 waits", url: LINK },
      })),
    );
    expect(() => verified(`whsec_${btoa("another secret")}`)).toThrow("No matching signature");
  });

  test("hears of its kinds alone, and of a private namespace only if it names it", async () => {
    await addNamespace("hush", "private");
    const [open, named, reports] = [
      await addWebhook(),
      await addWebhook({ namespaces: ["hush"] }),
      await addWebhook(),
    ];
    await execute(updateWebhook, COMMAND_LINE, { id: reports.id, kinds: ["report_ready"] });
    await tell();
    await tell({ namespace: "hush" });
    await tell({ kind: "report_ready", namespace: null });
    await deliver();
    expect([open, named, reports].map(({ bodies }) => bodies().map(({ data }) => data.namespace))).toEqual([
      ["default", null],
      ["hush", null],
      [null],
    ]);
    expect(await deliveries()).toHaveLength(5);
  });

  test("in Slack's format has plain text and one link", async () => {
    const { bodies } = await addWebhook({ format: "slack" });
    await tell({ title: "R&D <!channel>" });
    await deliver();
    expect(bodies()).toMatchObject([
      {
        text: "R&amp;D ‹!channel›",
        blocks: [
          { text: { type: "plain_text", text: "R&amp;D ‹!channel›" } },
          { text: { type: "mrkdwn", text: `<${LINK}|Open in Skillyard>` } },
        ],
      },
    ]);
  });

  test("in Feishu's format is signed in its body, and fails on a code that comes with HTTP 200", async () => {
    const { bodies } = await addWebhook(
      { format: "feishu", botSecret: "made-up" },
      {
        answer({ body }, response) {
          const { timestamp, sign } = JSON.parse(body);
          const isSigned =
            /^\d{10}$/.test(timestamp) &&
            sign === createHmac("sha256", `${timestamp}\nmade-up`).digest("base64");
          response.end(
            JSON.stringify(isSigned ? { code: 0, msg: "success" } : { code: 19021, msg: "sign match fail" }),
          );
        },
      },
    );
    const refusing = await addWebhook(
      { format: "feishu" },
      { answer: (_, response) => response.end('{"code":19021}') },
    );
    await tell();
    await deliver();
    expect(bodies()[0]).toMatchObject({
      msg_type: "post",
      content: {
        post: {
          zh_cn: { content: [[{ tag: "text", text: inEnglish(NOTICE.title) }], [{ tag: "a", href: LINK }]] },
        },
      },
    });
    expect(await deliveries({ status: "sent" })).toHaveLength(1);
    expect(refusing.bodies()[0]).not.toHaveProperty("sign");
    expect(await deliveries({ receiver: refusing.id })).toMatchObject([
      { status: "pending", cause: 'The webhook responded with 200: {"code":19021}' },
    ]);
  });

  test("in DingTalk's format is signed in its address, and fails likewise", async () => {
    const answers = ['{"errcode":310000,"errmsg":"sign not match"}', "<html>", '{"errcode":0,"errmsg":"ok"}'];
    const { received, bodies } = await addWebhook(
      { format: "dingtalk", botSecret: "SEC-made-up" },
      { answer: (_, response) => response.end(answers.shift()) },
    );
    await tell();
    for (const cause of [expect.stringContaining("310000"), "The webhook responded with 200: <html>", null]) {
      await deliver();
      expect(await deliveries()).toMatchObject([{ cause, status: cause ? "pending" : "sent" }]);
      await skipTheWait();
    }
    const query = Object.fromEntries(new URL(received[0]!.path, LINK).searchParams);
    expect(query).toEqual({
      access_token: "made-up-token",
      timestamp: expect.stringMatching(/^\d{13}$/),
      sign: createHmac("sha256", "SEC-made-up").update(`${query.timestamp}\nSEC-made-up`).digest("base64"),
    });
    expect(bodies()[0]).toEqual({
      msgtype: "text",
      text: { content: `${inEnglish(NOTICE.title)}\nOpen in Skillyard: ${LINK}` },
      at: { isAtAll: false },
    });
  });

  test("follows no redirect, and reaches no private address that is not allowed", async () => {
    const elsewhere = await startWeb();
    const moved = await addWebhook(
      {},
      { answer: (_, response) => response.writeHead(307, { location: elsewhere.url }).end() },
    );
    const barred = await addWebhook({}, { isAllowed: false });
    const causeAt = async ({ id }: { id: string }) =>
      (await execute(testReceiver, COMMAND_LINE, { id })).cause;
    expect(await causeAt(moved)).toBe("The webhook responded with 307. Redirects are not followed.");
    expect(await causeAt(barred)).toContain("SKILLYARD_ALLOW_PRIVATE_HOSTS");
    expect([...elsewhere.received, ...barred.received]).toEqual([]);
    expect(await deliveries({ status: "failed" })).toHaveLength(2);
  });
});
