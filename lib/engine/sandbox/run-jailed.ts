import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import { omit } from "es-toolkit";

import { type Executor, languageOf } from "@/lib/engine/bundle/manifest/executor";
import { withSkillFolder } from "@/lib/engine/bundle/skill-path";
import { linkPackages, type PackageFolders } from "@/lib/engine/packages/link-packages";
import { renderText } from "@/lib/engine/templates/template";
import { type ContentStore, MEMORY } from "@/lib/platform/files/spool";
import { type JsonObject, jsonSize, stringifyJson } from "@/lib/platform/json/json";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import { runWithTimeout } from "@/lib/platform/timeout";

import { collectArtifacts, type RunFile, type SandboxFile, type WorkFile } from "./artifacts";
import type { CallHandler } from "./channel";
import { failure } from "./failure";
import { findUnchanged, writeFiles } from "./folder-contents";
import { type Interpreter, INTERPRETER_NAMES, locateInterpreter, RUNTIME_FOLDER } from "./interpreters";
import { Cell } from "./jail/cell";
import type { JailedProcess, JailPolicy } from "./jail/policy";
import { SYSTEM_READABLE } from "./jail/system-paths";
import type { WarmPool } from "./jail/warm-pool";
import { withUnixLineEnds } from "./line-ends";
import { type Moment, MOMENTS_VARIABLE } from "./moment";
import { maskOutcome, type SandboxOutcome, toOutcome } from "./outcome";
import type { RunLog } from "./run-log";
import { arrangePaths } from "./script-paths/arrange-paths";
import { matchAccents } from "./script-paths/match-accents";
import { Lockstep } from "./supervision/lockstep";
import { supervise } from "./supervision/supervisor";
import type { Usage } from "./supervision/watchdog";
import { grantTools } from "./tools/tool-access";
import { prepareForNode, runnableName } from "./typescript";
import { collectChanges, type WorkspaceChanges } from "./workspace/collect-changes";
import { guardImports } from "./workspace/guard-imports";
import { openWorkspace, type WorkspaceEntry } from "./workspace/open-workspace";

const MAX_ARGUMENT_BYTES = 64_000;

export interface SandboxRun {
  files: SandboxFile[];
  executor: Executor;
  input: JsonObject;
  /** Written to the working folder before the run starts. */
  inputFiles?: WorkFile[];
  /** Keeps the files that the run leaves. Without it, they are in memory. */
  spool?: ContentStore;
  /** The content of a task's workspace, which the input files are laid over. */
  workspace?: WorkspaceEntry[];
  maySpawn: boolean;
  /** The skill has no entrypoint. Its script gets a private /tmp, and may write in its copy of the skill's folder. */
  isPlain?: boolean;
  /** The run's secrets, by environment variable name. */
  secrets?: Record<string, string>;
  packages?: PackageFolders;
  call: CallHandler;
  /** The hosts of an HTTP grant. Without this, the run has no sockets. */
  hosts?: string[];
  /** For an approved run, which may have to be replayed. */
  moment?: () => Moment;
  log: RunLog;
  onUsage?: (usage: Usage) => void;
  /** Kills the run, whose promise then rejects. */
  signal: AbortSignal;
}

export interface LeftFiles {
  artifacts: WorkFile[];
  /** For a run in a workspace, unless it failed. */
  workspaceChanges?: WorkspaceChanges;
}

/** Runs an entrypoint in a new jail and a temporary folder. Unsafe, because it doesn't check the sandbox's self-test. */
export async function runWithoutSelfTest(
  run: SandboxRun,
  pool?: WarmPool,
): Promise<SandboxOutcome & LeftFiles> {
  const language = languageOf(run.executor.file);
  if (!language) throw new Error(`No interpreter runs ${run.executor.file}`);
  const interpreter = await locateInterpreter(language);
  run.log.clearNotices();
  const kind = kindOf(run, interpreter);
  const spare = await pool?.take(kind);
  const cell = spare ?? (await Cell.open(run.hosts));
  const { root, workFolder } = cell;
  const launch = (policy: JailPolicy) => {
    // A second spare can be starting while the first is used.
    if (interpreter.hasRunner) pool?.refill(kind, spare ? 2 : 1, { root, policy, hosts: run.hosts });
    return cell.launch(policy);
  };
  try {
    const workspace = run.workspace && (await openWorkspace(run.workspace, run));
    const inputFiles = workspace?.placed ?? run.inputFiles ?? [];
    const outcome = await runInCell(cell, interpreter, { ...run, inputFiles }, launch);
    const unchanged = workspace && (await findUnchanged(workFolder, inputFiles));
    const keeping = { log: run.log, spool: run.spool ?? MEMORY };
    const artifacts = await collectArtifacts(workFolder, inputFiles, keeping, unchanged);
    if (!Array.isArray(artifacts))
      return { failure: "failure" in outcome ? outcome.failure : artifacts, artifacts: [] };
    if (!workspace || "failure" in outcome) return { ...outcome, artifacts };
    const changes = await collectChanges(workFolder, workspace.visible, keeping, unchanged);
    return "code" in changes
      ? { failure: changes, artifacts }
      : { ...outcome, artifacts, workspaceChanges: changes };
  } finally {
    if (pool) pool.later(() => cell.close());
    else await cell.close();
  }
}

/** Runs of one kind nearly always have the same policy. */
function kindOf({ executor, ...run }: SandboxRun, { program }: Interpreter): string {
  const { maySpawn, isPlain, packages, hosts } = run;
  const limits = [executor.memoryMb, executor.timeoutSeconds];
  return JSON.stringify([program, limits, maySpawn, isPlain, packages, hosts, Boolean(run.workspace)]);
}

