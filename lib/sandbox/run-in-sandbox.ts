import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import { withinDeadline } from "@/lib/base/deadline";
import { type Json, type JsonObject, jsonSize, nestsTooDeep } from "@/lib/base/json";
import { formatBytes, LIMITS } from "@/lib/base/limits";
import { logFault } from "@/lib/base/log";
import { renderText } from "@/lib/base/template";
import { type Executor, languageOf } from "@/lib/bundle/executor";

import { collectArtifacts, type RunFile } from "./artifacts";
import { type CapabilityHost, resultTooLarge, serveBroker } from "./broker";
import { type Failure, failure } from "./failure";
import { type Interpreter, locateInterpreter, RUNTIME_FOLDER } from "./interpreters";
import type { RunLog } from "./run-log";
import { type Ending, supervise } from "./supervisor";
import { javascriptTwins } from "./typescript";
import { outOfMemory } from "./watchdog";

/** What any program needs of the system. Never all of /usr or /etc, and nothing of /proc. */
export const SYSTEM_READABLE = [
  "/lib/x86_64-linux-gnu",
  "/usr/lib/x86_64-linux-gnu",
  "/lib64",
  "/usr/lib64",
  "/usr/lib/locale",
  "/usr/share/zoneinfo",
  "/etc/ld.so.cache",
  "/etc/localtime",
  "/dev/urandom",
];
export const PROGRAM_FOLDERS = ["/usr/bin", "/bin"];

const MAX_ARGUMENT_BYTES = 64_000;

export interface SandboxRun {
  files: { path: string; executable: boolean; bytes: Uint8Array }[];
  executor: Executor;
  input: JsonObject;
  /** Put in its working folder before it starts. */
  inputFiles?: RunFile[];
  capabilities: string[];
  host: CapabilityHost;
  log: RunLog;
  /** Kills the run, whose promise then rejects. */
  signal: AbortSignal;
}

/** A function's value or a script's JSON; a script's other output; or why there is neither. */
export type SandboxOutcome = { value: Json } | { text: string } | { failure: Failure };

/** Runs a skill's entrypoint once, in a fresh jail and a folder that is removed afterwards. */
export async function runInSandbox(run: SandboxRun): Promise<SandboxOutcome & { artifacts: RunFile[] }> {
  const language = languageOf(run.executor.file);
  if (!language) throw new Error(`No interpreter runs ${run.executor.file}`);
  const interpreter = await locateInterpreter(language);
  const root = await fs.mkdtemp(path.join(await fs.realpath(os.tmpdir()), "skillyard-run-"));
  try {
    const outcome = await runInFolder(root, interpreter, run);
    const left = await collectArtifacts(path.join(root, "work"), run.inputFiles ?? [], run.log);
    return Array.isArray(left)
      ? { ...outcome, artifacts: left }
      : { failure: "failure" in outcome ? outcome.failure : left, artifacts: [] };
  } finally {
    await fs.rm(root, { recursive: true, force: true }).catch((error: unknown) => logFault(error));
  }
}

async function runInFolder(root: string, interpreter: Interpreter, run: SandboxRun): Promise<SandboxOutcome> {
  const { executor, input, capabilities } = run;
  const [skillFolder, workFolder] = [path.join(root, "skill"), path.join(root, "work")];
  // Apart from the working folder, so that caches and temporary files are not taken for artifacts.
  const homeFolder = path.join(root, "home");
  for (const folder of [workFolder, homeFolder]) await fs.mkdir(folder);
  // Node looks upwards for a package.json, and fails on one that it may not read.
  await fs.writeFile(path.join(root, "package.json"), "{}");
  const twins = languageOf(executor.file) === "javascript" ? javascriptTwins(run.files) : [];
  await writeFiles(skillFolder, [...run.files, ...twins]);
  await writeFiles(workFolder, run.inputFiles ?? []);

  const fill = (template: string) => withinDeadline(() => renderText(template, { input }));
  const args = executor.args.map(fill);
  if (jsonSize(args) > MAX_ARGUMENT_BYTES || args.some((arg) => arg.includes("\0"))) {
    const limit = formatBytes(MAX_ARGUMENT_BYTES);
    return {
      failure: failure("skill_error", `A script's arguments can't hold a NUL or more than ${limit} in all.`),
    };
  }

  const maySpawn = capabilities.includes("process.spawn");
  const ending = await supervise({
    executor,
    workFolder,
    stdin: executor.function || executor.stdin === null ? JSON.stringify(input) : fill(executor.stdin),
    log: run.log,
    signal: run.signal,
    serve: (pipe, stopped) => serveBroker(pipe, capabilities, run.host, stopped),
    policy: {
      command: interpreter.command(skillFolder, executor, args),
      environment: {
        ...interpreter.environment,
        HOME: homeFolder,
        TMPDIR: homeFolder,
        LANG: "C.UTF-8",
        PATH: PROGRAM_FOLDERS.join(":"),
      },
      readable: [
        root,
        RUNTIME_FOLDER,
        ...interpreter.readable,
        ...SYSTEM_READABLE,
        ...(maySpawn ? PROGRAM_FOLDERS : []),
      ],
      writable: [workFolder, homeFolder, "/dev/null"],
      maySpawn,
      // The supervisor's timeout comes first. This one holds if the supervisor is gone.
      cpuSeconds: Math.ceil(executor.timeoutSeconds + 1) * os.availableParallelism(),
      dataBytes: (executor.memoryMb + interpreter.reservedMb) * 2 ** 20,
      fileBytes: LIMITS.runFileBytes,
    },
  });
  const outcome = toOutcome(ending, executor);
  return "value" in outcome && jsonSize(outcome.value) > LIMITS.runResultBytes
    ? { failure: resultTooLarge() }
    : outcome;
}

async function writeFiles(folder: string, files: (RunFile & { executable?: boolean })[]): Promise<void> {
  for (const file of files) {
    const location = path.join(folder, file.path);
    await fs.mkdir(path.dirname(location), { recursive: true });
    await fs.writeFile(location, file.bytes, { mode: file.executable ? 0o755 : 0o644 });
  }
}

function toOutcome(
  { report, excess, output, exitCode, exitSignal }: Ending,
  executor: Executor,
): SandboxOutcome {
  if (excess) return { failure: excess };
  if (report && "failure" in report && report.failure.code === "memory_limit") {
    return { failure: outOfMemory(executor.memoryMb) };
  }
  if (report) return report;
  if (exitSignal) return { failure: failure("skill_error", `The skill was ended by ${exitSignal}.`) };
  if (exitCode !== 0) return { failure: failure("skill_error", `The skill exited with code ${exitCode}.`) };
  if (executor.function)
    return { failure: failure("skill_error", "The skill ended without returning a result.") };
  try {
    const value = JSON.parse(output) as Json;
    return nestsTooDeep(value) ? { text: output } : { value };
  } catch {
    return { text: output.replace(/\r?\n$/, "") };
  }
}
