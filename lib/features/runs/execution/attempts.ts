// Runs a skill, with retries. It needs no database, so a local run retries just as the server does.

import { setTimeout as sleep } from "node:timers/promises";

import { placeFiles } from "@/lib/engine/bundle/input/file-inputs";
import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { commandOf, filesForCommand, loadScript } from "@/lib/engine/bundle/manifest/commands";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import type { Risk } from "@/lib/engine/bundle/manifest/risk";
import { executorFor, hasPlainScripts } from "@/lib/engine/bundle/manifest/scripts";
import type { Broker } from "@/lib/engine/capabilities/broker";
import { type Failure, failure, type FailureCode } from "@/lib/engine/sandbox/failure";
import { installPackages, type PackageSetup } from "@/lib/engine/sandbox/packages";
import {
  type LeftFiles,
  runInSandbox,
  type SandboxOutcome,
  type SandboxRun,
} from "@/lib/engine/sandbox/run-in-sandbox";
import { renderValue } from "@/lib/engine/templates/template";
import { messageOf } from "@/lib/platform/errors/errors";
import type { Content } from "@/lib/platform/files/content";
import { isObject, type JsonObject, mergeObjects, stringifyJson } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";
import { runWithTimeout } from "@/lib/platform/timeout";

import { type RunOutcome, toOutcome } from "../shared/result";
import type { RunResult } from "../shared/stored-fields";
import { FailedCalls } from "./internal/failed-calls";
import { runPrompt } from "./internal/run-prompt";

export const MAX_ATTEMPTS = 3;
const FIRST_RETRY_DELAY_MS = 500;
/** A refused capability or an exceeded limit would fail the same way again. */
const RETRYABLE_CODES: FailureCode[] = [
  "skill_error",
  "timeout",
  "invalid_output",
  "empty_result",
  "model_error",
];

export interface Execution
  extends
    Pick<
      SandboxRun,
      "files" | "input" | "secrets" | "log" | "signal" | "moment" | "workspace" | "spool" | "onUsage"
    >,
    Pick<PackageSetup, "listedIn" | "resolutions" | "approvedPackages" | "approvedByChain" | "onPackages"> {
  manifest: Manifest;
  risk: Risk;
  broker: Broker;
  /** The input's files, by hash. */
  contents: Map<string, Content>;
  /** Starts at 1. It is higher if a worker died during an earlier attempt. */
  firstAttempt: number;
  onRetry: (attempt: number, input: JsonObject) => Promise<void>;
}

export interface AttemptsOutcome extends RunOutcome, LeftFiles {
  /** The failure that calls for a fallback. Null after a success, and after any effect. */
  fallbackCause: Failure | null;
}

export async function runAttempts(execution: Execution): Promise<AttemptsOutcome> {
  const { manifest, log, signal } = execution;
  // A high-risk run must keep the input that was approved.
  const retry =
    manifest.retry && (execution.risk === "high" ? { onEmpty: false, input: null } : manifest.retry);
  for (let attempt = execution.firstAttempt, { input } = execution; ; attempt++) {
    const calls = new FailedCalls(execution.broker.call, log.mask);
    const { artifacts, workspaceChanges, ...outcome } = await attemptOnce(execution, input, calls.call);
    const ended = { ...toOutcome(outcome, manifest.returns), artifacts, workspaceChanges };
    ended.error &&= calls.advise(ended.error, executorFor(manifest, input)?.timeoutSeconds ?? 0);
    const fallbackCause =
      ended.error ??
      (retry?.onEmpty && artifacts.length === 0 && isEmpty(ended.result)
        ? failure("empty_result", msg("skill_empty_result", "The skill returned an empty result."))
        : null);
    if (!fallbackCause || execution.broker.hasActed) return { ...ended, fallbackCause: null };
    if (!retry || attempt >= MAX_ATTEMPTS || !RETRYABLE_CODES.includes(fallbackCause.code))
      return { ...ended, fallbackCause };

    const delayMs = FIRST_RETRY_DELAY_MS * 2 ** (attempt - 1);
    log.append(
      `\n[Attempt ${attempt} ended with ${fallbackCause.code}: ${inEnglish(fallbackCause.message)} The next attempt starts in ${delayMs / 1000} s.]\n`,
    );
    await sleep(delayMs, undefined, { signal });
    if (retry.input) input = adjustInput(retry.input, input, execution);
    await execution.onRetry(attempt + 1, input);
  }
}

async function attemptOnce(
  execution: Execution,
  input: JsonObject,
  call: SandboxRun["call"],
): Promise<SandboxOutcome & LeftFiles> {
  const { manifest, broker, log } = execution;
  const executor = executorFor(manifest, input);
  // A prompt only waits for its model. Code is busy from installing its packages until its sandbox says otherwise.
  execution.onUsage?.({ isBusy: Boolean(executor), bytes: 0 });
  if (!executor) return { ...(await runPrompt(execution, input)), artifacts: [] };
  const script = loadScript(execution.files, executor.file);
  const command = commandOf(executor.file);
  const packages = await installPackages(execution, script);
  if ("code" in packages) return { failure: packages, artifacts: [] };
  const maySpawn = manifest.grants.capabilities.includes("process.spawn");
  try {
    return await runInSandbox({
      ...execution,
      ...withFiles(input, execution),
      ...(command && { files: [...filesForCommand(execution.files, command), script] }),
      executor,
      packages,
      maySpawn,
      isPlain: hasPlainScripts(manifest),
      hosts: manifest.grants.capabilities.some((name) => name.startsWith("http."))
        ? manifest.grants.hosts
        : undefined,
      call,
    });
  } finally {
    for (const name of await broker.endAttempt())
      log.append(`\n[The changes on ${name} were not committed, and were rolled back.]\n`);
  }
}

function withFiles(
  given: JsonObject,
  { manifest, contents }: Execution,
): Pick<SandboxRun, "input" | "inputFiles"> {
  const { input, placed } = placeFiles(manifest.inputSchema, given);
  const inputFiles = Array.from(placed, ([path, { sha256 }]) => {
    const content = contents.get(sha256);
    if (!content) throw new Error("A file of the input is not the one that was sent");
    return { path, content };
  });
  return { input, inputFiles };
}

function isEmpty(result: RunResult | null): boolean {
  const data = result?.data ?? "";
  return typeof data === "object"
    ? Object.keys(data).length === 0 && (!isObject(data) || !result?.content)
    : data === "" && !result?.content;
}

function adjustInput(changes: JsonObject, input: JsonObject, { manifest, log }: Execution): JsonObject {
  try {
    const changed = runWithTimeout(() => renderValue(changes, { input })) as JsonObject;
    const adjusted = prepareInput(manifest.inputSchema, mergeObjects(input, changed)).input;
    log.append(`[The retry's input is changed by ${stringifyJson(changed)}.]\n`);
    return adjusted;
  } catch (error) {
    log.append(`[The retry uses the same input, because retry_input is not valid: ${messageOf(error)}]\n`);
    return input;
  }
}
