// Ordinary client code in the real sandbox, against real HTTPS servers.

import { execFileSync } from "node:child_process";
import dns from "node:dns/promises";
import { gzipSync } from "node:zlib";

import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";

import { allowsHost, toHostEntry } from "@/lib/engine/bundle/manifest/hosts";
import * as socketTest from "@/lib/engine/sandbox/network/test-sockets";
import { verbatim } from "@/lib/platform/messages/message";
import { blockedReason } from "@/lib/platform/network/private-hosts";
import { auditTrail, withDatabase } from "@/lib/testing/database";
import { filesIn } from "@/lib/testing/packages";
import { startProxy } from "@/lib/testing/proxy";
import { addConnection, nodeSkill, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { allowPrivate, setEnv, startWeb } from "@/lib/testing/servers";

withDatabase();
// The copy of requests has optional imports.
beforeEach(() => setEnv("SKILLYARD_WELL_KNOWN_PACKAGES", "off"));

// pip carries a copy of requests, so none has to be fetched.
const PIP = execFileSync("python3", ["-c", "import pip; print(pip.__path__[0], end='')"], {
  encoding: "utf8",
});

/** Each sends `body` to `url` if there is one, else gets it, and returns the status and the text. */
const CLIENTS = {
  urllib: (fields: object) =>
    pythonSkill(
      fields,
      `import urllib.request, urllib.error
asked = urllib.request.Request(request["url"], request.get("body", "").encode() or None, request.get("headers", {}))
try:
    with urllib.request.urlopen(asked) as answer:
        return [answer.status, answer.read().decode()]
except urllib.error.HTTPError as error:
    return [error.code, error.read().decode()]`,
    ),
  requests: (fields: object) => ({
    ...pythonSkill(
      fields,
      `from pip._vendor import requests
body = request.get("body", "").encode()
answer = requests.request("POST" if body else "GET", request["url"], data=iter([body]) if body else None, headers=request.get("headers"))
return [answer.status_code, answer.content.decode()]`,
    ),
    "pip/__init__.py": "",
    "pip/_internal/utils/compat.py": "WINDOWS = False",
    "pip/_vendor/__init__.py": "",
    // requests only checks the version of chardet, whose tables are most of its size.
    "pip/_vendor/chardet.py": '__version__ = "5.1.0"',
    ...Object.fromEntries(
      Object.entries(filesIn(`${PIP}/_vendor`, "pip/_vendor/")).filter(([path]) =>
        /_vendor\/(requests|urllib3|idna|certifi)\//.test(path),
      ),
    ),
  }),
  fetch: (fields: object) =>
    nodeSkill(
      fields,
      `const answer = await fetch(input.url, { method: input.body ? "POST" : "GET", body: input.body, headers: input.headers });
      return [answer.status, await answer.text()];`,
    ),
};

const WAYS = Object.entries(CLIENTS).flatMap(([name, client]) =>
  ["sockets", "shims"].map((way) => ({ name, way, client })),
);

describe.each(WAYS)("$name with $way", ({ way, client }) => {
  beforeEach(() => {
    if (way === "sockets") return;
    const obstacle = vi
      .spyOn(socketTest, "socketObstacle")
      .mockResolvedValue({ cause: verbatim("An old kernel."), remedy: verbatim("") });
    return () => obstacle.mockRestore();
  });

  test("reads from a declared host, after a redirect too, and can do no more with http.get", async () => {
    const undeclared = await startWeb();
    const web = await startWeb({
      answer({ path }, response) {
        const to = new URLSearchParams(path.split("?")[1]).get("to");
        response
          .writeHead(to ? 302 : path === "/missing" ? 404 : 200, to ? { location: to } : {})
          .write("汇率");
        response.end(` at ${path}`);
      },
    });
    const run = await runnerOf(
      client({ permissions: { allow: ["http.get", "http.send"], deny: ["http.send"], hosts: [web.host] } }),
    );
    expect(
      (await run({ url: `${web.url}/?to=/rates`, headers: way === "shims" ? { Host: "other.example" } : {} }))
        .result?.data,
    ).toEqual([200, "汇率 at /rates"]);
    expect(web.received.map(({ headers }) => headers.host)).toEqual([web.host, web.host]);
    expect((await run({ url: `${web.url}/missing` })).result?.data).toEqual([404, "汇率 at /missing"]);

    const redirected = await run({ url: `${web.url}/?to=${undeclared.url}/x` });
    const reason = `${undeclared.host} is not listed under permissions.hosts.`;
    expect(redirected).toMatchObject({
      error: { code: "permission_denied", message: expect.stringContaining(reason) },
      refusedCalls: [{ capability: "http.get", target: undeclared.url, action: "GET /x", reason }],
    });
    expect(await auditTrail(redirected.id)).toContainEqual(
      expect.objectContaining({
        action: "runs.effect",
        refusal: "forbidden",
        after: expect.objectContaining({ reason: "host_not_declared" }),
      }),
    );
    expect(undeclared.received).toEqual([]);

    const sent = web.received.length;
    expect((await run({ url: web.url, body: "x" })).refusedCalls).toMatchObject([
      { reason: "This skill was not granted http.send." },
    ]);
    expect(web.received).toHaveLength(sent);
  });

  test("sends with http.send, which a dry run only records", async () => {
    const web = await startWeb();
    const run = await runnerOf(client({ permissions: { allow: ["http.send"], hosts: [web.host] } }));
    const input = { url: `${web.url}/orders?rush=1`, body: "你好", headers: { "X-Team": "a" } };
    const effect = {
      capability: "http.send",
      target: web.url,
      action: "POST /orders?rush=1",
      detail: "你好",
    };
    expect(await run(input, { dryRun: true })).toMatchObject({
      status: "succeeded",
      effects: [{ ...effect, performed: false }],
    });
    expect(web.received).toEqual([]);
    expect(await run(input)).toMatchObject({
      status: "succeeded",
      effects: [{ ...effect, performed: true }],
    });
    expect(web.received).toMatchObject([
      { method: "POST", path: "/orders?rush=1", body: "你好", headers: { "x-team": "a" } },
    ]);
  });
});

describe("a host name is checked by the addresses that it resolves to at call time", () => {
  /** Names under .test lead to this machine, with no question to any real resolver. */
  function resolveToLoopback() {
    const lookup = vi
      .spyOn(dns, "lookup")
      .mockImplementation(async () => [{ address: "127.0.0.1", family: 4 }] as any);
    onTestFinished(() => lookup.mockRestore());
  }

  test("so a redirect to a declared name with a private address is refused", async () => {
    resolveToLoopback();
    const inner = await startWeb({ secure: false, isAllowed: false });
    const location = inner.url.replace("127.0.0.1", "inner.team.test");
    const web = await startWeb({ answer: (_, response) => response.writeHead(307, { location }).end() });
    const run = await runnerOf(
      CLIENTS.fetch({ permissions: { allow: ["http.get"], hosts: [web.host, "*.team.test"] } }),
    );
    expect((await run({ url: web.url })).refusedCalls).toMatchObject([
      { reason: expect.stringContaining("inner.team.test has a private address") },
    ]);
    expect(inner.received).toEqual([]);

    // No resolver knows the name, so this can only have gone to the address that was checked.
    allowPrivate("inner.team.test");
    expect((await run({ url: web.url, headers: { Authorization: "Bearer for-the-first" } })).status).toBe(
      "succeeded",
    );
    expect(inner.received).toHaveLength(1);
    expect(inner.received[0]!.headers.authorization).toBeUndefined();
  });

  test.each([
    [["93.184.215.14"], false],
    [["93.184.215.14", "10.0.0.8"], true],
    [["169.254.169.254"], true],
    [["::ffff:127.0.0.1"], true],
    [["fd00::1"], true],
  ])("%j is blocked: %s", (addresses, isBlocked) => {
    expect(
      blockedReason(
        { host: "a.test", port: 443 },
        addresses.map((address) => ({ address })),
      ) !== null,
    ).toBe(isBlocked);
  });
});

test.each([
  ["HTTPS://API.Example.com/v1/", "api.example.com", 8443, true],
  ["api.example.com:443", "api.example.com", 8443, false],
  ["*.example.com", "a.b.example.com", 443, true],
  ["*.example.com", "badexample.com", 443, false],
  ["api.example.com", "api.example.com.evil.test", 443, false],
  ["例子.中国", "xn--fsqu00a.xn--fiqs8s", 443, true],
  ["[2001:DB8::1]:81", "2001:db8::1", 81, true],
])("the entry %s covers %s on port %d: %s", (written, host, port, isCovered) => {
  expect(allowsHost([toHostEntry(written)!], { host, port })).toBe(isCovered);
});

test("a GET with a method override needs http.send, and a response is checked for size, time and certificate", async () => {
  const web = await startWeb({
    answer: ({ path }, response) => path === "/large" && response.end(Buffer.alloc(10_000_001)),
  });
  const named = web.url.replace("127.0.0.1", "localhost");
  allowPrivate(new URL(named).host);
  const code = `import urllib.request\nurllib.request.urlopen(urllib.request.Request(request["url"], None, request.get("headers", {})), timeout=request.get("timeout")).read()`;
  const run = await runnerOf(
    pythonSkill({ permissions: { allow: ["http.get"], hosts: [web.host, "localhost"] } }, code),
  );
  expect(
    (await run({ url: web.url, headers: { "X-HTTP-Method-Override": "DELETE" } })).refusedCalls,
  ).toMatchObject([{ capability: "http.send" }]);
  // A response that is slow to arrive is passed on in parts, and then only the log names the limit.
  const large = await run({ url: `${web.url}/large` });
  expect(`${large.error!.message} ${large.log}`).toContain("limit of 10 MB");
  expect((await run({ url: `${web.url}/silent`, timeout: 0.2 })).error?.message).toContain("timed out");
  expect((await run({ url: named })).error?.message).toContain("does not match certificate");
});

test("a call that never answers ends with the run's own timeout", async () => {
  const web = await startWeb({ answer: () => {} });
  const run = await runnerOf(
    CLIENTS.urllib({
      permissions: { allow: ["http.get"], hosts: [web.host] },
      executor: { timeout_seconds: 1 },
    }),
  );
  expect((await run({ url: web.url })).status).toBe("timed_out");
});

test.each([
  [
    pythonSkill({}, 'import socket\nsocket.create_connection(("127.0.0.1", request["port"]))'),
    "skillyard.db.connect",
  ],
  [
    nodeSkill(
      {},
      'const net = await import("node:net"); await new Promise(() => net.connect(input.port, "127.0.0.1"));',
    ),
    "use fetch",
  ],
])("opening a socket fails with advice on what to use: case %#", async (files, advice) => {
  const web = await startWeb();
  const { error } = await (await runnerOf(files))({ port: Number(new URL(web.url).port) });
  expect(error).toMatchObject({ code: "permission_denied", message: expect.stringContaining(advice) });
});

test("a webhook gets JSON, only through a declared connection, and its address is never shown", async () => {
  const web = await startWeb({
    answer: ({ body, path }, response) =>
      response.writeHead(body.includes("bad") ? 404 : 200).end(`No ${path}`),
  });
  for (const name of ["chat", "other"]) await addConnection(name, `${web.url}/hooks/T0KEN-${name}`);
  const run = await runnerOf(
    nodeSkill(
      { permissions: { allow: ["webhook.send"], connections: ["chat"] } },
      "return webhook.send(input.to, input.body)",
    ),
  );
  expect((await run({ to: "chat", body: { text: "周报" } }, { dryRun: true })).effects).toMatchObject([
    { performed: false },
  ]);
  expect((await run({ to: "other", body: {} })).refusedCalls).toMatchObject([
    { reason: "other is not listed under permissions.connections." },
  ]);
  expect(web.received).toEqual([]);

  expect((await run({ to: "chat", body: { text: "周报" } })).result?.data).toEqual({
    status: 200,
    text: "No [secret]",
  });
  expect(web.received).toMatchObject([
    { path: "/hooks/T0KEN-chat", body: '{"text":"周报"}', headers: { "content-type": "application/json" } },
  ]);
  expect((await run({ to: "chat", body: "bad" })).error?.message).toContain(
    "The webhook chat responded with status 404: No [secret]",
  );
});

test("fetch can be aborted and reads gzip, and requests waits as long as its read timeout", async () => {
  const web = await startWeb({
    answer({ path }, response) {
      if (path === "/slow") setTimeout(() => response.end("late"), 500);
      if (path === "/packed") response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("汇率"));
    },
  });
  const permissions = { allow: ["http.get"], hosts: [web.host] };
  const code = `const gaveUp = await fetch(input.url + "/never", { signal: AbortSignal.timeout(200) }).catch(({ name }) => name);
    return [gaveUp, await (await fetch(input.url + "/packed")).text()];`;
  expect((await (await runnerOf(nodeSkill({ permissions }, code)))({ url: web.url })).result?.data).toEqual([
    "TimeoutError",
    "汇率",
  ]);
  const patient = pythonSkill(
    { permissions },
    'from pip._vendor import requests\nreturn requests.get(request["url"], timeout=(30, 60)).content.decode()',
  );
  expect(
    (await (await runnerOf({ ...CLIENTS.requests({}), ...patient }))({ url: `${web.url}/slow` })).result
      ?.data,
  ).toBe("late");
});

