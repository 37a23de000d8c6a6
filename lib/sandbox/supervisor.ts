import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import type { Duplex } from "node:stream";

import { LIMITS } from "@/lib/base/limits";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { plural } from "@/lib/base/wording";
import type { Executor } from "@/lib/bundle/executor";

import { type Report, resultTooLarge } from "./broker";
import { type Failure, failure } from "./failure";
import type { JailPolicy } from "./policy";
import type { RunLog } from "./run-log";
import { findExcess } from "./watchdog";

const JAIL = path.join(PACKAGE_ROOT, "dist/sandbox/jail.cjs");
const WATCHDOG_INTERVAL_MS = 50;

interface Supervision {
  policy: JailPolicy;
  executor: Executor;
  workFolder: string;
  stdin: string;
  log: RunLog;
  signal: AbortSignal;
  serve: (pipe: Duplex, stopped: AbortSignal) => Promise<Report>;
}

export interface Ending {
  report: Report;
  /** The limit that the run was killed for. */
  excess: Failure | null;
  /** A script's standard output. A function's goes to the log. */
  output: string;
  exitCode: number | null;
  exitSignal: string | null;
}

/** Starts the jail, holds it to its limits, and returns once every process in it is gone. */
export async function supervise({
  policy,
  executor,
  workFolder,
  stdin,
  log,
  signal,
  serve,
}: Supervision): Promise<Ending> {
  signal.throwIfAborted();
  const child = spawn(process.execPath, [JAIL, JSON.stringify(policy)], {
    cwd: workFolder,
    env: {} as NodeJS.ProcessEnv,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const group = child.pid!;
  const closed = once(child, "close") as Promise<[number | null, string | null]>;

  const killGroup = () => {
    try {
      process.kill(-group, "SIGKILL");
    } catch {
      // Every process in it has ended already.
    }
  };
  const stopping = new AbortController();
  let excess: Failure | null = null;
  const stop = (cause: Failure | null) => {
    excess ??= cause;
    stopping.abort();
    killGroup();
  };
  const cancel = () => stop(null);
  signal.addEventListener("abort", cancel);
  if (signal.aborted) cancel();

  const seconds = executor.timeoutSeconds;
  const deadline = setTimeout(
    () => stop(failure("timeout", `The run took more than ${plural(seconds, "second")}.`)),
    seconds * 1000,
  );
  const watchdog = setInterval(() => {
    const found = findExcess(group, { maySpawn: policy.maySpawn, memoryMb: executor.memoryMb });
    if (found) stop(found);
  }, WATCHDOG_INTERVAL_MS);
  child.once("exit", killGroup);

  let output = "";
  let outputBytes = 0;
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (executor.function) return log.append(text);
    outputBytes += Buffer.byteLength(text);
    if (outputBytes > LIMITS.runResultBytes) stop(resultTooLarge());
    else output += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => log.append(text));
  // A skill is free not to read its input.
  child.stdin.on("error", () => {}).end(stdin);

  try {
    const report = await serve(child.stdio[3] as Duplex, stopping.signal);
    // Once a run has reported, a thread that it left behind must not hold it up.
    if (report) killGroup();
    const [exitCode, exitSignal] = await closed;
    signal.throwIfAborted();
    return { report, excess, output, exitCode, exitSignal };
  } catch (error) {
    killGroup();
    await closed;
    throw error;
  } finally {
    clearTimeout(deadline);
    clearInterval(watchdog);
    signal.removeEventListener("abort", cancel);
  }
}
