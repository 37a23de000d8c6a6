// A run with sockets reaches the broker, and none of the listeners that the same script reaches outside the jail.

import { execFile } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { expect, onTestFinished, test } from "vitest";

import { Calls } from "../calls";
import { runInSandbox } from "../run-in-sandbox";
import { RunLog } from "../run-log";
import { Gateway } from "./gateway";
import { socketObstacle } from "./test-sockets";

const SCRIPT = `import contextlib, ctypes, json, os, socket, sys
given = json.load(sys.stdin)
def tcp(name, family=socket.AF_INET, host="127.0.0.1"):
    client = socket.socket(family)
    client.connect((host, given[name]))
    client.sendall(name.encode() + b"\\n")
def again():
    client = socket.socket()
    ctypes.CDLL(None).connect(client.fileno(), bytes(16), 16)  # AF_UNSPEC undoes a connection
    client.connect(("127.0.0.1", given["again"]))
    client.sendall(b"again\\n")
def unix(name):
    client = socket.socket(socket.AF_UNIX)
    client.connect(given[name])
    client.sendall(b"x")
def listen():
    server = socket.socket()
    server.bind(("127.0.0.1", 0))
    server.listen()
    print("listening")
for attempt in [
    lambda: tcp("tcp"), lambda: tcp("ipv6", socket.AF_INET6, "::ffff:127.0.0.1"), again, listen,
    lambda: socket.socket().sendto(b"x", socket.MSG_FASTOPEN, ("127.0.0.1", given["sendto"])),
    lambda: socket.socket().sendmsg([b"x"], [], socket.MSG_FASTOPEN, ("127.0.0.1", given["sendmsg"])),
    lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", given["udp"])),
    lambda: unix("named"), lambda: unix("abstract"),
]:
    with contextlib.suppress(OSError):
        attempt()
`;

async function startListeners() {
  const reached = new Set();
  const addresses = {};
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-sockets-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const places = { named: [`${folder}/s`], abstract: [`\0${folder}`.padEnd(108, "x")] };
  for (const name of ["tcp", "ipv6", "again", "sendto", "sendmsg", "named", "abstract"]) {
    const server = net.createServer((socket) => reached.add(name) && socket.destroy());
    await once(server.listen(...(places[name] ?? [0, "127.0.0.1"])), "listening");
    onTestFinished(() => void server.close());
    addresses[name] = places[name]?.[0] ?? server.address().port;
  }
  const udp = dgram.createSocket("udp4", () => reached.add("udp")).bind(0, "127.0.0.1");
  await once(udp, "listening");
  onTestFinished(() => void udp.close());
  return { reached, addresses: { ...addresses, udp: udp.address().port } };
}

const run = (code, input, hosts) =>
  runInSandbox({
    files: [{ path: "a.py", executable: false, bytes: Buffer.from(code) }],
    executor: { file: "a.py", function: null, args: [], stdin: null, timeoutSeconds: 60, memoryMb: 256 },
    input,
    maySpawn: true,
    hosts,
    call: async () => ({ status: 200, reason: "OK", headers: [], body: "" }),
    log: new RunLog(),
    signal: new AbortController().signal,
  });

test("a run with sockets reaches no listener, even on a granted host, and can't listen", async ({ skip }) => {
  skip(process.platform !== "linux", "Only Linux gives sockets");
  expect(await socketObstacle()).toBeNull();
  const [jailed, bare] = [await startListeners(), await startListeners()];
  expect(await run(SCRIPT, jailed.addresses, ["127.0.0.1"])).toMatchObject({ text: "" });

  const unjailed = promisify(execFile)("python3", ["-c", SCRIPT]);
  unjailed.child.stdin.end(JSON.stringify(bare.addresses));
  expect((await unjailed).stdout).toBe("listening\n");
  await expect.poll(() => bare.reached).toEqual(new Set(Object.keys(bare.addresses)));
  expect(jailed.reached).toEqual(new Set());
});

test("a run opens a limited number of sockets, none without a grant, and holds no other descriptor", async ({
  skip,
}) => {
  skip(process.platform !== "linux", "Only Linux gives sockets");
  const code = `import contextlib, os, socket
def is_open(descriptor):
    with contextlib.suppress(OSError):
        return bool(os.fstat(descriptor))
held = [each for each in range(256) if is_open(each)]
opened = 0
with contextlib.suppress(OSError):
    while opened < 5000:
        with socket.socket() as client:
            opened += 1
            if opened % 100 == 0:
                client.sendall(b"GET / HTTP/1.1\\r\\nHost: a\\r\\n\\r\\n")
                client.recv(1)
print([held, opened])`;
  expect(await run(code, {}, [])).toMatchObject({ value: [[0, 1, 2, 3], 4000] });
  expect(await run(code, {})).toMatchObject({ value: [[0, 1, 2, 3], 0] });
});

test("another program on the machine can't use a run's gateway", async () => {
  const gateway = await Gateway.open([]);
  onTestFinished(() => gateway.close());
  const called = [];
  const call = async (name) => called.push(name) && { status: 200, reason: "OK", headers: [], body: "" };
  gateway.serve(new Calls(call, new AbortController().signal, () => {}), new RunLog());
  const ask = async (token) => {
    const socket = net.connect(gateway.address.port, "127.0.0.1");
    socket.write(`${token}GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n`);
    return (await socket.toArray().catch(() => [])).join("").slice(0, 12);
  };
  expect([await ask("x".repeat(40)), await ask(gateway.address.token), called]).toEqual([
    "",
    "HTTP/1.1 200",
    ["http"],
  ]);
});