test("a call that a function doesn't await is still made, and its refusal still fails the run", async () => {
  const web = await startWeb();
  await addConnection("chat", web.url);
  const run = await runnerOf(
    nodeSkill(
      { permissions: { allow: ["webhook.send"], connections: ["chat"] } },
      "webhook.send(input.to, {});",
    ),
  );
  expect([(await run({ to: "chat" })).status, web.received.length]).toEqual(["succeeded", 1]);
  expect((await run({ to: "other" })).error?.code).toBe("permission_denied");
});

const POST_EACH = `const answers = [];
  for (const url of input.urls)
    answers.push(await fetch(url, { method: "POST", body: "hello" }).then(({ status }) => status, ({ message }) => message));
  return answers;`;

test("a request is delivered, failed or unknown, by how far it got", async () => {
  const web = await startWeb({
    answer: ({ path }, response) =>
      path === "/drop" ? response.destroy() : response.writeHead(Number(path.slice(1))).end(),
  });
  const plain = await startWeb({ secure: false });
  const permissions = { allow: ["http.send"], hosts: ["127.0.0.1"] };
  const urls = [
    ...["201", "403", "504", "drop"].map((path) => `${web.url}/${path}`),
    `https://${plain.host}`,
  ];
  expect((await (await runnerOf(nodeSkill({ permissions }, POST_EACH)))({ urls })).effects).toMatchObject([
    { outcome: "delivered", error: null },
    { outcome: "failed", error: "The server responded with status 403." },
    { outcome: "unknown", error: "The server responded with status 504." },
    { outcome: "unknown", error: expect.stringContaining("socket hang up") },
    { outcome: "failed" },
  ]);
});

