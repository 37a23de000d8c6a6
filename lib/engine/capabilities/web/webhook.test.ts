import { createHmac } from "node:crypto";

import { expect, test } from "vitest";

import { setConnection } from "@/lib/features/connections/set-connection";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { dumpTables, sql, withDatabase } from "@/lib/testing/database";
import { addConnection, nodeSkill, runnerOf } from "@/lib/testing/runs";
import { startWeb } from "@/lib/testing/servers";

import { CHAT_FORMATS, delayBeforePost } from "./chat-formats";

withDatabase();

const POSTER = { permissions: { allow: ["webhook.send"], connections: ["chat"] } };
const CHAT = { namespace: "default", name: "chat" };

/** Like the real services, it answers 200 whatever it thinks of a message. */
function startBot() {
  return startWeb({
    answer({ body, path }, response) {
      const code = body.includes("spam") ? 310000 : 0;
      const isOlderFeishu = path === "/feishu" && code === 0;
      response.end(JSON.stringify(isOlderFeishu ? { StatusCode: 0 } : { code, errcode: code }));
    },
  });
}

test("a text is posted in its connection's format, and a refusal with HTTP 200 fails the call", async () => {
  const bot = await startBot();
  const code = `await webhook.send("chat", { text: "周报 <@all>", report: {} });
    return webhook.send("chat", "spam <!here>").then(() => "sent", ({ message }) => message);`;
  const run = await runnerOf(nodeSkill(POSTER, code));
  for (const [format, body] of [
    ["feishu", { msg_type: "text", content: { text: "周报 <\u200b@all>" } }],
    ["dingtalk", { msgtype: "text", text: { content: "周报 <@all>" }, at: { isAtAll: false } }],
    ["wecom", { msgtype: "text", text: { content: "周报 <\u200b@all>" } }],
  ] as const) {
    await execute(setConnection, COMMAND_LINE, { ...CHAT, url: `${bot.url}/${format}`, format });
    expect(await run()).toMatchObject({
      result: { data: expect.stringMatching(/chat refused the message: .*310000/) },
      effects: [{ outcome: "delivered" }, { outcome: "failed", error: expect.stringContaining("310000") }],
    });
    expect(JSON.parse(bot.received.at(-2)!.body)).toEqual(body);
  }
  await execute(setConnection, COMMAND_LINE, { ...CHAT, url: bot.url, format: "slack" });
  expect((await run()).result?.data).toBe("sent");
  expect(bot.received.at(-1)!.body).toBe('{"text":"spam &lt;!here&gt;"}');
});

test("the format is detected from the URL, also for older connections, and a native message is signed and sent unchanged", async () => {
  const bot = await startBot();
  const url = `${bot.url}/robot/send?access_token=made-up-token`;
  expect(await execute(setConnection, COMMAND_LINE, { ...CHAT, url, botSecret: "SECmade-up" })).toMatchObject(
    {
      format: "dingtalk",
    },
  );
  expect(await dumpTables()).not.toContain("SECmade-up");
  await sql("UPDATE connections SET format = NULL");
  const run = await runnerOf(nodeSkill(POSTER, 'return webhook.send("chat", input.body)'));
  const card = { msgtype: "markdown", markdown: { title: "周报", text: "# 周报" } };
  expect((await run({ body: card })).status).toBe("succeeded");
  const [{ path, body }] = bot.received as [{ path: string; body: string }];
  const query = new URL(path, bot.url).searchParams;
  expect([JSON.parse(body), query.get("sign")]).toEqual([
    card,
    createHmac("sha256", "SECmade-up")
      .update(`${query.get("timestamp")}\nSECmade-up`)
      .digest("base64"),
  ]);

  expect(await run({ body: { total: 5 } }, { dryRun: true })).toMatchObject({
    error: { message: expect.stringContaining("chat is a DingTalk webhook. Send it text") },
    effects: [],
  });
  await addConnection("chat", `${bot.url}/cgi-bin/webhook/send?key=made-up`);
  expect((await run({ body: "周".repeat(700) }, { dryRun: true })).error?.message).toContain(
    "2048 bytes of text. This message has 2100",
  );
});

test.each([
  [{ url: "https://example.com/hook", botSecret: "made-up" }, "botSecret: Only Feishu and DingTalk"],
  [{ url: "postgresql://a@db.example.com/x", format: "slack" as const }, "format: Only webhooks"],
])("a connection refuses what doesn't fit its kind: %j", async (fields, message) => {
  await expect(execute(setConnection, COMMAND_LINE, { ...CHAT, ...fields })).rejects.toThrow(message);
});

test("a post waits until all of a service's rate limits allow it", () => {
  const { rateLimits } = CHAT_FORMATS.feishu;
  const posts = (count: number, everyMs: number) => Array.from({ length: count }, (_, at) => at * everyMs);
  expect(delayBeforePost(rateLimits, posts(4, 10), 50)).toBe(0);
  expect(delayBeforePost(rateLimits, posts(5, 10), 50)).toBe(1950);
  expect(delayBeforePost(rateLimits, posts(100, 500), 50_000)).toBe(11_000);
});
