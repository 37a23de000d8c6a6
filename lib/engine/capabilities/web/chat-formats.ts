// Each chat service's webhook: its message format, error codes and rate limits.

import { createHmac } from "node:crypto";

import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, phrase } from "@/lib/platform/messages/message";

export const CHAT_FORMAT_NAMES = ["slack", "feishu", "dingtalk", "wecom"] as const;
export type ChatFormatName = (typeof CHAT_FORMAT_NAMES)[number];

export interface RateLimit {
  posts: number;
  seconds: number;
}

interface ChatFormat {
  label: Message;
  /** Matches a webhook's host and path. For a service that can be self-hosted, only the path is matched. */
  address: RegExp;
  /** A message that shows this text as it is, and mentions nobody. */
  textMessage: (text: string) => JsonObject;
  maxTextBytes?: number;
  /** The field that marks a message as already in the service's format. Slack accepts `{text}` and needs none. */
  typeField?: string;
  /** For a service that always answers HTTP 200: the response has one of these fields, which is 0 on success. */
  codeFields?: string[];
  sign?: (secret: string) => { fields?: JsonObject; query?: Record<string, string> };
  rateLimits: RateLimit[];
  /** The error codes that mean "rate limit exceeded", and how long the service then refuses all posts. */
  block?: { codes: number[]; seconds: number };
}

export const CHAT_FORMATS: Record<ChatFormatName, ChatFormat> = {
  slack: {
    label: phrase("Slack"),
    address: /^hooks\.slack(-gov)?\.com\/services\//,
    textMessage: (text) => ({ text: escapeForSlack(text) }),
    // Slack allows bursts, and answers 429 with the time to wait.
    rateLimits: [],
  },
  feishu: {
    label: phrase("Feishu"),
    address: /\/open-apis\/bot\/v2\/hook\//,
    textMessage: (text) => ({ msg_type: "text", content: { text: withoutMentions(text) } }),
    typeField: "msg_type",
    // Older servers answer a success with `StatusCode` alone.
    codeFields: ["code", "StatusCode"],
    sign(secret) {
      const timestamp = String(Math.floor(Date.now() / 1000));
      // Feishu uses the timestamp and secret as the HMAC key, and signs an empty message.
      return { fields: { timestamp, sign: hmac(`${timestamp}\n${secret}`, "") } };
    },
    rateLimits: [
      { posts: 5, seconds: 1 },
      { posts: 100, seconds: 60 },
    ],
    block: { codes: [11232], seconds: 60 },
  },
  dingtalk: {
    label: phrase("DingTalk"),
    address: /\/robot\/send$/,
    textMessage: (content) => ({ msgtype: "text", text: { content }, at: { isAtAll: false } }),
    typeField: "msgtype",
    codeFields: ["errcode"],
    sign(secret) {
      const timestamp = String(Date.now());
      return { query: { timestamp, sign: hmac(secret, `${timestamp}\n${secret}`) } };
    },
    rateLimits: [{ posts: 20, seconds: 60 }],
    block: { codes: [130101, 410100], seconds: 600 },
  },
  wecom: {
    label: phrase("WeCom"),
    address: /\/cgi-bin\/webhook\/send$/,
    textMessage: (text) => ({ msgtype: "text", text: { content: withoutMentions(text) } }),
    maxTextBytes: 2048,
    typeField: "msgtype",
    codeFields: ["errcode"],
    rateLimits: [{ posts: 20, seconds: 60 }],
    block: { codes: [45009], seconds: 60 },
  },
};

/** Undefined if the name is not a chat service, such as "plain". */
export function chatFormatOf(name: string | null): ChatFormat | undefined {
  return Object.entries(CHAT_FORMATS).find(([each]) => each === name)?.[1];
}

export function detectChatFormat({ hostname, pathname }: URL): ChatFormatName | undefined {
  return CHAT_FORMAT_NAMES.find((name) => CHAT_FORMATS[name].address.test(hostname + pathname));
}

/** Added to each rate-limit window, because network delays vary. */
const MARGIN_MS = 1000;

/** How many milliseconds the next post must wait, given the times of earlier ones, oldest first. */
export function delayBeforePost(limits: RateLimit[], postedAt: number[], now: number): number {
  const freeAt = limits.map(
    ({ posts, seconds }) => (postedAt.at(-posts) ?? -Infinity) + seconds * 1000 + MARGIN_MS,
  );
  return Math.max(now, ...freeAt) - now;
}

/** Adds a post's time, and drops the old times that `delayBeforePost` no longer needs. */
export function appendPostTime<Time>(limits: RateLimit[], postedAt: Time[], now: Time): Time[] {
  return [...postedAt, now].slice(-Math.max(...limits.map(({ posts }) => posts)));
}

export function escapeForSlack(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Feishu reads `<at …>` as a mention even in plain text, and WeCom `<@…>`. A zero-width space stops both. */
function withoutMentions(text: string): string {
  return text.replace(/<(?=at\s|@)/gi, "<\u200b");
}

function hmac(key: string, text: string): string {
  return createHmac("sha256", key).update(text).digest("base64");
}
