import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { text } from "node:stream/consumers";

import getPort from "get-port";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

/** Put before a command, this makes its kernel look like one without Landlock. */
export const WITHOUT_LANDLOCK = ["python3", path.join(PACKAGE_ROOT, "lib/testing/without_landlock.py")];

type Environment = Record<string, string>;

/** A data folder and a port of a test's own, and the command line that is built in `root` pointed at them. */
export async function newInstance(settings: Environment = {}, root = PACKAGE_ROOT) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-test-"));
  const port = await getPort({ host: "127.0.0.1" });
  // A developer's own settings must never lead a test to their database or server.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(SKILLYARD_.*|DATABASE_URL|HOST|NODE_ENV|FORCE_COLOR)$/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    SKILLYARD_HOME: home,
    XDG_CONFIG_HOME: path.join(home, "config"),
    PORT: String(port),
    SKILLYARD_INSTALL_EARLY: "off",
    SKILLYARD_TEST_PROGRAMS: "off",
    ...settings,
  };
  const started: ChildProcess[] = [];

  function launch(args: string[], extra: Environment = {}, wrapper: string[] = []) {
    const [program, ...rest] = [...wrapper, process.execPath, path.join(root, "dist/cli/main.js"), ...args];
    // In a process group of its own, as a terminal would start it.
    const child = spawn(program!, rest, { env: { ...env, ...extra } as any, detached: true, cwd: extra.PWD });
    started.push(child);
    return child;
  }

  async function run(args: string[], { input = "", ...extra }: Environment = {}) {
    const child = launch(args, extra);
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { stdout: stdout.trim(), stderr: stderr.trim(), code };
  }

  /** Starts `serve`, `demo` or `worker`, and returns once it says that it is ready. */
  async function start(args: string[], extra: Environment = {}, wrapper: string[] = []) {
    const child = launch([...args, "--json"], extra, wrapper);
    let log = "";
    child.stderr.on("data", (chunk) => (log += chunk));
    const exited = once(child, "exit");
    const [line] = await Promise.race([once(readline.createInterface(child.stdout), "line"), exited]);
    const greeting = typeof line === "string" ? JSON.parse(line) : { error: log };
    if (greeting.error !== undefined) throw new Error(`It did not start: ${greeting.error}`);
    return {
      greeting,
      setupUrl: greeting.setupUrl as string | null,
      pid: child.pid!,
      log: () => log,
      isAlive: () => child.exitCode === null && child.signalCode === null,
      terminate: async () => (child.kill("SIGTERM"), (await exited)[0]),
      /** Signals the whole group, as Ctrl-C does. Answers the exit code. */
      interrupt: async () => (process.kill(-child.pid!, "SIGINT"), (await exited)[0]),
      kill: async () => (child.kill("SIGKILL"), await exited),
    };
  }

  return {
    home,
    port,
    env: env as object as NodeJS.ProcessEnv,
    url: `http://127.0.0.1:${port}`,
    run,
    start,
    async addUser(email: string, role: string, name = email) {
      const { code, stderr } = await run(
        ["admin", "create-user", email, "--role", role, "--name", name, "--password-stdin"],
        { input: `${PASSWORD}\n` },
      );
      if (code !== 0) throw new Error(stderr);
    },
    tokenFor: async (email: string) => (await run(["admin", "create-token", email])).stdout,
    postgresIsRunning: () => fs.existsSync(path.join(home, "postgres/data/postmaster.pid")),
    async remove() {
      const alive = started.filter((child) => child.exitCode === null && child.signalCode === null);
      await Promise.all(alive.map((child) => (child.kill("SIGTERM"), once(child, "exit"))));
      // Any command stops a Postgres that a killed server left behind.
      if (this.postgresIsRunning()) await this.tokenFor("nobody@example.com");
      fs.rmSync(home, { recursive: true, force: true });
    },
  };
}

/** Does what the demo's buttons do, and answers the session's cookie, if it got one. fetch can't set a Host. */
export async function clickToSignIn(url: string, role: string, headers: Environment = {}): Promise<string> {
  const pairs = (cookies: string[] = []) => cookies.map((cookie) => cookie.split(";")[0]!);
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const cookie = pairs(csrf.headers.getSetCookie()).join("; ");
  const request = http.request(`${url}/api/auth/callback/demo`, {
    method: "POST",
    headers: { ...headers, cookie, "content-type": "application/json" },
  });
  request.end(JSON.stringify({ ...(await csrf.json()), email: `${role}@example.com` }));
  const [response] = (await once(request, "response")) as [http.IncomingMessage];
  return pairs(response.resume().headers["set-cookie"]).find((pair) => pair.includes("session-token")) ?? "";
}

export const PASSWORD = "a made-up test password";

export type Instance = Awaited<ReturnType<typeof newInstance>>;