async function runInCell(
  { root, skillFolder, workFolder, homeFolder, gateway }: Cell,
  interpreter: Interpreter,
  run: SandboxRun,
  launch: (policy: JailPolicy) => Promise<JailedProcess>,
): Promise<SandboxOutcome> {
  const { executor, input, maySpawn, packages = {} } = run;
  const files = prepareForNode(withUnixLineEnds(run.files), executor.file).map(markExecutable);
  await writeFiles(skillFolder, files);
  const inputFiles = run.inputFiles ?? [];
  await writeFiles(workFolder, run.workspace ? inputFiles : inputFiles.map(markExecutable));
  await linkPackages(packages, { root, homeFolder, maySpawn });
  const programs = path.join(root, "bin");
  const interpreters = [interpreter, ...(maySpawn ? await linkInterpreters(programs) : [])];
  const tools = await grantTools({ maySpawn, packages, homeFolder, programs });

  const fill = (template: string) => runWithTimeout(() => renderText(template, { input }));
  const filled = executor.args.map((template) => withSkillFolder(fill(template), skillFolder));
  const args = matchAccents(filled, inputFiles);
  if (jsonSize(args) > MAX_ARGUMENT_BYTES || args.some((arg) => arg.includes("\0"))) {
    const limit = formatBytes(MAX_ARGUMENT_BYTES);
    return {
      failure: failure(
        "skill_error",
        msg(
          "script_arguments_invalid",
          "A script's arguments can't contain a NUL character or exceed {limit} in total.",
          { limit },
        ),
      ),
    };
  }

  const readable = [
    root,
    RUNTIME_FOLDER,
    ...interpreters.flatMap((each) => each.readable),
    ...Object.values(packages),
    ...SYSTEM_READABLE,
    ...tools.readable,
  ];
  const script = { files, entrypoint: executor.file, args, isPlain: run.isPlain ?? false, readable };
  const paths = await arrangePaths(script, { root, skillFolder, workFolder }, run.log);

  const lockstep = run.moment && new Lockstep(run.moment, path.join(root, "moments"));
  const trust = await gateway?.prepareRun(root);
  const nodeOptions = [paths.environment.NODE_OPTIONS, trust?.NODE_OPTIONS].filter(Boolean).join(" ");
  const common: Record<string, string> = {
    ...Object.assign({}, ...interpreters.map((each) => each.environment)),
    ...tools.environment,
    ...paths.environment,
    ...trust,
    ...(nodeOptions && { NODE_OPTIONS: nodeOptions }),
    HOME: homeFolder,
    TMPDIR: homeFolder,
    USER: "skill",
    LANG: "C.UTF-8",
  };
  const environment = run.workspace
    ? await guardImports(
        { workFolder, skillFolder, homeFolder, maySpawn, pythonPackages: packages.python },
        common,
      )
    : common;
  const own = {
    ...omit(run.secrets ?? {}, Object.keys(environment)),
    ...(lockstep && { [MOMENTS_VARIABLE]: lockstep.file }),
  };
  const file = runnableName(executor.file);
  // A runner's policy is used again for the pool, so it must hold nothing of this run.
  const assignment = interpreter.hasRunner
    ? { folder: skillFolder, file, function: executor.function, args: paths.args, environment: own }
    : undefined;
  const { memoryMb, timeoutSeconds } = executor;
  const policy: JailPolicy = {
    gateway: gateway?.address,
    command: interpreter.command({ script: path.join(skillFolder, file), args: paths.args, memoryMb }),
    workFolder,
    environment: assignment ? environment : { ...environment, ...own },
    readable,
    writable: [workFolder, homeFolder, ...paths.writable, "/dev/null"],
    maySpawn,
    // The supervisor's timeout normally comes first. This limit still applies if the supervisor has died.
    cpuSeconds: Math.ceil(timeoutSeconds + 1) * os.availableParallelism(),
    dataBytes: (memoryMb + Math.max(...interpreters.map((each) => each.reservedMb))) * 2 ** 20,
    fileBytes: LIMITS.runFileBytes,
  };
  const stdin = executor.function || executor.stdin === null ? stringifyJson(input) : fill(executor.stdin);
  const { log, signal, call } = run;
  signal.throwIfAborted();
  const result = await supervise(await launch(policy), {
    policy,
    assignment,
    executor,
    stdin,
    log,
    signal,
    call,
    onUsage: run.onUsage,
    lockstep,
    gateway,
  });
  const outcome = toOutcome({ ...result, output: await paths.finish(result.output) }, executor);
  return maskOutcome(outcome, run.log);
}

/** Lets a script start `python3` or `node`, and get the same interpreters that skills run on. */
async function linkInterpreters(folder: string): Promise<Interpreter[]> {
  await fs.mkdir(folder);
  const linked = new Set<Interpreter>();
  for (const [name, language] of Object.entries(INTERPRETER_NAMES)) {
    const interpreter = await locateInterpreter(language).catch(() => null);
    if (!interpreter) continue;
    await fs.symlink(interpreter.program, path.join(folder, name));
    linked.add(interpreter);
  }
  return [...linked];
}

/** An upload, a zip archive or a Windows checkout loses a script's mode, and `chmod` does nothing in the jail. */
function markExecutable<File extends RunFile | WorkFile>(file: File): File {
  const start = "content" in file ? file.content.read(0, 2) : file.bytes.subarray(0, 2);
  return String.fromCharCode(...start) === "#!" ? { ...file, executable: true } : file;
}
