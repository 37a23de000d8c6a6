// Inside the jail: a function's second argument. The broker checks every call, its arguments included.

import fs from "node:fs";
import path from "node:path";

import { cloneJson, type Json } from "@/lib/platform/json/json";

import { call } from "./channel";

/** JSON would turn bytes into an object. */
function toParameter(value: unknown): unknown {
  if (value instanceof Uint8Array) return `\\x${Buffer.from(value).toString("hex")}`;
  return Array.isArray(value) ? value.map(toParameter) : value;
}

/** Postgres's ids for the types bytea and timestamptz. */
const [BYTES, TIME] = [17, 1184];

/** Both arrive as text, which Postgres reads by its place in the statement. MySQL must be told what it is. */
function hintOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(hintOf);
  return value instanceof Uint8Array ? BYTES : value instanceof Date ? TIME : 0;
}

function toArguments(values: unknown[]): object {
  const hints = values.map(hintOf);
  return { params: values.map(toParameter), ...(hints.flat(Infinity).some(Boolean) && { hints }) };
}

function toAttachment(file: string): object {
  return { name: path.basename(file), base64: fs.readFileSync(file, "base64") };
}

export const capabilities = {
  db: {
    query: async (connection: unknown, sql: unknown, params: unknown[] = []) =>
      call("db.query", { connection, sql, ...toArguments(params) }),
  },
  mail: {
    send: async (to: unknown, subject: unknown, text: unknown, { attachments = [] as string[] } = {}) =>
      call("mail.send", { to, subject, text, attachments: attachments.map(toAttachment) }),
  },
  webhook: { send: async (connection: unknown, body: unknown) => call("webhook.send", { connection, body }) },
  inbox: { send: async (to: unknown, text: unknown) => call("inbox.send", { to, text }) },
  llm: { chat: async (messages: unknown) => call("llm.chat", { messages }) },
  state: {
    get: async (key: unknown, otherwise: unknown = null) => (await call("state.get", { key })) ?? otherwise,
    async set(key: unknown, value: unknown) {
      await call("state.set", { key, value });
    },
    /** `change` is called again if another run wrote the key meanwhile. */
    async update(key: unknown, change: (value: unknown) => unknown, otherwise: unknown = null) {
      for (;;) {
        const seen = await call("state.get", { key });
        const value = await change(seen === null ? structuredClone(otherwise) : cloneJson(seen as Json));
        if (value === undefined)
          throw new TypeError("state.update needs a function that returns the new value");
        if (await call("state.set", { key, value, seen })) return value;
      }
    },
  },
};
