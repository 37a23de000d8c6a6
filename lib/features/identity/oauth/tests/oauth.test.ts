// The whole flow, with the official MCP client and the built command line, against the real handlers.

import fs from "node:fs";
import path from "node:path";

import {
  Client,
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { beforeAll, expect, onTestFinished, test } from "vitest";

import { runJob } from "@/lib/platform/jobs/run-jobs";
import { ANONYMOUS } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";
import { handleMcp } from "@/lib/surfaces/mcp/handle-mcp";
import { handleRegistration, handleRevocation, handleToken } from "@/lib/surfaces/oauth/endpoints";
import { handleMetadata } from "@/lib/surfaces/oauth/metadata";
import { handleRequest } from "@/lib/surfaces/rest/handle-request";
import { newInstance } from "@/lib/testing/command-line";
import { auditTrail, race, sql, withDatabase } from "@/lib/testing/database";
import { echoSkill } from "@/lib/testing/files";
import { connectApp, newAuthorization, REDIRECT_URI } from "@/lib/testing/oauth";
import { addNamespace, addPerson } from "@/lib/testing/people";
import { bearer, rest } from "@/lib/testing/rest";
import { announceThisMachine } from "@/lib/testing/runs";
import { setEnv, startWeb } from "@/lib/testing/servers";
import { addLiveSkill } from "@/lib/testing/skills";

import { stopWorkOfEndedTokens } from "../../jobs/stop-work-of-ended-tokens";
import { setDisabled } from "../../set-disabled";
import { actorOfToken } from "../../shared/authenticate";
import { listTokens } from "../../tokens/list-tokens";
import { revokeToken } from "../../tokens/revoke-token";
import { allowApp } from "../allow-app";
import { getAuthorizationRequest } from "../get-authorization-request";
import { classifyRedirect, isRegistered } from "../internal/redirect-uris";
import { deleteUnusedClients } from "../jobs/delete-unused-clients";
import { endLapsedGrants } from "../jobs/end-lapsed-grants";

withDatabase("file");
beforeAll(async () => {
  await addNamespace("vault", "private");
  await announceThisMachine();
  await addLiveSkill(echoSkill({ name: "parrot", description: "Repeats a phrase." }));
  await addLiveSkill(echoSkill({ name: "payroll", description: "Repeats the payroll." }), "vault");
});

const HANDLERS: [RegExp, (request: Request) => Promise<Response>][] = [
  [/\.well-known/, handleMetadata],
  [/register$/, handleRegistration],
  [/token$/, handleToken],
  [/revoke$/, handleRevocation],
  [/mcp$/, handleMcp],
  [/./, handleRequest],
];

async function startServer() {
  const web = await startWeb({
    secure: false,
    async answer({ method, path, headers, body }, response) {
      const [, handle] = HANDLERS.find(([pattern]) => pattern.test(path))!;
      const answer = await handle(
        new Request(web.url + path, { method, headers: headers as any, body: body || null }),
      );
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.bytes());
    },
  });
  setEnv("SKILLYARD_URL", web.url);
  return web;
}

async function post(handle: typeof handleToken, body: Record<string, string> | string, headers = {}) {
  const content = typeof body === "string" ? body : new URLSearchParams(body);
  const response = await handle(new Request("http://127.0.0.1", { method: "POST", body: content, headers }));
  return { status: response.status, ...((await response.json()) as any) };
}

const register = (metadata: object, headers = {}) =>
  post(handleRegistration, JSON.stringify({ redirect_uris: [REDIRECT_URI], ...metadata }), headers);
const refresh = (client_id: string, { refresh_token }: any) =>
  post(handleToken, { grant_type: "refresh_token", client_id, refresh_token, scope: "read run full" });
const works = async ({ access_token }: any) => (await actorOfToken(access_token)).kind === "person";
const expireAccessTokens = () => sql("UPDATE oauth_secrets SET expires_at = now() WHERE kind = 'access'");

