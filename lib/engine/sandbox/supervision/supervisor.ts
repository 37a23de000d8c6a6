import { finished } from "node:stream/promises";

import type { Executor } from "@/lib/engine/bundle/manifest/executor";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { Calls } from "../calls";
import { type CallHandler, resultTooLarge } from "../channel";
import { type Failure, failure } from "../failure";
import type { Assignment, JailedProcess, JailPolicy } from "../jail/policy";
import type { Gateway } from "../network/gateway";
import type { RunLog } from "../run-log";
import { serveChannel, type SkillReport } from "../serve-channel";
import { waitForBackgroundPrograms } from "./background-programs";
import { watchDisk } from "./disk-use";
import type { Lockstep } from "./lockstep";
import { isIdle, listProcesses, signalGroup, type Usage, watchProcesses } from "./watchdog";

/** A script's output is its result. It is also copied to the log if the script fails or runs longer than this. */
const LOG_OUTPUT_AFTER_MS = 2000;
const TAIL_LENGTH = 4000;

interface SuperviseOptions {
  policy: JailPolicy;
  assignment?: Assignment;
  executor: Executor;
  stdin: string;
  log: RunLog;
  signal: AbortSignal;
  call: CallHandler;
  gateway?: Gateway;
  lockstep?: Lockstep;
  onUsage?: (usage: Usage) => void;
}

export interface ProcessResult {
  report: SkillReport;
  /** The limit that the run was killed for. */
  limitFailure: Failure | null;
  /** A script's standard output. A function's goes to the log. */
  output: string;
  /** The end of standard error or, if that is empty, of standard output. Not masked, so it must never be shown. */
  outputTail: string;
  exitCode: number | null;
  exitSignal: string | null;
}

/** Gives a jailed process its run, enforces its limits, and returns once all of its processes have ended. */
export async function supervise(child: JailedProcess, options: SuperviseOptions): Promise<ProcessResult> {
  const { policy, assignment, executor, stdin, log, signal } = options;
  const { group } = child;
  const drained = [child.stdout, child.stderr].map((stream) =>
    finished(stream, { writable: false }).catch(() => {}),
  );

  const stopping = new AbortController();
  let limitFailure: Failure | null = null;
  const stop = (cause: Failure | null) => {
    limitFailure ??= cause;
    stopping.abort();
    signalGroup(group, "SIGKILL");
  };
  const cancel = () => stop(null);
  signal.addEventListener("abort", cancel);
  if (signal.aborted) cancel();

  const seconds = executor.timeoutSeconds;
  const deadline = setTimeout(
    () =>
      stop(
        failure(
          "timeout",
          msg("run_timeout", "The run took more than {seconds, plural, one {# second} other {# seconds}}.", {
            seconds,
          }),
        ),
      ),
    seconds * 1000,
  );
  let lastRanAt = 0;
  const stopWatching = watchProcesses(group, {
    maySpawn: policy.maySpawn,
    memoryMb: executor.memoryMb,
    onLimit: stop,
    onUsage(usage, hasRun) {
      if (hasRun) lastRanAt = performance.now();
      options.onUsage?.(usage);
    },
  });
  const ended = new AbortController();
  void watchDisk(
    policy.writable.filter((each) => each !== "/dev/null"),
    { listProcesses: () => listProcesses(group, policy.maySpawn), lastRanAt: () => lastRanAt },
    ended.signal,
  ).then((found) => found && !ended.signal.aborted && stop(found));
  const gone = child.exited.then(async (exit) => {
    if (policy.maySpawn && !(await waitForBackgroundPrograms(group, policy.workFolder, stopping.signal)))
      log.notice(
        msg(
          "background_program_stopped",
          "The skill left a program running, which was stopped. Files that the program had not yet written are missing.",
        ),
      );
    signalGroup(group, "SIGKILL");
    return exit;
  });
  const closed = Promise.all(drained).then(() => gone);

  let output = "";
  let outputBytes = 0;
  let isOutputLogged = false;
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (executor.function) return log.append(text);
    outputBytes += Buffer.byteLength(text);
    if (outputBytes > LIMITS.runResultBytes) stop(resultTooLarge());
    else output += text;
    if (isOutputLogged) log.append(text);
  });
  const logOutput = () => {
    if (!isOutputLogged) log.append(output);
    isOutputLogged = true;
  };
  const slow = setTimeout(logOutput, LOG_OUTPUT_AFTER_MS);
  let errorTail = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log.append(text);
    errorTail = (errorTail + text).slice(-TAIL_LENGTH);
  });
  // A skill is free not to read its input.
  child.stdin.on("error", () => {}).end(stdin);
  const channel = child.channel.on("error", () => {});
  if (assignment) channel.write(`${JSON.stringify(assignment)}\n`);

  const calls = new Calls(
    options.lockstep?.pace(options.call, () => isIdle(group, policy.maySpawn)) ?? options.call,
    stopping.signal,
    stop,
  );
  options.gateway?.serve(calls, log);
  try {
    const report = await serveChannel(channel, calls, log.mask);
    const [exitCode, exitSignal] = await closed;
    options.gateway?.close();
    await calls.finish();
    if (report || exitCode !== 0) logOutput();
    signal.throwIfAborted();
    const outputTail = errorTail || output.slice(-TAIL_LENGTH);
    return { report, limitFailure, output, outputTail, exitCode, exitSignal };
  } catch (error) {
    cancel();
    await closed;
    throw error;
  } finally {
    ended.abort();
    child.stdin.destroy();
    child.channel.destroy();
    clearTimeout(slow);
    clearTimeout(deadline);
    stopWatching();
    signal.removeEventListener("abort", cancel);
  }
}
