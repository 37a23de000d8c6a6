import { setTimeout as sleep } from "node:timers/promises";

import { LRUCache } from "lru-cache";
import { z } from "zod";

import { CallError } from "@/lib/engine/sandbox/channel";
import { isObject, type Json, stringifyJson } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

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
        const params = { name, response: text.slice(0, 300) };
        throw new CallError(
          "failed",
          status < 300
            ? msg("webhook_call_refused", "The webhook {name} refused the message: {response}", params)
            : msg(
                "webhook_call_error_status",
                "The webhook {name} responded with status {status}: {response}",
                { ...params, status },
              ),
        );
      };
    },
  });
}

/** Wraps text, or an object's `text`, in the chat service's format. A message already in that format is unchanged. */
function toMessage(body: Json, name: string, { format }: Connection): Json {
  const chat = chatFormatOf(format);
  if (!chat || (isObject(body) && (!chat.typeField || chat.typeField in body))) return body;
  const text = isObject(body) ? body.text : body;
  if (typeof text !== "string" || !text.trim())
    throw new CallError(
      "invalid_input",
      msg(
        "webhook_message_format",
        "{name} is a {service} webhook. Send it text, an object with a text field, or a message in {service}'s own format.",
        { name, service: chat.label },
      ),
    );
  const bytes = Buffer.byteLength(text);
  if (chat.maxTextBytes && bytes > chat.maxTextBytes)
    throw new CallError(
      "invalid_input",
      msg(
        "webhook_message_too_long",
        "{name} is a {service} webhook, which accepts up to {max} bytes of text. This message has {bytes}.",
        { name, service: chat.label, max: chat.maxTextBytes, bytes },
      ),
    );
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
        msg(
          "webhook_stopped_while_waiting",
          "The run was stopped while this message waited for the webhook's rate limit.",
        ),
      );
    });
  }
}
