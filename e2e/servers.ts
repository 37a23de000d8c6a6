// Real servers on loopback, which a test closes through `stop`.

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo, Server } from "node:net";
import { buffer, text } from "node:stream/consumers";

import Provider from "oidc-provider";
import PostalMime from "postal-mime";
import { generate } from "selfsigned";
import { SMTPServer } from "smtp-server";

async function listen(server: Server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { port: (server.address() as AddressInfo).port, stop: () => void server.close() };
}

/** Ends TLS and passes on the Host header, and no more, which is all that the manual asks of a proxy. */
export async function startTlsProxy(target: string) {
  const { private: key, cert } = await generate([{ name: "commonName", value: "127.0.0.1" }], {
    algorithm: "sha256",
  });
  const server = https.createServer({ key, cert }, (request, response) => {
    const { method, headers, url: path } = request;
    const onward = http.request(target, { method, headers, path, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  const { port, stop } = await listen(server);
  return { url: `https://127.0.0.1:${port}`, stop };
}

/** An OpenID provider that insists on PKCE. Whoever comes to it is `user`, without being asked. */
export async function startIssuer(consoleUrl: string) {
  const server = http.createServer();
  const { port, stop } = await listen(server);
  // Another site than the console's, as a real one is.
  const url = `http://localhost:${port}`;
  const client = { client_id: "skillyard", client_secret: "a made-up client secret" };
  const issuer = {
    url,
    stop,
    user: { sub: "" } as { sub: string; [claim: string]: unknown },
    settings: {
      SKILLYARD_OIDC_ISSUER: url,
      SKILLYARD_OIDC_CLIENT_ID: client.client_id,
      SKILLYARD_OIDC_CLIENT_SECRET: client.client_secret,
    },
  };
  const provider = new Provider(url, {
    clients: [{ ...client, redirect_uris: [`${consoleUrl}/api/auth/callback/oidc`] }],
    claims: { email: ["email", "email_verified"], profile: ["name", "groups"] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, accountId) => ({ accountId, claims: () => issuer.user }),
  });
  const consent = async (request: http.IncomingMessage, response: http.ServerResponse) => {
    const accountId = issuer.user.sub;
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  };
  const serve = provider.callback();
  server.on(
    "request",
    (request, response) =>
      void (request.url!.startsWith("/interaction/") ? consent : serve)(request, response),
  );
  return issuer;
}

export async function startMailbox() {
  const texts: string[] = [];
  const smtp = new SMTPServer({
    disabledCommands: ["STARTTLS", "AUTH"],
    disableReverseLookup: true,
    onData: (stream, _, done) =>
      void buffer(stream)
        .then((raw) => PostalMime.parse(raw))
        .then((mail) => (texts.push(mail.text!), done()), done),
  });
  const { port, stop } = await listen(smtp.server);
  return { host: `127.0.0.1:${port}`, texts, stop };
}

/** Plays a chat model. `answer` gets each request's body. */
export async function startModel(
  answer: (request: { body: string }, response: http.ServerResponse) => unknown,
) {
  const server = http.createServer(
    (request, response) => void text(request).then((body) => answer({ body }, response)),
  );
  const { port, stop } = await listen(server);
  return {
    settings: { SKILLYARD_CHAT_MODEL: "stand-in", OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1` },
    stop,
  };
}