test("guarantees 2 and 3: the official client signs in, sees no private skill, refreshes and is revoked", async () => {
  const { url, received } = await startServer();
  // As people type it, and not as the server calls itself.
  const typed = new URL("/api/mcp", url.replace("127.0.0.1", "localhost"));
  const person = await addPerson("approver", "publisher");
  const saved: Record<string, any> = {};
  const authProvider: OAuthClientProvider = {
    redirectUrl: "http://127.0.0.1:49152/callback",
    clientMetadata: {
      client_name: "Test\u202E agent",
      redirect_uris: [REDIRECT_URI],
      logo_uri: `${url}/trap`,
      jwks_uri: `${url}/trap`,
    },
    state: () => "a state",
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    invalidateCredentials: () => void (saved.tokens = undefined),
    redirectToAuthorization: (address) => void (saved.query = address.search),
  };
  const newTransport = () => new StreamableHTTPClientTransport(typed, { authProvider });
  const [client, first] = [new Client({ name: "test", version: "1" }), newTransport()];
  onTestFinished(() => client.close());
  await expect(client.connect(first)).rejects.toThrow(UnauthorizedError);

  const { query } = saved;
  expect(await execute(getAuthorizationRequest, ANONYMOUS, { query })).toMatchObject({
    name: "Test agent",
    redirect: { address: authProvider.redirectUrl, kind: "loopback" },
    widestScope: "run",
  });
  await expect(execute(allowApp, person, { query, scope: "full" })).rejects.toThrow("didn't ask");
  await expect(execute(allowApp, person, { query, scope: "run", namespaces: ["vault"] })).rejects.toThrow(
    "not found",
  );
  const answer = new URL((await execute(allowApp, person, { query, scope: "run" })).redirectUrl).searchParams;
  expect(Object.fromEntries(answer)).toMatchObject({ state: "a state", iss: url });
  await first.finishAuth(answer);
  await client.connect(newTransport());

  const search = async () =>
    JSON.stringify(
      await client.callTool({
        name: "search_skills",
        arguments: { request: "repeats a phrase or the payroll" },
      }),
    );
  const found = await search();
  expect([found.includes("parrot"), found.includes("vault")]).toEqual([true, false]);
  const agent = bearer(saved.tokens.access_token);
  expect((await rest(agent, "GET /skills/vault/payroll")).status).toBe(404);
  const run = (await rest(agent, "POST /runs", { skill: "default/parrot", input: {} })).body;
  expect((await rest(agent, `POST /runs/${run.id}/decision`, {})).body.reason).toBe("console_only");
  expect((await rest(agent, "POST /skills", {})).body.reason).toBe("token_scope_run");
  await expect(
    execute(allowApp, await actorOfToken(saved.tokens.access_token), { query, scope: "run" }),
  ).rejects.toThrow("console");

  const stored = JSON.stringify(await sql("SELECT * FROM oauth_secrets, oauth_clients, api_tokens"));
  for (const secret of [
    answer.get("code"),
    saved.client.client_secret,
    saved.tokens.access_token,
    saved.tokens.refresh_token,
  ])
    expect(stored).not.toContain(secret.slice(4));

  await expireAccessTokens();
  await runJob(stopWorkOfEndedTokens);
  expect(await search()).toContain("parrot");
  expect((await rest(agent, "GET /me")).status).toBe(401);
  expect((await rest(bearer(saved.tokens.access_token), `GET /runs/${run.id}`)).body.status).toBe("queued");

  const { items } = await execute(listTokens, person, {});
  expect(items).toMatchObject([{ name: "Test agent", scope: "run", app: { redirectUris: [REDIRECT_URI] } }]);
  await execute(revokeToken, person, { id: items[0]!.id });
  await expect(search()).rejects.toThrow(UnauthorizedError);
  expect(await sql("SELECT status FROM runs")).toEqual([{ status: "cancelled" }]);
  expect(received.map(({ path }) => path)).not.toContain("/trap");
});

