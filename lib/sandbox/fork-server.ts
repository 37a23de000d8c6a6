// The worker's side of runtime/fork_server.py, which spares each run the start of a launcher and of Python.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import readline from "node:readline";

import { newSecret } from "@/lib/base/ids";

import { locateInterpreter, RUNTIME_FOLDER } from "./interpreters";
import type { JailPlan } from "./jail-plan";
import type { Exit, Jailed } from "./policy";

interface ForkServer {
  child: ChildProcess;
  socket: string;
}

/** Null once it is known that this machine can't have one: it has no Python, or one without ctypes. */
let server: Promise<ForkServer | null> | undefined;

async function startServer(): Promise<ForkServer | null> {
  const python = await locateInterpreter("python").catch(() => null);
  if (!python) return null;
  const child = spawn(python.program, ["-S", path.join(RUNTIME_FOLDER, "fork_server.py")], {
    cwd: "/",
    env: {
      ...python.environment,
      LANG: "C.UTF-8",
      TMPDIR: process.env.TMPDIR,
    } as object as NodeJS.ProcessEnv,
    detached: true,
  });
  const lines = readline.createInterface(child.stdout);
  const [socket] = (await Promise.race([once(lines, "line"), once(lines, "close")])) as [string?];
  // It ends when its standard input does, and must not keep this process alive until then.
  child.unref();
  for (const stream of [child.stdin, child.stdout, child.stderr]) (stream as net.Socket).unref();
  return socket ? { child, socket } : null;
}

/** Null where the fork server can't take it. One that has died is replaced for the next run. */
export async function forkJailed(plan: JailPlan): Promise<Jailed | null> {
  const asked = (server ??= startServer());
  const running = await asked;
  if (!running) return null;

  // Node can't pass descriptors on, so each is a connection that says which run and descriptor it is.
  const run = newSecret();
  const connect = (descriptor: number) => {
    const socket = net.connect(running.socket).on("error", () => {});
    socket.write(`${run}${descriptor}`);
    return socket;
  };
  const [stdin, stdout, stderr, channel, control] = [
    connect(0),
    connect(1),
    connect(2),
    connect(3),
    connect(4),
  ];
  const sockets = [stdin, stdout, stderr, channel, control];
  try {
    await Promise.all(sockets.map((socket) => once(socket, "connect")));
  } catch {
    for (const socket of sockets) socket.destroy();
    if (server === asked) server = undefined;
    running.child.stdin?.destroy();
    return null;
  }

  control.write(`${JSON.stringify(plan)}\n`);
  stdin.resume();
  const lines = readline.createInterface(control)[Symbol.asyncIterator]();
  const next = async () =>
    JSON.parse((await lines.next().catch(() => null))?.value ?? "{}") as { group?: number; exit?: Exit };
  const { group } = await next();
  if (!group) {
    for (const socket of sockets) socket.destroy();
    throw new Error("The fork server did not start the run");
  }
  // A run is killed when its fork server dies.
  const exited = next().then(({ exit }): Exit => exit ?? [null, "SIGKILL"]);
  return { group, stdin, stdout, stderr, channel, exited };
}
