// Whether this machine can give a run sockets that lead only to its gateway.

import { once } from "node:events";
import net from "node:net";

import { once as lazy } from "es-toolkit";

import { messageOf } from "@/lib/platform/errors/errors";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { SandboxObstacle } from "../machine";
import { runWithoutSelfTest } from "../run-jailed";
import { RunLog } from "../run-log";

const NEEDS = msg(
  "sockets_remedy",
  "Until the worker runs on Linux 5.19 or newer, with Python 3.9 or newer, only urllib, requests and fetch can make web requests.",
);

/** Addresses the test's own listener in every way. Only the broker may answer. */
const PROBE = `import contextlib, socket
def main(request):
    decoy = ("127.0.0.1", request["port"])
    for attempt in [
        lambda: socket.socket(type=socket.SOCK_DGRAM),
        lambda: socket.socket().bind(("127.0.0.1", 0)),
        lambda: socket.socket().sendto(b"x", socket.MSG_FASTOPEN, decoy),
    ]:
        with contextlib.suppress(PermissionError):
            attempt()
            return False
    client = socket.socket()
    client.connect(decoy)
    client.sendall(b"GET / HTTP/1.1\\r\\nHost: probe\\r\\n\\r\\n")
    return b"Broker" in client.recv(100)`;

export const socketObstacle = lazy(async (): Promise<SandboxObstacle | null> => {
  const cause =
    process.platform === "linux"
      ? await probe().catch(messageOf)
      : msg("sockets_not_linux", "it is not Linux");
  return cause
    ? {
        cause: msg("sockets_unavailable", "Skills can't use sockets on this machine ({cause}).", { cause }),
        remedy: NEEDS,
      }
    : null;
});

async function probe(): Promise<Message | string | null> {
  let wasReached = false;
  const decoy = net.createServer((socket) => {
    wasReached = true;
    socket.destroy();
  });
  await once(decoy.listen(0, "127.0.0.1"), "listening");
  const log = new RunLog();
  const outcome = await runWithoutSelfTest({
    files: [{ path: "probe.py", executable: false, bytes: Buffer.from(PROBE) }],
    executor: {
      file: "probe.py",
      function: "main",
      args: [],
      stdin: null,
      timeoutSeconds: 30,
      memoryMb: 256,
    },
    input: { port: (decoy.address() as net.AddressInfo).port },
    maySpawn: false,
    hosts: [],
    call: async () => ({ status: 200, reason: "Broker", headers: [], body: "" }),
    log,
    signal: new AbortController().signal,
  }).finally(() => decoy.close());
  if ("failure" in outcome)
    return /^.*failed.*$/m.exec(log.toString().split("Error: ").at(-1)!)?.[0] ?? outcome.failure.message;
  return "value" in outcome && outcome.value === true && !wasReached
    ? null
    : msg("sockets_test_escaped", "a test program bypassed the broker");
}