test("a code needs its client, verifier and redirect address, and a second use revokes the grant", async () => {
  const person = await addPerson("operator");
  const [exchange, other] = [await connectApp(person), await connectApp(person)];
  for (const [change, error] of [
    [{ code_verifier: "" }, "invalid_grant"],
    [{ code_verifier: other.code_verifier }, "invalid_grant"],
    [{ client_id: other.client_id }, "invalid_grant"],
    [{ client_id: "\0" }, "invalid_client"],
    [{ redirect_uri: "http://127.0.0.1/other" }, "invalid_request"],
    [{ resource: "https://example.com/api/mcp" }, "invalid_target"],
    [{ grant_type: "client_credentials" }, "unauthorized_client"],
    [{ grant_type: "refresh_token", refresh_token: exchange.code }, "invalid_grant"],
  ] as const)
    expect(await post(handleToken, { ...exchange, ...change })).toMatchObject({ error });

  const { won } = await race(
    "oauth_secrets",
    [1, 2].map(() => () => post(handleToken, exchange)),
  );
  expect(won.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 400]);
  expect(await works(won.find(({ status }) => status === 200))).toBe(false);

  await sql("UPDATE oauth_secrets SET expires_at = now() - interval '1 second' WHERE kind = 'code'");
  expect(await post(handleToken, other)).toMatchObject({ error: "invalid_grant" });
  await runJob(endLapsedGrants);
  expect((await execute(listTokens, person, {})).items).toEqual([]);
});

test("two refreshes at once both work, a later reuse revokes the grant, and a disabled owner gets nothing", async () => {
  const [person, admin] = [await addPerson("operator"), await addPerson("admin")];
  const exchange = await connectApp(person);
  const id = exchange.client_id;
  const first = await post(handleToken, exchange);
  await execute(setDisabled, admin, { email: person.email, disabled: true });
  expect([await works(first), (await refresh(id, first)).error]).toEqual([false, "invalid_grant"]);
  await execute(setDisabled, admin, { email: person.email, disabled: false });

  const { won } = await race(
    "oauth_secrets",
    [1, 2].map(() => () => refresh(id, first)),
  );
  expect(won).toMatchObject([{ scope: "read run" }, { scope: "read run" }]);
  const latest = await refresh(id, won[0]);
  expect([await works(won[1]), await works(latest)]).toEqual([true, true]);

  await sql("UPDATE oauth_secrets SET used_at = used_at - interval '2 minutes'");
  expect(await refresh(id, won[1])).toMatchObject({ status: 400, error: "invalid_grant" });
  expect([await works(latest), (await refresh(id, latest)).error]).toEqual([false, "invalid_grant"]);
  expect((await auditTrail()).at(-1)).toMatchObject({ action: "oauth.revokeCopied" });
});

test("a bad authorization request gives no code, and only a registered address hears why", async () => {
  const { client_id, client_secret } = await register({});
  const read = (changes: Record<string, string>, more = "") =>
    execute(getAuthorizationRequest, ANONYMOUS, { query: newAuthorization(client_id, changes).query + more });
  await expect(read({ client_id: "https://example.com/client.json" })).rejects.toThrow("isn't registered");
  await expect(read({ redirect_uri: "https://example.com/callback" })).rejects.toThrow("didn't register");
  for (const [changes, error] of [
    [{ code_challenge: "" }, "invalid_request"],
    [{ code_challenge_method: "" }, "invalid_request"],
    [{ code_challenge_method: "plain" }, "invalid_request"],
    [{ response_type: "token" }, "unsupported_response_type"],
    [{ resource: "https://example.com" }, "invalid_target"],
    [{ scope: "openid offline_access" }, "access_denied"],
  ] as const)
    expect((await read(changes)).refusalUrl).toContain(`${REDIRECT_URI}?error=${error}&`);
  expect((await read({}, "&response_type=code")).flaw).toContain("repeated");
  const { query } = newAuthorization(client_id, { code_challenge_method: "plain" });
  await expect(execute(allowApp, await addPerson("viewer"), { query, scope: "read" })).rejects.toThrow(
    "PKCE",
  );

  expect(await post(handleRevocation, { client_id, token: "x" })).toMatchObject({ status: 401 });
  expect(await post(handleRevocation, { client_id, client_secret, token: "x" })).toEqual({ status: 200 });
});

test("behind a proxy, the metadata has the public address, whatever the Host header says", async () => {
  setEnv("SKILLYARD_URL", "https://skills.example.com");
  const read = async (path: string) =>
    (
      await handleMetadata(
        new Request(`http://127.0.0.1:3000${path}`, { headers: { host: "127.0.0.1:3000" } }),
      )
    ).json();
  expect(await read("/.well-known/oauth-protected-resource")).toMatchObject({
    resource: "https://skills.example.com/api/mcp",
  });
  expect(await read("/api/mcp/.well-known/openid-configuration")).toMatchObject({
    issuer: "https://skills.example.com",
  });
});

