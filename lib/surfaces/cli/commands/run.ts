import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { attempt, compact, dropWhile } from "es-toolkit";

import { describeApprovers } from "@/lib/features/approvals/shared/describe-policy-state";
import type { DryRunResult, Trace } from "@/lib/features/runs/execution/dry-run";
import { isFinal, isInProgress } from "@/lib/features/runs/lifecycle/status";
import { isAskingAgain } from "@/lib/features/runs/shared/paused-run";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import type { TaskTrace } from "@/lib/features/runs/tasks/get-task";
import { asRefusal, messageOf, Refusal } from "@/lib/platform/errors/errors";
import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { jsonObject } from "@/lib/platform/kernel/inputs";

import { type Api, connect } from "../api";
import { findServer } from "../credentials";
import { readSkill, resolveSkillReference } from "../find-skill";
import { output, print, replaceControlCharacters } from "../output";

interface RunCommandOptions {
  input: string;
  file?: string[];
  dryRun?: boolean;
  debug?: boolean;
  task?: string;
  reason?: string;
  wait?: boolean;
  fields?: boolean;
}

/** How long each request waits for the run before its status is printed. */
const POLL_SECONDS = 3;

export async function run(
  target: string,
  command: string[],
  { input: typed, file: attached = [], dryRun, debug, task, reason, wait, fields }: RunCommandOptions,
): Promise<void> {
  const input = withCommand(readInput(typed), command);
  const trace = debug ? traceToStandardError() : undefined;
  const isPath = fs.existsSync(target) || /^[./~]/.test(target);
  const ended = await (isPath
    ? runLocally(target, input, attached, trace)
    : runOnServer({ skill: target, input, dryRun, taskId: task, reason }, attached, wait, trace));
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
  if (error) throw new Refusal("invalid_input", `--input is not valid JSON: ${messageOf(error)}.`);
  const parsed = jsonObject.safeParse(input);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  throw new Refusal("invalid_input", `${["--input", ...issue.path].join(".")} ${issue.message}.`);
}

/** The interpreter is dropped, so that a command can be pasted from a skill's instructions. */
function withCommand(input: JsonObject, command: string[]): JsonObject {
  if (command.length === 0) return input;
  if ("script" in input || "args" in input)
    throw new Refusal(
      "invalid_input",
      "Give the script and its arguments either after -- or in --input, not in both.",
    );
  const [script = "", ...args] = dropWhile(command, (word) =>
    /^(python3?|node|bash|sh|uv|run|-m)$/.test(word),
  );
  return { ...input, script, args };
}

async function runLocally(
  folder: string,
  typed: JsonObject,
  attached: string[],
  trace?: Trace,
): Promise<DryRunResult> {
  const { readLocalSkills, prepareLocalRun } = await import("../local-run");
  const { dryRun } = await import("@/lib/features/runs/execution/dry-run");
  const bundle = (await readLocalSkills(folder, { onlyOwn: true }))[0]!;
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
      fs.writeFileSync(path.join(artifactFolder, artifact.path), artifact.bytes);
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

type ServerRun = { skill: string; input: JsonObject; taskId?: string } & Record<string, unknown>;

/** In a task, an artifact's name means that artifact, even if a file here has the same name. */
async function withFilesForServer(
  api: Api,
  { skill, input, taskId }: ServerRun,
  attached: string[],
): Promise<JsonObject> {
  // Only the skill's schema says which texts are paths, and most inputs are not worth that request.
  if (attached.length === 0 && !namesLocalPath(input)) return input;
  const { withLocalFiles } = await import("../local-files");
  const { findFileOrFolder } = await import("@/lib/engine/bundle/input/file-inputs");
  const { manifest } = await readSkill(api, skill);
  if (!taskId) return withLocalFiles(manifest.inputSchema, input, attached);
  const { artifacts } = await api<TaskTrace>(`GET /tasks/${encodeURIComponent(taskId)}`).catch(
    (error: unknown) => {
      if (asRefusal(error).code === "not_found") return { artifacts: [] };
      throw error;
    },
  );
  const isOnServer = (name: string) => !fs.existsSync(name) || Boolean(findFileOrFolder(artifacts, name));
  return withLocalFiles(manifest.inputSchema, input, attached, isOnServer);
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
  const request = { ...options, skill, input, waitSeconds: POLL_SECONDS };
  let current = await api<RunView>("POST /runs", { body: new Blob([stringifyJson(request)]) });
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

function describeRun(ended: DryRunResult | RunView): string {
  const { status, result, error, effects, refusedCalls } = ended;
  const page = "id" in ended && `${findServer().url}/runs/${ended.id}`;
  return compact([
    ended.notice,
    page && status === "waiting_approval" && (describePause(ended, page) ?? `It waits for approval: ${page}`),
    page && describeApprovers(ended),
    ...effects.map(describeEffect),
    ...refusedCalls.map((call) => `Refused ${describeCall(call)}. ${call.reason}`),
    ...ended.artifacts.map(
      (file) => `Left ${file.name}: ${"url" in file ? findServer().url + file.url : file.path}`,
    ),
    result?.content,
    result && !["null", "{}"].includes(stringifyJson(result.data)) && stringifyJson(result.data, 2),
    error ? `${status} (${error.code}): ${error.message} ${error.advice}` : null,
  ]).join("\n");
}

function describePause(paused: RunView, page: string): string | null {
  if (!isAskingAgain(paused)) return null;
  return `The run paused and needs approval again (request ${paused.approval?.preview.round}). An effect that differs from what was approved was not sent: ${page}`;
}

const OUTCOMES = {
  delivered: "Delivered",
  partial: "Partly delivered",
  failed: "Failed",
  unknown: "Outcome unknown",
};

function describeEffect(effect: (DryRunResult | RunView)["effects"][number]): string {
  if (!("outcome" in effect) || !effect.outcome) return `Would perform ${describeCall(effect)}`;
  return [
    `${OUTCOMES[effect.outcome]}: ${describeCall(effect)}`,
    ...(effect.error ? [effect.error] : []),
    ...effect.recipients.filter(({ error }) => error).map(({ address, error }) => `${address}: ${error}`),
  ].join("\n  ");
}

function describeCall(call: DryRunResult["refusedCalls" | "effects"][number]): string {
  return `${call.capability} to ${call.target}${call.action ? `: ${call.action}` : ""}`;
}
