import { fork } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { clamp } from "es-toolkit";

import { SetupError } from "@/lib/platform/errors/errors";
import { log, redactValues } from "@/lib/platform/log";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { Settings } from "@/lib/platform/settings/settings";
import type { Demo } from "@/lib/surfaces/web/demo";

type Access = Pick<Settings, "databaseUrl" | "secret">;

export async function checkPortIsFree({ host, port }: Settings): Promise<void> {
  const probe = net.createServer().listen(port, host);
  await once(probe, "listening").catch(({ code }: NodeJS.ErrnoException) => {
    if (code !== "EADDRINUSE")
      throw new SetupError(`Skillyard can't listen on ${host}, port ${port} (${code}). Check HOST and PORT.`);
    throw new SetupError(
      `Port ${port} is already in use, perhaps by Skillyard itself. Stop that program, or set PORT to another.`,
    );
  });
  await once(probe.close(), "close");
}

/** Starts the web server in a process of its own. It listens once `serveUntil` is called. */
export function startWebServer(settings: Settings, { dev, demo }: { dev?: boolean; demo?: Demo }) {
  const { host, port, url, home, localModel } = settings;
  const languages = process.env.SKILLYARD_LANGUAGES;
  const child = fork(path.join(PACKAGE_ROOT, "dist/cli/web-server.mjs"), {
    cwd: PACKAGE_ROOT,
    // V8's four background threads would otherwise keep the main one from its core on a small machine.
    execArgv: ["--no-deprecation", `--v8-pool-size=${clamp(os.availableParallelism() - 1, 1, 4)}`],
    stdio: dev ? ["ignore", "inherit", "inherit", "ipc"] : ["ignore", "ignore", "pipe", "ipc"],
    env: {
      SKILLYARD_PACKAGE_ROOT: PACKAGE_ROOT,
      // glibc otherwise keeps a pool of freed memory for each of Node's threads.
      MALLOC_ARENA_MAX: "2",
      ...process.env,
      PORT: String(port),
      HOST: host,
      NODE_ENV: dev ? "development" : "production",
      // Unset for an ordinary server, whatever its own environment holds.
      SKILLYARD_DEMO: demo && JSON.stringify(demo),
      // The child works in another folder, where a relative path means something else.
      SKILLYARD_LANGUAGES: languages && path.resolve(languages),
      SKILLYARD_HOME: home,
      ...(localModel && { SKILLYARD_EMBEDDING_MODEL: `local:${localModel}` }),
      NEXTAUTH_URL: url,
      NEXT_TELEMETRY_DISABLED: "1",
    },
  });
  if (child.stderr) relayLog(child.stderr);
  const ended = once(child, "exit");
  /** True once the server listens, and false if it exits first. Rejects if its port was taken since the check. */
  const listen = async ({ databaseUrl, secret }: Access) => {
    child.send({ DATABASE_URL: databaseUrl, SKILLYARD_SECRET: secret }, () => {});
    const isListening = await Promise.race([
      once(child, "message").then(() => true),
      ended.then(() => false),
    ]);
    if (!isListening) await checkPortIsFree(settings);
    return isListening;
  };
  return {
    async serveUntil(stop: Promise<void>, access: Access, onReady: () => void) {
      if (await Promise.race([listen(access), stop])) onReady();
      // A Ctrl-C reaches both processes, and the web server may act on it first.
      const crashed = ended.then(() => sleep(200, true));
      if (await Promise.race([stop, crashed])) throw new SetupError("The web server stopped unexpectedly.");
    },
    /** Lets the requests in flight finish. */
    async stop() {
      child.kill("SIGTERM");
      const timeout = setTimeout(() => child.kill("SIGKILL"), settings.drainSeconds * 1000);
      await ended;
      clearTimeout(timeout);
    },
  };
}

/** Forwards the web server's log. Next.js's own lines are logged as JSON too, without their stack traces. */
function relayLog(input: NodeJS.ReadableStream): void {
  createInterface({ input }).on("line", (line) => {
    if (line.startsWith('{"level":')) process.stderr.write(`${line}\n`);
    else if (/^ ?[^\s{}]/.test(line)) log.warn({ source: "web" }, redactValues(line.trim()));
  });
}
