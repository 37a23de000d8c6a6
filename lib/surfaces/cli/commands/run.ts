import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { attempt } from "es-toolkit";

import { dropLauncher } from "@/lib/engine/bundle/manifest/launcher";
import { SNIPPET_SCHEMA } from "@/lib/engine/bundle/manifest/snippet";
import type { DryRunResult, Trace } from "@/lib/features/runs/execution/dry-run";
import { isFinal, isInProgress } from "@/lib/features/runs/lifecycle/status";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import type { TaskTrace } from "@/lib/features/runs/tasks/get-task";
import { asRefusal, messageOf } from "@/lib/platform/errors/errors";
import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { jsonObject } from "@/lib/platform/kernel/inputs";

import { type Api, connect } from "../api";
import { findServer } from "../credentials";
import { describePause, describeRun } from "../describe-run";
import { pathOfSkill, readSkill, resolveSkillReference } from "../find-skill";
import { output, print, replaceControlCharacters } from "../output";
import { refuse } from "../wording";

export interface RunCommandOptions {
  /** The input is a snippet's language, code and files. */
  isSnippet?: boolean;
  file?: string[];
  dryRun?: boolean;
  debug?: boolean;
  task?: string;
  workspace?: boolean;
  reason?: string;
  wait?: boolean;
  fields?: boolean;
}

/** How long each request waits for the run before its status is printed. */
const POLL_SECONDS = 3;

export function run(
  target: string,
  command: string[],
  options: RunCommandOptions & { input: string },
): Promise<void> {
  return runAndPrint(target, withCommand(readInput(options.input), command), options);
}

export async function runAndPrint(
  target: string,
  input: JsonObject,
  { isSnippet, file: attached = [], dryRun, debug, task, workspace, reason, wait, fields }: RunCommandOptions,
): Promise<void> {
  const trace = debug ? traceToStandardError() : undefined;
  const isPath = fs.existsSync(target) || /^[./~]/.test(target);
  if (workspace && isPath)
    throw refuse(
      "invalid_input",
      "A workspace is kept on the server, so --workspace needs a published skill. For a folder here, pass files with --file.",
    );
  if (workspace && !task)
    throw refuse("invalid_input", "--workspace needs --task, since a workspace belongs to a task.");
  const ended = await (isPath
    ? runLocally(target, input, attached, isSnippet, trace)
    : runOnServer(
        { skill: target, input, isSnippet, dryRun, taskId: task, workspace, reason },
        attached,
        wait,
        trace,
      ));
  if (!isPath && ended.log && !output.json) console.error(replaceControlCharacters(ended.log.trimEnd()));
  print(fields ? ended : withoutFields(ended), describeRun(ended) || ended.status);
  if (ended.status !== "succeeded" && ended.status !== "waiting_approval") process.exitCode = 1;
}

/** An effect's whole content can be megabytes, and an agent may read this output. `detail` has its start. */
function withoutFields(ended: DryRunResult | RunView) {
  const shorten = (effects: object[]) =>
    effects.map((effect) => ({ ...effect, fields: undefined, was: undefined }));
  const approval = "approval" in ended && ended.approval;
  return {
    ...ended,
    effects: shorten(ended.effects),
    ...(approval && {
      approval: { ...approval, preview: { ...approval.preview, effects: shorten(approval.preview.effects) } },
    }),
  };
}

function readInput(typed: string): JsonObject {
  const [error, input] = attempt(() => parseJson(typed));
  if (error) throw refuse("invalid_input", `--input is not valid JSON: ${messageOf(error)}.`);
  const parsed = jsonObject.safeParse(input);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  throw refuse("invalid_input", `${["--input", ...issue.path].join(".")} ${issue.message}.`);
}

/** The interpreter is dropped, so that a command can be pasted from a skill's instructions. */
function withCommand(input: JsonObject, command: string[]): JsonObject {
  if (command.length === 0) return input;
  if ("script" in input || "args" in input)
    throw refuse(
      "invalid_input",
      "Give the script and its arguments either after -- or in --input, not in both.",
    );
  const [script = "", ...args] = dropLauncher(command);
  return { ...input, script, args };
}

