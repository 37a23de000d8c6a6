// Clients that open their own sockets, and calls that are made side by side.

import dns from "node:dns/promises";

import { expect, onTestFinished, test, vi } from "vitest";
import which from "which";

import { askedAbout, startBank } from "@/lib/testing/bank";
import { withDatabase } from "@/lib/testing/database";
import { addPerson } from "@/lib/testing/people";
import { approveAndRun, nodeSkill, preview, pythonSkill, runnerOf } from "@/lib/testing/runs";
import { allowPrivate, startWeb } from "@/lib/testing/servers";
import { addLiveSkill } from "@/lib/testing/skills";

withDatabase("file");

/** Answers no request until `count` are waiting. */
function answerTogether(count) {
  const waiting = [];
  return ({ path }, response) => {
    if (waiting.push(() => response.end(path)) === count) for (const answer of waiting) answer();
  };
}

test("curl is previewed, approved and refused like any client", async ({ skip }) => {
  skip(!which.sync("curl", { nothrow: true }), "curl is not installed");
  const [web, undeclared] = [
    await startWeb({ answer: ({ body }, response) => response.end(`got ${body}`) }),
    await startWeb(),
  ];
  const skill = await addLiveSkill(
    pythonSkill(
      { name: "curl", permissions: { allow: ["http.get", "http.send", "process.spawn"], hosts: [web.host] } },
      'import subprocess\nreturn subprocess.run(["curl", "-sS", *request["args"]], check=True, stdout=subprocess.PIPE, text=True).stdout',
    ),
  );
  const operator = await addPerson("operator");
  const waiting = await preview(operator, skill, { args: ["-d", "to=张三", `${web.url}/pay`] });
  expect([askedAbout(waiting), web.received]).toEqual([["POST /pay to=张三"], []]);
  expect((await approveAndRun(waiting)).result.data).toBe("got to=张三");
  expect(web.received).toHaveLength(1);

  const refused = await approveAndRun(await preview(operator, skill, { args: [undeclared.url] }));
  expect([refused.error, undeclared.received]).toMatchObject([
    { code: "permission_denied", message: `${undeclared.host} is not listed under permissions.hosts.` },
    [],
  ]);
});

