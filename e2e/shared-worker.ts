import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

import { build } from "esbuild";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

const HOST = "node_modules/.cache/skillyard/worker-host.mjs";

export async function buildWorkerHost(): Promise<void> {
  await build({
    entryPoints: ["e2e/worker-host.ts"],
    outfile: HOST,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
}

/** One process for each test's worker in turn, since loading a worker costs more than what most tests give it to do. */
export function newSharedWorker(env: NodeJS.ProcessEnv) {
  let host: ChildProcess | undefined;
  let crashed: Promise<never>;
  const answered = () => Promise.race([once(host!, "message"), crashed]);
  return {
    /** Answers the function that stops it. */
    start: async (settings: Record<string, string>) => {
      if (!host) {
        host = fork(HOST, {
          env: { ...env, SKILLYARD_PACKAGE_ROOT: PACKAGE_ROOT },
          execArgv: ["--no-deprecation"],
          stdio: ["ignore", "ignore", "pipe", "ipc"],
        });
        crashed = text(host.stderr!).then((log) => Promise.reject(new Error(`The worker ended: ${log}`)));
        await answered();
      }
      host.send(settings);
      await answered();
      return () => (host!.send("stop"), answered());
    },
    remove: () => void host?.kill(),
  };
}
