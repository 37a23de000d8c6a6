import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import type { Duplex } from "node:stream";
import { promisify } from "node:util";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";

import { forkJailed } from "./fork-server";
import { planJail } from "./jail-plan";
import { macosCommand } from "./macos-profile";
import type { ExitStatus, JailedProcess, JailPolicy } from "./policy";

const JAIL = path.join(PACKAGE_ROOT, "dist/sandbox/jail.cjs");

let landlockAbi: Promise<number> | undefined;

function readLandlockAbi(): Promise<number> {
  return (landlockAbi ??= promisify(execFile)(process.execPath, [JAIL, "--abi"]).then(
    ({ stdout }) => Number(stdout),
    (error: { stderr?: string }) => Promise.reject(new Error(error.stderr?.trim())),
  ));
}

/** Starts a program under a policy. Uses the fork server, which is faster, and otherwise jail.ts. */
export async function launch(policy: JailPolicy): Promise<JailedProcess> {
  const start = ([program, ...args]: JailPolicy["command"], env: object, descriptors: number) =>
    spawn(program, args, {
      cwd: policy.workFolder,
      env: env as NodeJS.ProcessEnv,
      detached: true,
      stdio: Array.from({ length: descriptors }, () => "pipe"),
    });
  if (process.platform === "darwin") return toJailed(start(macosCommand(policy), policy.environment, 4));

  const plan = planJail(policy, await readLandlockAbi());
  // Only the fork server can hand out sockets. One that has died is replaced at the second try.
  const forked = (await forkJailed(plan)) ?? (plan.gateway && (await forkJailed(plan)));
  if (forked) return forked;
  if (plan.gateway) throw new Error("Sockets need Python 3.9 or newer, with ctypes");
  const child = start([process.execPath, JAIL], {}, 5);
  (child.stdio[4] as Duplex).on("error", () => {}).end(JSON.stringify(plan));
  return toJailed(child);
}

async function toJailed(child: ChildProcess): Promise<JailedProcess> {
  await once(child, "spawn");
  const [stdin, stdout, stderr, channel] = child.stdio as unknown as [Duplex, Duplex, Duplex, Duplex];
  const exited = once(child, "exit") as Promise<ExitStatus>;
  return { group: child.pid!, stdin, stdout, stderr, channel, exited };
}
