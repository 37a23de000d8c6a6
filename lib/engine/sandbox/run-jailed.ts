import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import { type Executor, languageOf } from "@/lib/engine/bundle/manifest/executor";
import { withSkillFolder } from "@/lib/engine/bundle/skill-path";
import { linkPackages, type PackageFolders } from "@/lib/engine/packages/link-packages";
import { renderText } from "@/lib/engine/templates/template";
import { type JsonObject, jsonSize, stringifyJson } from "@/lib/platform/json/json";
import { formatBytes, LIMITS } from "@/lib/platform/limits";
import { logFault } from "@/lib/platform/log";
import { msg } from "@/lib/platform/messages/message";
import { runWithTimeout } from "@/lib/platform/timeout";

import { collectArtifacts, type RunFile, type SandboxFile } from "./artifacts";
import type { CallHandler } from "./channel";
import { failure } from "./failure";
import { findUnchanged, writeFiles } from "./folder-contents";
import { type Interpreter, INTERPRETER_NAMES, locateInterpreter, RUNTIME_FOLDER } from "./interpreters";
import { SYSTEM_READABLE } from "./jail/system-paths";
import { withUnixLineEnds } from "./line-ends";
import { type Moment, MOMENTS_VARIABLE } from "./moment";
import type { Gateway } from "./network/gateway";
import { maskOutcome, type SandboxOutcome, toOutcome } from "./outcome";
import type { RunLog } from "./run-log";
import { arrangePaths } from "./script-paths/arrange-paths";
import { matchAccents } from "./script-paths/match-accents";
import { Lockstep } from "./supervision/lockstep";
import { supervise } from "./supervision/supervisor";
import { grantTools } from "./tools/tool-access";
import { prepareForNode } from "./typescript";
import { collectChanges, type WorkspaceChanges } from "./workspace/collect-changes";
import { guardImports } from "./workspace/guard-imports";
import { openWorkspace, type WorkspaceEntry } from "./workspace/open-workspace";

const MAX_ARGUMENT_BYTES = 64_000;

export interface SandboxRun {
  files: SandboxFile[];
  executor: Executor;
  input: JsonObject;
  /** Written to the working folder before the run starts. */
  inputFiles?: RunFile[];
  /** The content of a task's workspace, which the input files are laid over. */
  workspace?: WorkspaceEntry[];
  maySpawn: boolean;
  /** The skill has no entrypoint. Its script gets a private /tmp, and may write in its copy of the skill's folder. */
  isPlain?: boolean;
  /** The run's secrets, by environment variable name. */
  secrets?: Record<string, string>;
  packages?: PackageFolders;
  call: CallHandler;
  /** Where the run's sockets lead. Without it, the run has none. */
  gateway?: Gateway;
  /** For an approved run, which may have to be replayed. */
  moment?: () => Moment;
  log: RunLog;
  /** Kills the run, whose promise then rejects. */
  signal: AbortSignal;
}

export interface LeftFiles {
  artifacts: RunFile[];
  /** For a run in a workspace, unless it failed. */
  workspaceChanges?: WorkspaceChanges;
}

/** Runs an entrypoint in a new jail and a temporary folder. Unsafe, because it doesn't check the sandbox's self-test. */
export async function runWithoutSelfTest(run: SandboxRun): Promise<SandboxOutcome & LeftFiles> {
  const language = languageOf(run.executor.file);
  if (!language) throw new Error(`No interpreter runs ${run.executor.file}`);
  const interpreter = await locateInterpreter(language);
  run.log.clearNotices();
  const root = await fs.mkdtemp(path.join(await fs.realpath(os.tmpdir()), "skillyard-run-"));
  try {
    const workFolder = path.join(root, "work");
    const workspace = run.workspace && (await openWorkspace(run.workspace, run));
    const inputFiles = workspace?.placed ?? run.inputFiles ?? [];
    const outcome = await runInFolder(root, interpreter, { ...run, inputFiles });
    const unchanged = workspace && (await findUnchanged(workFolder, inputFiles));
    const artifacts = await collectArtifacts(workFolder, inputFiles, run.log, unchanged);
    if (!Array.isArray(artifacts))
      return { failure: "failure" in outcome ? outcome.failure : artifacts, artifacts: [] };
    if (!workspace || "failure" in outcome) return { ...outcome, artifacts };
    const changes = await collectChanges(workFolder, workspace.visible, run.log, unchanged);
    return "code" in changes
      ? { failure: changes, artifacts }
      : { ...outcome, artifacts, workspaceChanges: changes };
  } finally {
    await fs.rm(root, { recursive: true, force: true }).catch((error: unknown) => logFault(error));
  }
}

async function runInFolder(root: string, interpreter: Interpreter, run: SandboxRun): Promise<SandboxOutcome> {
  const { executor, input, maySpawn, packages = {} } = run;
  const [skillFolder, workFolder] = [path.join(root, "skill"), path.join(root, "work")];
  // Apart from the working folder, so that caches and temporary files are not taken for artifacts.
  const homeFolder = path.join(root, "home");
  for (const folder of [workFolder, homeFolder]) await fs.mkdir(folder);
  // Node looks upwards for a package.json, and fails on one that it may not read.
  await fs.writeFile(path.join(root, "package.json"), "{}");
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
  const trust = await run.gateway?.prepareRun(root);
  const nodeOptions = [paths.environment.NODE_OPTIONS, trust?.NODE_OPTIONS].filter(Boolean).join(" ");
  const environment: Record<string, string> = {
    ...run.secrets,
    ...Object.assign({}, ...interpreters.map((each) => each.environment)),
    ...tools.environment,
    ...(lockstep && { [MOMENTS_VARIABLE]: lockstep.file }),
    ...paths.environment,
    ...trust,
    ...(nodeOptions && { NODE_OPTIONS: nodeOptions }),
    HOME: homeFolder,
    TMPDIR: homeFolder,
    USER: "skill",
    LANG: "C.UTF-8",
  };
  const result = await supervise({
    executor,
    stdin: executor.function || executor.stdin === null ? stringifyJson(input) : fill(executor.stdin),
    log: run.log,
    signal: run.signal,
    call: run.call,
    lockstep,
    gateway: run.gateway,
    policy: {
      gateway: run.gateway?.address,
      command: interpreter.command(skillFolder, executor, paths.args),
      workFolder,
      environment: run.workspace
        ? await guardImports(
            { workFolder, skillFolder, homeFolder, maySpawn, pythonPackages: packages.python },
            environment,
          )
        : environment,
      readable,
      writable: [workFolder, homeFolder, ...paths.writable, "/dev/null"],
      maySpawn,
      // The supervisor's timeout normally comes first. This limit still applies if the supervisor has died.
      cpuSeconds: Math.ceil(executor.timeoutSeconds + 1) * os.availableParallelism(),
      dataBytes: (executor.memoryMb + Math.max(...interpreters.map((each) => each.reservedMb))) * 2 ** 20,
      fileBytes: LIMITS.runFileBytes,
    },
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
function markExecutable<File extends RunFile>(file: File): File {
  return String.fromCharCode(...file.bytes.subarray(0, 2)) === "#!" ? { ...file, executable: true } : file;
}
