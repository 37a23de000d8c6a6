// A dry run that is not stored: `skillyard run` on a folder, and a skill's test cases.

import { omit } from "es-toolkit";

import { findFileOrFolder, mapFiles } from "@/lib/engine/bundle/input/file-inputs";
import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { hasPlainScripts } from "@/lib/engine/bundle/manifest/scripts";
import { findMismatches, type TestCase } from "@/lib/engine/bundle/test-cases";
import { Broker, type BrokerOptions } from "@/lib/engine/capabilities/broker";
import { createMask, type RunCredentials } from "@/lib/engine/capabilities/credentials";
import { inMemoryState } from "@/lib/engine/capabilities/state";
import type { WorkFile } from "@/lib/engine/sandbox/artifacts";
import { type Failure, failureInEnglish } from "@/lib/engine/sandbox/failure";
import { RunLog } from "@/lib/engine/sandbox/run-log";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { inMemory } from "@/lib/platform/files/content";
import { withSpool } from "@/lib/platform/files/spool";
import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { textResult } from "../shared/result";
import { type RunView, withTarget } from "../shared/run-view";
import { type Execution, runAttempts } from "./attempts";

export type DryRunResult = Pick<
  RunView,
  "status" | "result" | "error" | "input" | "adjustments" | "attempts" | "log" | "notice"
> & {
  effects: Omit<RunView["effects"][number], "at" | "outcome" | "error" | "recipients">[];
  refusedCalls: Omit<RunView["refusedCalls"][number], "at" | "inPreview">[];
  artifacts: { name: string; size: number; path?: string }[];
};

/** Called after each stage of the dry run, for `--debug`. */
export type Trace = (step: string, detail?: unknown) => void;

export interface DryRunSetup
  extends
    Pick<Execution, "manifest" | "files" | "listedIn" | "risk" | "signal" | "resolutions">,
    Pick<BrokerOptions, "inbox"> {
  mode: "dry" | "withheld";
  credentials: RunCredentials;
  /** Called with the run's log as it is written. */
  onLog?: (text: string) => void;
}

interface DryRunOptions {
  /** The artifact can be read only during this call. */
  onArtifact?: (artifact: WorkFile) => void;
  /** The result has the error only in English. */
  onError?: (error: Failure) => void;
  trace?: Trace;
}

export async function dryRun(
  setup: DryRunSetup,
  given: JsonObject,
  { onArtifact, onError, trace = () => {} }: DryRunOptions = {},
): Promise<DryRunResult> {
  const { manifest, credentials } = setup;
  const { input, adjustments, contents } = prepareInput(manifest.inputSchema, given);
  trace("Checked the input", { input, adjustments });

  const log = new RunLog(createMask(credentials), setup.onLog);
  const broker = new Broker({
    ...setup,

    mask: log.mask,
    state: inMemoryState(),
    onRead: ({ capability, ...read }) => trace(`Performed ${capability}`, read),
    onEffect: async ({ capability, ...effect }) =>
      trace(`Recorded ${capability}, and sent nothing`, omit(effect, ["fields"])),
    onRefusal: async ({ capability, ...refused }) =>
      trace(`Refused ${capability}`, refusalInEnglish(refused)),
  });
  let attempts = 1;
  const { fallbackCause, artifacts, error, ...outcome } = await withSpool(async (spool) => {
    const ended = await runAttempts({
      ...setup,
      input,
      spool,
      contents: new Map(Array.from(contents, ([hash, bytes]) => [hash, inMemory(bytes)])),
      broker,
      secrets: credentials.secrets,
      log,
      firstAttempt: 1,
      onRetry: async (_, next) => trace(`Attempt ${attempts++} failed; trying again`, { input: next }),
    });
    for (const artifact of ended.artifacts) onArtifact?.(artifact);
    return ended;
  });
  const { executor, prompt, fallback } = manifest;
  trace(
    `Ran ${hasPlainScripts(manifest) ? (input.script as string) : [executor?.file ?? prompt?.file, executor?.function].filter(Boolean).join(":")}`,
  );
  // Only a message fallback applies here, because the other kinds need stored runs.
  const fallbackResult = fallbackCause && fallback.message ? textResult(fallback.message) : null;
  const cause = fallbackResult ? fallbackCause : error;
  if (cause) onError?.(cause);
  return {
    ...(fallbackResult ? { status: "degraded", result: fallbackResult } : outcome),
    error: cause && failureInEnglish(cause),
    artifacts: artifacts.map(({ path, content }) => ({ name: path, size: content.size })),
    effects: broker.effects.map((effect) => ({ ...withTarget(effect), performed: false })),
    refusedCalls: broker.refused.map((refused) => withTarget(refusalInEnglish(refused))),
    input,
    adjustments,
    attempts,
    log: log.toString(),
    notice: log.notices.map((notice) => inEnglish(notice)).join(" ") || null,
  };
}

function refusalInEnglish<Call extends { reason: Message }>({ reason, ...call }: Call) {
  return { ...call, reason: inEnglish(reason) };
}

/** A test case names files and folders by their path in the skill. */
async function dryRunWithSkillFiles(
  setup: DryRunSetup,
  input: JsonObject,
  options: DryRunOptions,
): Promise<DryRunResult> {
  const files = setup.files.map(({ path, bytes }) => ({ name: path, bytes }));
  const encode = ({ name, bytes }: (typeof files)[number]) => ({
    name,
    base64: Buffer.from(bytes).toString("base64"),
  });
  const sent = mapFiles(setup.manifest.inputSchema, input, (file, field) => {
    if (typeof file !== "string") return file;
    const found = findFileOrFolder(files, file);
    if (!found)
      throw invalidInput([
        { field, message: msg("test_file_missing", "The file {file} was not found.", { file }) },
      ]);
    return Array.isArray(found) ? found.map(encode) : encode(found);
  });
  return dryRun(setup, sent as JsonObject, options);
}

export type TestCaseResult = { file: string; name: string; passed: boolean; problems: Message[] };

export async function runTestCase(
  setup: DryRunSetup,
  { file, name, input, expect }: TestCase,
): Promise<TestCaseResult> {
  let cause: Message | undefined;
  const onError = (error: Failure) => void (cause = error.message);
  // A test case may expect its input to be refused.
  const run = await dryRunWithSkillFiles(setup, input, { onError }).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    cause = error.reason;
    return { status: "failed", error: { code: error.code, message: error.message } };
  });
  const problems = findMismatches(expect, run);
  if (problems.length > 0 && cause)
    problems.push(msg("test_run_error", "The run's error: {cause}", { cause }));
  return { file, name, passed: problems.length === 0, problems };
}
