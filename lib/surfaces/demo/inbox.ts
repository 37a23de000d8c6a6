// A mail server and a webhook endpoint on loopback. They forward nothing, and keep the latest messages for a page.

import { once } from "node:events";
import http from "node:http";
import type { AddressInfo, Server } from "node:net";
import { buffer, text } from "node:stream/consumers";

import { attempt } from "es-toolkit";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";

import { matchLanguage, translatorFor } from "@/lib/platform/messages/languages";
import { listOf, phrase } from "@/lib/platform/messages/message";

import { type ReceivedMessage, renderInbox } from "./inbox-page";

const MAX_MESSAGES = 200;

export interface DemoInbox {
  /** Accepts a webhook POST at any path. A GET shows the messages received. */
  url: string;
  mailUrl: string;
  stop: () => Promise<void>;
}

export async function startInbox(consoleUrl: string): Promise<DemoInbox> {
  const messages: ReceivedMessage[] = [];
  const keep = (message: ReceivedMessage) => {
    messages.unshift(message);
    messages.splice(MAX_MESSAGES);
  };

  const mail = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData(stream, { envelope }, done) {
      const to = envelope.rcptTo.map(({ address }) => address);
      buffer(stream)
        .then(async (raw) => keep(await readMail(to, raw)))
        .then(() => done(), done);
    },
  }).on("error", () => {});

  const web = http.createServer((request, response) => {
    if (request.headers.host !== hostOf(web)) response.writeHead(421).end();
    else if (request.method === "POST")
      readWebhook(request)
        .then(keep)
        .then(
          () => response.end("{}"),
          () => response.destroy(),
        );
    else
      response
        .writeHead(200, {
          "Content-Type": "text/html; charset=utf-8",
          "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
        })
        .end(
          renderInbox(
            translatorFor(matchLanguage(request.headers["accept-language"] ?? null)),
            messages,
            consoleUrl,
          ),
        );
  });

  for (const server of [mail.server, web]) await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://${hostOf(web)}`,
    mailUrl: `smtp://${hostOf(mail.server)}?from=skillyard@example.com`,
    async stop() {
      web.close().closeAllConnections();
      await new Promise<void>((resolve) => mail.close(resolve));
    },
  };
}

function hostOf(server: Server): string {
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function readMail(to: string[], raw: Buffer): Promise<ReceivedMessage> {
  const email = await PostalMime.parse(raw, { attachmentEncoding: "base64" });
  return {
    at: new Date(),
    heading: phrase("Email to {recipients}", { recipients: listOf(to) }),
    subject: email.subject,
    body: email.text ?? email.html ?? "",
    files: email.attachments.map(({ filename, content }) => ({
      name: filename ?? "attachment",
      base64: content as string,
    })),
  };
}

async function readWebhook(request: http.IncomingMessage): Promise<ReceivedMessage> {
  const raw = await text(request);
  const [, indented] = attempt(() => JSON.stringify(JSON.parse(raw), null, 2));
  return {
    at: new Date(),
    heading: phrase("Webhook to {path}", { path: request.url ?? "/" }),
    body: indented ?? raw,
    files: [],
  };
}