test("requests go through the proxy, and private addresses are still refused", async () => {
  const [secure, plain, exempt] = [await startWeb(), await startWeb({ secure: false }), await startWeb()];
  const closed = await startWeb({ isAllowed: false });
  const { asked, url: proxyUrl } = await startProxy();
  setEnv("NO_PROXY", `.example.org, ${exempt.host}`);
  const lookup = vi
    .spyOn(dns, "lookup")
    .mockImplementation((async (host: string) =>
      host === "outside.test"
        ? Promise.reject(new Error("Not found"))
        : [{ address: "127.0.0.1", family: 4 }]) as never);
  onTestFinished(() => lookup.mockRestore());
  const named = (name: string, { url }: { url: string }) => url.replace("127.0.0.1", name);

  const permissions = { allow: ["http.send"], hosts: ["127.0.0.1", "inside.test", "outside.test"] };
  const run = await runnerOf(nodeSkill({ permissions }, POST_EACH));
  const cases = [
    [secure.url, 200],
    [`${plain.url}/a?b`, 200],
    [exempt.url, 200],
    [named("inside.test", plain), 200],
    [closed.url, expect.stringContaining("has a private address")],
    [named("inside.test", closed), expect.stringContaining("has a private address")],
    // Only the proxy can look this name up, and it leads to a server that is not the one named.
    [named("outside.test", closed), expect.stringContaining("does not match certificate")],
    [named("outside.test", plain), expect.stringContaining("could not be found")],
  ];
  expect((await run({ urls: cases.map(([url]) => url) })).result?.data).toEqual(
    cases.map(([, answer]) => answer),
  );
  expect(asked).toEqual([
    `CONNECT ${secure.host}`,
    `POST ${plain.url}/a?b`,
    `CONNECT ${plain.host}`,
    `CONNECT ${closed.host.replace("127.0.0.1", "outside.test")}`,
  ]);
  expect([closed.received, plain.received[1]!.headers.host]).toEqual([
    [],
    plain.host.replace("127.0.0.1", "inside.test"),
  ]);
  expect(secure.received).toMatchObject([{ body: "hello", headers: { host: secure.host } }]);
  expect(secure.received[0]!.headers).not.toHaveProperty("proxy-authorization");

  setEnv("HTTPS_PROXY", proxyUrl.replace("p%40ss", "wr0ng"));
  const refused = await run({ urls: [secure.url] });
  expect(refused.effects).toMatchObject([
    { outcome: "failed", error: expect.stringContaining("status 407") },
  ]);
  expect(JSON.stringify(refused)).not.toContain("wr0ng");
});