test("node:https reaches a host by name, and nothing but its own requests gets through", async () => {
  const lookup = vi
    .spyOn(dns, "lookup")
    .mockImplementation(async () => [{ address: "127.0.0.1", family: 4 }]);
  onTestFinished(() => lookup.mockRestore());
  const [plain, secure] = [await startWeb({ secure: false }), await startWeb()];
  allowPrivate("api.team.test");
  const named = ({ url }) => url.replace("127.0.0.1", "api.team.test");
  const run = await runnerOf(
    nodeSkill(
      { name: "sockets", permissions: { allow: ["http.get"], hosts: ["*.team.test", secure.host] } },
      `const { default: http } = await import("node:http"), { default: https } = await import("node:https");
      const ask = (url, options = {}, body) => new Promise((resolve) =>
        (url.startsWith("https") ? https : http)
          .request(url, options, (answer) => resolve(answer.resume().statusCode))
          .on("error", (error) => resolve(/Skillyard (.*)/.exec(error.rawPacket)?.[1] ?? error.code))
          .on("connect", (answer) => resolve(answer.statusCode))
          .end(body));
      return [
        await ask(input.plain),
        await ask(input.secure),
        await ask(input.secureByName),
        await ask(input.secureByName, { servername: "api.team.test", headers: { Host: "other.team.test" } }),
        await ask(input.plain, { headers: { Connection: "Upgrade", Upgrade: "websocket" } }),
        await ask(input.plain, { method: "CONNECT", path: "api.team.test:22" }),
        await ask(input.secure, { method: "POST" }, Buffer.alloc(10_000_001)),
      ];`,
    ),
  );
  const { result } = await run({ plain: named(plain), secure: secure.url, secureByName: named(secure) });
  expect(result.data).toEqual([
    200,
    200,
    // The run trusts the broker, and the broker checks the server.
    expect.stringMatching(/^failed: .*does not match certificate/),
    expect.stringMatching(/^invalid_input: A request's Host header/),
    expect.stringMatching(/^permission_denied: .* only HTTP/),
    expect.stringMatching(/^permission_denied: .* only HTTP/),
    expect.stringMatching(/^too_large: .*10 MB/),
  ]);
  expect([plain.received.length, secure.received.length]).toEqual([1, 1]);
});

test("threads make their requests side by side, and each gets its own answers", async () => {
  const web = await startWeb({ answer: answerTogether(4) });
  const permissions = { allow: ["http.get"], hosts: [web.host] };
  const threads = pythonSkill(
    { name: "threads", permissions },
    `import concurrent.futures, urllib.request
def job(number):
    skillyard.state.set(str(number), number)
    return [urllib.request.urlopen(f"{request['url']}/{number}").read().decode(), skillyard.state.get(str(number))]
return list(concurrent.futures.ThreadPoolExecutor(4).map(job, range(4)))`,
  );
  expect((await (await runnerOf(threads))({ url: web.url })).result.data).toEqual(
    [0, 1, 2, 3].map((number) => [`/${number}`, number]),
  );
});

test("a pause waits for the effects that are under way, and a replay sees their answers in the same order", async () => {
  const bank = await startBank({}, { secure: true });
  let run = await bank.node(`
    const ids = [];
    await Promise.all([..."abcdef"].map(async (word) => {
      await get(word);
      const { id = null } = await post("/tickets", { word, key: crypto.randomUUID() });
      ids.push(id);
      await post("/comments", { id });
    }));
    await post("/summary", { ids });`);
  bank.hooks.onRequest = () => new Promise((resolve) => setTimeout(resolve, Math.random() * 30));
  for (let round = 0; round < 8 && run.status === "waiting_approval"; round++) run = await approveAndRun(run);
  expect(askedAbout(run)).toBe("succeeded");
  expect(run.effects.map(({ outcome }) => outcome)).toEqual(Array(13).fill("delivered"));
  const tickets = bank.posts.flatMap(({ path }, index) => (path === "/tickets" ? 101 + index : []));
  const commented = bank.posts.flatMap(({ path, id }) => (path === "/comments" ? id : []));
  expect([new Set(commented), new Set(bank.posts[12].ids)]).toEqual([new Set(tickets), new Set(tickets)]);
});

test("a stream arrives as it is sent, and headers pass as they were written", async () => {
  const disposition = Buffer.from('attachment; filename="报告.txt"').toString("latin1");
  const streams = [];
  const web = await startWeb({
    answer({ path, headers }, response) {
      if (path === "/stream")
        return (
          streams.push(response) &&
          response.setHeader("content-disposition", disposition).write(Buffer.from("first\n"))
        );
      if (path === "/cached") return response.writeHead(304, { "content-length": 5 }).end();
      streams[0].end("last");
      response
        .writeHead(200, { "content-disposition": disposition, "content-length": 4 })
        .end(Buffer.from(headers["x-a"]));
    },
  });
  const run = await runnerOf(
    pythonSkill(
      { name: "streams", permissions: { allow: ["http.get"], hosts: [web.host] } },
      `import http.client, urllib.request
stream = urllib.request.urlopen(request["url"] + "/stream")
first = stream.readline().decode()
client = http.client.HTTPSConnection(request["url"][8:])
client.request("GET", "/cached")
cached = client.getresponse()
cached.read()
client.putrequest("GET", "/file")
for value in "12": client.putheader("X-A", value)
client.endheaders()
file = client.getresponse()
return [first, stream.headers["content-disposition"], cached.getheader("content-length"), file.getheader("content-disposition"), file.read().decode(), stream.read().decode()]`,
    ),
  );
  expect((await run({ url: web.url })).result.data).toEqual([
    "first\n",
    disposition,
    null,
    disposition,
    "1, 2",
    "last",
  ]);
});