async function runLocally(
  folder: string,
  typed: JsonObject,
  attached: string[],
  isSnippet = false,
  trace?: Trace,
): Promise<DryRunResult> {
  const { readLocalSkills, prepareLocalRun, withLocalSnippet } = await import("../local-run");
  const { dryRun } = await import("@/lib/features/runs/execution/dry-run");
  const skill = (await readLocalSkills(folder, { onlyOwn: true }))[0]!;
  const bundle = isSnippet ? withLocalSnippet(skill, typed) : skill;
  trace?.(`Read ${bundle.slug}`, {
    files: bundle.files.length,
    risk: bundle.risk,
    granted: bundle.manifest.grants.capabilities,
  });
  const { withLocalFiles } = await import("../local-files");
  const input = await withLocalFiles(bundle.manifest.inputSchema, typed, attached);
  const setup = await prepareLocalRun(bundle, input);
  trace?.("Examined this machine");
  const onLog = output.json
    ? undefined
    : (text: string) => process.stderr.write(replaceControlCharacters(text));
  // A new folder, so that an artifact overwrites nothing.
  let artifactFolder = "";
  const ended = await dryRun({ ...setup, onLog }, input, {
    trace,

    onArtifact(artifact) {
      artifactFolder ||= fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-artifacts-"));
      fs.mkdirSync(path.dirname(path.join(artifactFolder, artifact.path)), { recursive: true });
      fs.writeFileSync(path.join(artifactFolder, artifact.path), artifact.content.read());
    },
  });
  return {
    ...ended,
    artifacts: ended.artifacts.map((artifact) => ({
      ...artifact,
      path: path.join(artifactFolder, artifact.name),
    })),
  };
}

type ServerRun = { skill: string; input: JsonObject; taskId?: string; isSnippet?: boolean } & Record<
  string,
  unknown
>;

/** In a task, an artifact's name means that artifact, even if a file here has the same name. */
async function withFilesForServer(
  api: Api,
  { skill, input, taskId, isSnippet }: ServerRun,
  attached: string[],
): Promise<JsonObject> {
  // Only the skill's schema says which texts are paths, and most inputs are not worth that request.
  if (attached.length === 0 && !namesLocalPath(input)) return input;
  const { withLocalFiles } = await import("../local-files");
  const { findFileOrFolder } = await import("@/lib/engine/bundle/input/file-inputs");
  const schema = isSnippet ? SNIPPET_SCHEMA : (await readSkill(api, skill)).manifest.inputSchema;
  if (!taskId) return withLocalFiles(schema, input, attached);
  const { artifacts } = await api<TaskTrace>(`GET /tasks/${encodeURIComponent(taskId)}`).catch(
    (error: unknown) => {
      if (asRefusal(error).code === "not_found") return { artifacts: [] };
      throw error;
    },
  );
  const isOnServer = (name: string) => !fs.existsSync(name) || Boolean(findFileOrFolder(artifacts, name));
  return withLocalFiles(schema, input, attached, isOnServer);
}

function namesLocalPath(value: Json): boolean {
  if (typeof value === "string") return fs.existsSync(value);
  return (isObject(value) || Array.isArray(value)) && Object.values(value).some(namesLocalPath);
}

async function runOnServer(
  options: ServerRun,
  attached: string[],
  throughApproval = false,
  trace?: Trace,
): Promise<RunView> {
  const api = connect();
  const skill = await resolveSkillReference(api, options.skill);
  const input = await withFilesForServer(api, { ...options, skill }, attached);
  const { isSnippet, input: _, ...settings } = options;
  const request = { ...settings, skill, ...(isSnippet ? input : { input }), waitSeconds: POLL_SECONDS };
  const route = isSnippet ? `POST ${pathOfSkill(skill)}/snippets` : "POST /runs";
  let current = await api<RunView>(route, { body: new Blob([stringifyJson(request)]) });
  trace?.(`Started ${current.id} on ${current.skill}@${current.version}`, {
    input: current.input,
    adjustments: current.adjustments,
  });
  for (let lastStatusLine = ""; throughApproval ? !isFinal(current.status) : isInProgress(current.status);) {
    const { id, status, steps, previewing, notice } = current;
    const done =
      steps.length > 0
        ? `, ${steps.filter(({ finishedAt }) => finishedAt).length} of ${steps.length} steps done`
        : "";
    const page = `${findServer().url}/runs/${id}`;
    const statusLine =
      previewing && status === "queued"
        ? `${replaceControlCharacters(notice ?? "")}\nQueued for its preview: ${page}`.trimStart()
        : (describePause(current, page) ?? `It is ${status.replace("_", " for ")}${done}: ${page}`);
    if (statusLine !== lastStatusLine) console.error((lastStatusLine = statusLine));
    current = await api<RunView>(
      `GET /runs/${id}?waitSeconds=${POLL_SECONDS}&throughApproval=${throughApproval}`,
    );
  }
  trace?.(`It is ${current.status}`);
  return current;
}

function traceToStandardError(): Trace {
  let last = performance.now();
  return (step, detail) => {
    const now = performance.now();
    console.error(
      replaceControlCharacters(
        `${(now - last).toFixed(0).padStart(6)} ms  ${step}${detail ? `  ${stringifyJson(detail)}` : ""}`,
      ),
    );
    last = now;
  };
}
