import { invalidInput, Refusal, SetupError } from "@/lib/base/errors";
import type { Json, JsonObject } from "@/lib/base/json";
import { withScratch } from "@/lib/base/scratch";
import { readSettings } from "@/lib/base/settings";
import { languageOf } from "@/lib/bundle/executor";
// Runs a skill from the disk in the same sandbox, with no server. Its effects are recorded and never performed.
import { mapFiles } from "@/lib/bundle/file-inputs";
import { prepareInput } from "@/lib/bundle/prepare-input";
import { type Bundle, readBundle } from "@/lib/bundle/read-bundle";
import { executorFor } from "@/lib/bundle/scripts";
import { findSkills } from "@/lib/bundle/upload/find-skills";
import { makeAttempts } from "@/lib/runs/attempts";
import { readInboxMessage } from "@/lib/runs/inbox-message";
import { saying } from "@/lib/runs/result";
import type { RunView } from "@/lib/runs/run-view";
import type { RunFile } from "@/lib/sandbox/artifacts";
import type { CapabilityHost } from "@/lib/sandbox/broker";
import { RunLog } from "@/lib/sandbox/run-log";
import { type SandboxReport, testSandbox } from "@/lib/sandbox/self-test";

import { listGiven } from "./locate";

export type LocalRun = Pick<
  RunView,
  "status" | "result" | "error" | "input" | "adjustments" | "attempts" | "log"
> & {
  effects: Omit<RunView["effects"][number], "at">[];
  artifacts: { name: string; size: number; path?: string }[];
};

/** Hears of each step as it ends. */
export type Trace = (step: string, detail?: unknown) => void;

/** The one skill at a path or, of its version folders, the newest. */
export function readLocalSkill(given: string): Promise<Bundle> {
  return withScratch(async (scratch) => {
    const { files, name } = await listGiven(given, scratch);
    const sources = await findSkills(files, name);
    const own = sources.findLast(
      (source) => source.path === "." || sources.every((other) => other.path === source.path),
    );
    if (!own) throw new Refusal("invalid_input", `${given} holds several skills. Name one's folder.`);
    return readBundle(own);
  });
}

interface Surroundings {
  /** Here a file may be given by its path. */
  readFile: (path: string) => Uint8Array | undefined;
  keep?: (artifact: RunFile) => void;
  trace?: Trace;
}

let sandbox: Promise<SandboxReport> | undefined;

export async function runLocally(
  { manifest, files, risk }: Bundle,
  given: JsonObject,
  { readFile, keep, trace = () => {} }: Surroundings,
): Promise<LocalRun> {
  const sent = mapFiles(manifest.inputSchema, given, (file, field) => {
    if (typeof file !== "string") return file;
    const bytes = readFile(file);
    if (!bytes) throw invalidInput([{ field, message: `there is no file ${file}` }]);
    return { name: file, base64: Buffer.from(bytes).toString("base64") };
  });
  const { input, adjustments, contents } = prepareInput(manifest.inputSchema, sent as JsonObject);
  trace("Checked the input", { input, adjustments });
  const executor = executorFor(manifest, input);
  const language = executor && languageOf(executor.file);
  if (!language)
    throw new Refusal(
      "unavailable",
      "This skill has no Python, JavaScript, TypeScript or shell code to run.",
    );
  const obstacle = (await (sandbox ??= testSandbox(readSettings().home)))[language];
  if (obstacle) throw new SetupError(`${obstacle.cause} ${obstacle.remedy}`);
  trace("Tested the sandbox");

  const [log, effects] = [new RunLog(), [] as LocalRun["effects"]];
  const host: CapabilityHost = {
    async perform(capability, args): Promise<Json> {
      if (capability !== "inbox.send")
        throw new Refusal("unavailable", `Skillyard doesn't provide ${capability}.`);
      const { to } = readInboxMessage(args);
      effects.push({ capability, target: to.join(", "), performed: false });
      trace(`Recorded ${capability}, and sent nothing`, args);
      return { to };
    },
    recordDenial: async (capability) => trace(`Refused ${capability}`),
  };
  let attempts = 1;
  const {
    setback,
    artifacts: left,
    ...conclusion
  } = await makeAttempts({
    manifest,
    files,
    risk,
    input,
    contents,
    host,
    log,
    signal: new AbortController().signal,
    firstAttempt: 1,
    hadEffect: async () => effects.length > 0,
    onRetry: async (next) => trace(`Attempt ${attempts++} failed; trying again`, { input: next }),
  });
  trace(`Ran ${[executor.file, executor.function].filter(Boolean).join(":")}`);
  // The other fallbacks take a server.
  const { message } = manifest.fallback;
  const ending =
    setback && message
      ? { status: "degraded" as const, result: saying(message), error: setback }
      : conclusion;
  for (const artifact of left) keep?.(artifact);
  const artifacts = left.map(({ path, bytes }) => ({ name: path, size: bytes.length }));
  return { ...ending, artifacts, input, adjustments, attempts, effects, log: log.toString() };
}
