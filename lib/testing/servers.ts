// Real servers on loopback, each for one test. Starting one also allows its address to skills.

import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import type { AddressInfo, Server } from "node:net";
import { buffer } from "node:stream/consumers";

import pg from "pg";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";
import { inject, onTestFinished, vi } from "vitest";

import { newSecret } from "@/lib/platform/ids";

import { createDatabase } from "./database";

/** For 127.0.0.1 alone, and trusted through NODE_EXTRA_CA_CERTS. */
const certificate = () => ({
  key: inject("tlsKey"),
  cert: fs.readFileSync(process.env.NODE_EXTRA_CA_CERTS!),
});

export function setEnv(name: string, value: string): void {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function allowPrivate(host: string): void {
  setEnv("SKILLYARD_ALLOW_PRIVATE_HOSTS", `${process.env.SKILLYARD_ALLOW_PRIVATE_HOSTS ?? ""},${host}`);
}

async function listen(server: Server, isAllowed = true): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  if (isAllowed) allowPrivate(host);
  return host;
}

interface Received {
  method: string;
  path: string;
  headers: http.IncomingHttpHeaders;
  body: string;
}

type Answer = (request: Received, response: http.ServerResponse) => unknown;

/** By default it answers with what it was sent. */
export async function startWeb({
  answer = ((request, response) => response.end(JSON.stringify(request))) as Answer,
  secure = true,
  isAllowed = true,
} = {}) {
  const received: Received[] = [];
  const server = secure ? https.createServer(certificate()) : http.createServer();
  const respond = async (incoming: http.IncomingMessage, response: http.ServerResponse) => {
    const request = {
      method: incoming.method!,
      path: incoming.url!,
      headers: incoming.headers,
      body: String(await buffer(incoming)),
    };
    received.push(request);
    await answer(request, response);
  };
  server.on("request", (incoming, response) => void respond(incoming, response));
  const host = await listen(server, isAllowed);
  onTestFinished(() => server.closeAllConnections());
  return { host, url: `${secure ? "https" : "http"}://${host}`, received };
}

/**
 * It insists on TLS and a password, and refuses any address that starts with "nobody". Like Google's relay, it turns
 * away a client that calls itself [127.0.0.1].
 */
export async function startMail({
  secure = false,
  tls = certificate() as { key: string; cert: string | Buffer },
  hangsAt = null as "RCPT" | "DATA" | null,
} = {}) {
  const received: (Omit<Email, "sender"> & { sender: string; recipients: string[] })[] = [];
  const greetings: string[] = [];
  let [connections, isHanging] = [0, false];
  const smtp = new SMTPServer({
    ...tls,
    secure,
    disableReverseLookup: true,
    onConnect: (_, done) => (connections++, done()),
    onAuth({ username, password }, { hostNameAppearsAs }, done) {
      greetings.push(hostNameAppearsAs);
      if (hostNameAppearsAs === "[127.0.0.1]")
        done(Object.assign(new Error("Try again later"), { responseCode: 421 }));
      else if (password === "p@ss/word") done(null, { user: username });
      else done(new Error("Wrong password"));
    },
    onRcptTo: ({ address }, _, done) =>
      (isHanging = hangsAt === "RCPT") ||
      done(address.startsWith("nobody") ? new Error("No such person") : null),
    onData(stream, { envelope }, done) {
      if (hangsAt === "DATA") return void stream.resume().on("end", () => (isHanging = true));
      const addresses = {
        sender: (envelope.mailFrom as { address: string }).address,
        recipients: envelope.rcptTo.map(({ address }) => address),
      };
      buffer(stream)
        .then((raw) => PostalMime.parse(raw))
        .then((email) => (received.push({ ...email, ...addresses }), done()), done);
    },
  }).on("error", () => {});
  const host = await listen(smtp.server);
  return {
    url: `${secure ? "smtps" : "smtp"}://mailer:p%40ss%2Fword@${host}?from=bot+skills@example.com`,
    received,
    greetings,
    connections: () => connections,
    isHanging: () => isHanging,
  };
}

/** Speaks OpenAI's protocol, and gives these answers in turn. It shows nothing about a model's quality. */
export async function startModel(...answers: (string | Answer)[]) {
  const web = await startWeb({
    secure: false,
    isAllowed: false,
    answer(request, response) {
      const answer = answers[Math.min(web.received.length, answers.length) - 1]!;
      response.setHeader("content-type", "application/json");
      if (typeof answer !== "string") return answer(request, response);
      return response.end(
        JSON.stringify({
          choices: [{ finish_reason: "stop", message: { role: "assistant", content: answer } }],
        }),
      );
    },
  });
  const settings = {
    SKILLYARD_CHAT_MODEL: "test-model",
    OPENAI_BASE_URL: `${web.url}/v1`,
    OPENAI_API_KEY: "a-made-up-key",
  };
  for (const [name, value] of Object.entries(settings)) setEnv(name, value);
  return { received: web.received, asked: (): any[] => web.received.map(({ body }) => JSON.parse(body)) };
}

/** Plays an embedding model that knows only these topics. While `isDown`, it answers 429. */
export async function startEmbeddingModel(...topics: RegExp[]) {
  const model = { isDown: false, texts: new Array<string>() };
  const web = await startWeb({
    answer({ body }, response) {
      const texts: string[] = JSON.parse(body).input;
      model.texts.push(...texts);
      const data = texts.map((text, index) => ({
        index,
        // As with a real model, all texts have much in common, and each has something of its own.
        embedding: [
          30,
          ...topics.map((topic) => (topic.test(text) ? 30 : 0)),
          ...Array.from(createHash("sha512").update(text).digest(), (byte) => byte / 128 - 1),
        ],
      }));
      response
        .writeHead(model.isDown ? 429 : 200, { "content-type": "application/json" })
        .end(JSON.stringify({ data: data.toReversed() }));
    },
  });
  setEnv("OPENAI_BASE_URL", web.url);
  setEnv("SKILLYARD_EMBEDDING_MODEL", "first");
  return model;
}

/** A team's own database, with an ordinary role that may change all of it. */
export async function startTeamDatabase(setUp: string) {
  const superuserUrl = await createDatabase("template0");
  const url = Object.assign(new URL(superuserUrl), {
    username: `team_${newSecret()}`,
    password: "team-password",
  });
  const client = new pg.Client(superuserUrl);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`CREATE ROLE ${url.username} LOGIN PASSWORD '${url.password}'; GRANT ALL ON SCHEMA public TO ${url.username};
    SET ROLE ${url.username}; ${setUp}; RESET ROLE`);
  allowPrivate(url.host);
  return { url: url.href, superuserUrl, rows: async (sql: string) => (await client.query(sql)).rows };
}
