// What a run's process printed or reported, as its result or its failure.

import type { Executor } from "@/lib/engine/bundle/manifest/executor";
import { fitsDouble, isExactNumber } from "@/lib/platform/json/exact-number";
import { type Json, jsonSize, nestsTooDeep } from "@/lib/platform/json/json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { LIMITS } from "@/lib/platform/limits";
import { msg, sentences } from "@/lib/platform/messages/message";

import { resultTooLarge } from "./channel";
import { type Failure, failure } from "./failure";
import { describeNonFinite } from "./non-finite";
import type { RunLog } from "./run-log";
import { fileTooLarge } from "./supervision/disk-use";
import { exitFailure } from "./supervision/exit-failure";
import type { ProcessResult } from "./supervision/supervisor";
import { outOfMemory } from "./supervision/watchdog";

const NEVER_ENDED = msg(
  "skill_never_exited",
  "The skill's function had returned, but a thread, a timer or a program that it started never finished.",
);

/** A function's value or a script's JSON output, a script's text output, or a failure. */
export type SandboxOutcome = { value: Json } | { text: string } | { failure: Failure };

export function toOutcome(
  { report, limitFailure, output, outputTail, exitCode, exitSignal }: ProcessResult,
  executor: Executor,
): SandboxOutcome {
  const reported = report && "failure" in report ? report.failure : null;
  if (limitFailure && !(reported && limitFailure.code === "timeout")) {
    const neverEnded = report && limitFailure.code === "timeout";
    return {
      failure: neverEnded ? failure("timeout", sentences(limitFailure.message, NEVER_ENDED)) : limitFailure,
    };
  }
  if (reported?.code === "disk_limit" || exitSignal === "SIGXFSZ") return { failure: fileTooLarge() };
  if (reported)
    return { failure: reported.code === "memory_limit" ? outOfMemory(executor.memoryMb) : reported };
  if (exitSignal)
    return {
      failure: failure(
        "skill_error",
        msg("skill_killed_by_signal", "The skill was terminated by {signal}.", { signal: exitSignal }),
        "bug",
      ),
    };
  if (exitCode !== 0) return { failure: exitFailure(exitCode!, outputTail) };
  if (report) return report;
  if (executor.function)
    return {
      failure: failure("skill_error", msg("skill_no_result", "The skill ended without returning a result.")),
    };
  try {
    const value = parseJson(output);
    // Output that is only a very long number is probably an id or a hash, so it is kept as text.
    const isText = nestsTooDeep(value) || (isExactNumber(value) && !fitsDouble(value));
    return isText ? { text: output.trimEnd() } : { value };
  } catch {
    return { text: output.replace(/\r?\n$/, "") };
  }
}

export function maskOutcome(outcome: SandboxOutcome, log: RunLog): SandboxOutcome {
  if ("failure" in outcome) return outcome;
  if ("text" in outcome) {
    const text = log.maskResult(outcome.text);
    const fault = describeNonFinite(text);
    if (fault)
      log.notice(
        msg(
          "output_not_json",
          "The script's output is not JSON, so it was kept as text: {field} is {value}.",
          fault,
        ),
      );
    return { text };
  }
  const value = log.maskResult(outcome.value);
  return jsonSize(value) > LIMITS.runResultBytes ? { failure: resultTooLarge() } : { value };
}
