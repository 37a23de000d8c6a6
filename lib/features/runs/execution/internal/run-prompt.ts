// Runs a prompt skill: its template is rendered and sent to the chat model, through the broker like any other call.

import { type FileReference, mapFiles } from "@/lib/engine/bundle/input/file-inputs";
import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { validateAgainst } from "@/lib/engine/bundle/schema/schema";
import type { Broker } from "@/lib/engine/capabilities/broker";
import { isBudgetSpent } from "@/lib/engine/model/budget-spent";
import { type ChatMessage, parseJsonAnswer } from "@/lib/engine/model/model";
import { CallError, resultTooLarge } from "@/lib/engine/sandbox/channel";
import { failure } from "@/lib/engine/sandbox/failure";
import type { SandboxOutcome } from "@/lib/engine/sandbox/run-in-sandbox";
import type { SandboxRun } from "@/lib/engine/sandbox/run-jailed";
import { renderText } from "@/lib/engine/templates/template";
import { reasonOf, Refusal } from "@/lib/platform/errors/errors";
import type { Content } from "@/lib/platform/files/content";
import {
  cloneJson,
  type Json,
  type JsonObject,
  jsonSize,
  nestsTooDeep,
  stringifyJson,
} from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";
import { readText } from "@/lib/platform/text/text";
import { runWithTimeout } from "@/lib/platform/timeout";

import { describeMismatch } from "../../shared/result";

interface PromptRun extends Pick<SandboxRun, "files" | "log" | "signal"> {
  manifest: Manifest;
  broker: Broker;
  /** The input's files, by hash. */
  contents: Map<string, Content>;
}

export async function runPrompt(run: PromptRun, input: JsonObject): Promise<SandboxOutcome> {
  const { manifest, broker, log, signal } = run;
  const { returns } = manifest;
  const { timeoutSeconds } = manifest.prompt!;
  let question: string;
  try {
    question = fillTemplate(run, input);
  } catch (error) {
    return { failure: failure("skill_error", reasonOf(error)) };
  }

  const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const stopped = AbortSignal.any([signal, deadline]);
  const ask = async (...messages: ChatMessage[]) =>
    (await broker.call("llm.chat", { messages }, stopped)) as string;
  const asked: ChatMessage = { role: "user", content: question };
  try {
    if (!returns) return withinLimit({ text: log.maskResult(await ask(asked)) });
    const format: ChatMessage = {
      role: "system",
      content: `Answer with one JSON value that matches this JSON Schema, and with nothing else.\n${stringifyJson(returns)}`,
    };
    const answer = await ask(format, asked);
    let read = readAnswer(answer, returns);
    if ("problem" in read) {
      const problem = inEnglish(read.problem);
      log.append(`[${problem} The model is asked once to repair it.]\n`);
      const complaint = `${problem} Give the corrected JSON, and nothing else.`;
      read = readAnswer(
        await ask(
          format,
          asked,
          { role: "assistant", content: answer },
          { role: "user", content: complaint },
        ),
        returns,
      );
    }
    if ("problem" in read)
      return {
        failure: failure(
          "invalid_output",
          msg("model_repair_failed", "{problem} The model was asked once to repair it, without success.", {
            problem: log.mask.message(read.problem),
          }),
        ),
      };
    // The envelope keeps a field of the answer that is named `status` from being read as the run's status.
    return withinLimit({ value: { status: "success", data: log.maskResult(read.data) } });
  } catch (error) {
    signal.throwIfAborted();
    if (deadline.aborted)
      return {
        failure: failure(
          "timeout",
          msg(
            "prompt_timeout",
            "The model took more than {seconds, plural, one {# second} other {# seconds}}.",
            { seconds: timeoutSeconds },
          ),
        ),
      };
    if (!(error instanceof CallError)) throw error;
    if (isBudgetSpent(error.reason)) return { failure: failure("unavailable", error.reason, "budget") };
    return {
      failure: failure(error.code === "permission_denied" ? error.code : "model_error", error.reason),
    };
  }
}

/** A model can't open a path, so each file is replaced by its text. */
function fillTemplate({ manifest, files, contents }: PromptRun, given: JsonObject): string {
  const input = mapFiles(manifest.inputSchema, given, (file) => {
    const { name, sha256 } = file as FileReference;
    const text = readText(contents.get(sha256)!.read());
    if (text === null)
      throw new Refusal(
        "invalid_input",
        msg("prompt_file_not_text", "{name} is not UTF-8 text. Save it as plain text with UTF-8 encoding.", {
          name,
        }),
      );
    return text;
  }) as JsonObject;
  const template = readText(files.find(({ path }) => path === manifest.prompt?.file)!.bytes)!;
  // Many templates name a parameter without "input.", which would otherwise render as nothing.
  return runWithTimeout(() => renderText(template, { ...input, input }));
}

function readAnswer(answer: string, returns: JsonObject): { data: Json } | { problem: Message } {
  const data = parseJsonAnswer(answer);
  if (data === undefined)
    return { problem: msg("model_answer_not_json", "The model's response is not valid JSON.") };
  if (nestsTooDeep(data))
    return { problem: msg("model_answer_too_deep", "The model's response is nested too deeply.") };
  const errors = validateAgainst(returns, cloneJson(data));
  return errors.length > 0
    ? {
        problem: msg("model_answer_mismatch", "The model's response doesn't match the schema: {problems}", {
          problems: describeMismatch(errors),
        }),
      }
    : { data };
}

function withinLimit(outcome: { text: string } | { value: Json }): SandboxOutcome {
  return jsonSize(outcome) > LIMITS.runResultBytes ? { failure: resultTooLarge() } : outcome;
}