test("redirect addresses are classified, and only loopback may change its port", () => {
  const allowed = [
    "http://[::1]:5/cb",
    "https://example.com/cb?a=b",
    "cursor://anysphere.cursor-mcp/oauth/callback",
  ];
  expect(allowed.map(classifyRedirect)).toEqual(["loopback", "web", "app"]);
  const refused = [
    "http://example.com",
    "http://localhost.example.com",
    "JavaScript:alert(1)",
    "data:,a",
    "/cb",
    "https://a@example.com",
    "https://example.com/#",
    "java\nscript:1",
  ];
  expect(refused.filter(classifyRedirect)).toEqual([]);
  const asked = ["http://[::1]:6/cb", "http://[::1]:5/other", "https://example.com:8443/cb?a=b"];
  expect(asked.map((address) => isRegistered(address, allowed))).toEqual([true, false, false]);
});

test("registration is checked and rate-limited, and clients that nobody allowed are deleted", async () => {
  expect(await register({ redirect_uris: ["http://example.com"] })).toMatchObject({
    status: 400,
    error: "invalid_redirect_uri",
  });
  const flood = { "x-forwarded-for": "192.0.2.1" };
  for (let sent = 0; sent < 60; sent++)
    expect(await post(handleRegistration, "{", flood)).toMatchObject({
      status: 400,
      error: "invalid_client_metadata",
    });
  expect([(await register({}, flood)).status, (await register({})).status]).toEqual([429, 201]);

  const { client_id } = await connectApp(await addPerson("viewer"));
  const unused =
    "SELECT count(*)::int FROM oauth_clients c WHERE NOT EXISTS (SELECT FROM api_tokens WHERE client_id = c.id)";
  await sql(`INSERT INTO oauth_clients (id, name, created_at)
    SELECT n, n, now() - n * interval '1 second' FROM generate_series(1, 10005) n`);
  await runJob(deleteUnusedClients);
  expect(await sql(unused)).toEqual([{ count: 10_000 }]);
  await sql("UPDATE oauth_clients SET created_at = now() - interval '8 days'");
  await runJob(deleteUnusedClients);
  expect(await sql(unused)).toEqual([{ count: 0 }]);
  expect(await sql("SELECT id FROM oauth_clients")).toContainEqual({ id: client_id });
});

test("the command line logs in through the browser, refreshes once for several commands, and logs out", async () => {
  const { url, received } = await startServer();
  const instance = await newInstance();
  onTestFinished(() => instance.remove());
  const [browser, opened] = [path.join(instance.home, "browser"), path.join(instance.home, "opened")];
  fs.writeFileSync(browser, `#!/bin/sh\necho "$1" > ${opened}.new && mv ${opened}.new ${opened}`, {
    mode: 0o755,
  });

  const login = instance.run(["login", url, "--json"], { BROWSER: browser });
  await expect.poll(() => fs.existsSync(opened)).toBe(true);
  const query = new URL(fs.readFileSync(opened, "utf8")).search;
  const publisher = await addPerson("publisher");
  const { redirectUrl } = await execute(allowApp, publisher, { query, scope: "full" });
  expect((await fetch(redirectUrl.replace("state=", "state=x"))).status).toBe(404);
  await fetch(redirectUrl, { redirect: "manual" });
  expect(JSON.parse((await login).stdout)).toMatchObject({ token: { scope: "full" } });

  const file = path.join(instance.home, "config/skillyard/credentials.json");
  fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(/"expiresAt": \d+/, '"expiresAt": 0'));
  await expireAccessTokens();
  received.length = 0;
  const [one, two] = await Promise.all([instance.run(["token"]), instance.run(["token"])]);
  const tokens = { access_token: one.stdout };
  expect([two.stdout, received.length, await works(tokens)]).toEqual([one.stdout, 1, true]);

  await expireAccessTokens();
  expect((await instance.run(["search", "parrot"])).stdout).toContain("default/parrot");

  expect((await instance.run(["logout"])).stdout).toContain("revoked");
  expect(fs.readFileSync(file, "utf8")).not.toContain(url);
  expect((await auditTrail()).at(-1)).toMatchObject({ action: "oauth.revoke" });
  expect((await execute(listTokens, publisher, {})).items).toEqual([]);
});
