import { setTimeout as sleep } from "node:timers/promises";

import { LRUCache } from "lru-cache";
import { z } from "zod";

import { CallError } from "@/lib/engine/sandbox/channel";
import { isObject, type Json, stringifyJson } from "@/lib/platform/json/json";

import type { Connection } from "../connection";
import { jsonContent, textContent } from "../content/content";
import { type CallContext, parseCallArgs } from "../request";
import { chatFormatOf, delayBeforePost, appendPostTime } from "./chat-formats";
import { prepareRoute } from "./web-route";
import { postToWebhook } from "./webhook-post";

const post = z.object({
  connection: z.string().max(100),
  body: z.custom<Json>((body) => body !== undefined),
});

export function callWebhook(args: unknown, { stopped, submit }: CallContext): Promise<Json> {
  const { connection: name, body } = parseCallArgs(post, args);
  return submit({
    capability: "webhook.send",
    targets: [name],
    detail: stringifyJson(body, 2),
    content: () => jsonContent(stringifyJson(body)) ?? [textContent("body", "", stringifyJson(body, 2))],
    through: { service: "webhook", name },
    dryRunReply: { status: 200, text: "{}" },
    async prepare(webhook) {
      const message = toMessage(body, name, webhook);
      await prepareRoute(webhook.url);
      return async (receipt) => {
        await waitForRateLimit(webhook, stopped);
        const { status, text, isAccepted } = await postToWebhook(webhook, message, {
          signal: stopped,
          receipt,
        });
        if (isAccepted) return { status, text };
        const answered = status < 300 ? "refused the message" : `answered ${status}`;
        throw new CallError("failed", `The webhook ${name} ${answered}: ${text.slice(0, 300)}`);
      };
    },
  });
}

/** Wraps text, or an object's `text`, in the chat service's format. A message already in that format is unchanged. */
function toMessage(body: Json, name: string, { format }: Connection): Json {
  const chat = chatFormatOf(format);
  if (!chat || (isObject(body) && (!chat.typeField || chat.typeField in body))) return body;
  const text = isObject(body) ? body.text : body;
  const refuse = (why: string) =>
    new CallError("invalid_input", `${name} is a ${chat.label} webhook, ${why}.`);
  if (typeof text !== "string" || !text.trim())
    throw refuse(
      `so send it a text, an object with a text field, or a message in ${chat.label}'s own format`,
    );
  const bytes = Buffer.byteLength(text);
  if (chat.maxTextBytes && bytes > chat.maxTextBytes)
    throw refuse(`which takes ${chat.maxTextBytes} bytes of text, and this message has ${bytes}`);
  return chat.textMessage(text);
}

/** When this process last posted to each chat webhook. */
const recentPosts = new LRUCache<string, number[]>({ max: 1000 });

/** Exceeding a rate limit blocks the bot for minutes, so a skill that posts in a loop is slowed down instead. */
async function waitForRateLimit({ url, format }: Connection, stopped: AbortSignal): Promise<void> {
  const limits = chatFormatOf(format)?.rateLimits ?? [];
  while (limits.length > 0) {
    const [postedAt, now] = [recentPosts.get(url.href) ?? [], performance.now()];
    const delay = delayBeforePost(limits, postedAt, now);
    if (delay === 0) return void recentPosts.set(url.href, appendPostTime(limits, postedAt, now));
    await sleep(delay, null, { signal: stopped }).catch(() => {
      throw new CallError(
        "failed",
        "The run was stopped while this post waited for the webhook's rate limit.",
      );
    });
  }
}
