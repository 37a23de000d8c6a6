import vm from "node:vm";

import { attempt } from "es-toolkit";

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import type { SandboxFile } from "@/lib/engine/sandbox/artifacts";
import type { Failure, FailureCode } from "@/lib/engine/sandbox/failure";
import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg } from "@/lib/platform/messages/message";

/** Adds the code in a snippet's input to the skill's files, as its entrypoint. */
export function withSnippetFile(
  manifest: Manifest,
  files: SandboxFile[],
  input: JsonObject,
): { manifest: Manifest; files: SandboxFile[] } {
  const [code, executor] = [input.code as string, manifest.executor!];
  const isModule = input.language === "javascript" && isModuleSyntax(code);
  const file = isModule ? executor.file.replace(/cjs$/, "mjs") : executor.file;
  return {
    manifest: { ...manifest, executor: { ...executor, file }, scripts: [file] },
    files: [
      ...files.filter(({ path }) => path.split("/")[0] !== file),
      { path: file, bytes: Buffer.from(code), executable: false },
    ],
  };
}

/** Node would go by the skill's package.json, which says nothing about a caller's code. This only parses the code. */
function isModuleSyntax(code: string): boolean {
  const [error] = attempt(() => vm.compileFunction(code.replace(/^#!.*/, "")));
  return error !== null;
}

const SMALLER = msg("advice_snippet_smaller", "Use smaller files, or split the work into several snippets.");

const ADVICE: Partial<Record<FailureCode, Message>> = {
  skill_error: msg(
    "advice_snippet_error",
    "Correct the snippet and run it again. A snippet can import the skill's modules and packages, and well-known packages.",
  ),
  permission_denied: msg(
    "advice_snippet_denied",
    "A snippet can't use the network, connections or secrets, and can write only in its working folder. To use those, run the skill itself.",
  ),
  timeout: SMALLER,
  memory_limit: SMALLER,
  disk_limit: SMALLER,
  output_limit: msg("advice_snippet_output", "Print less, or write the output to a file."),
  process_limit: msg("advice_snippet_processes", "Start fewer processes or threads at once."),
};

/** The usual advice sends the caller to the skill's owner, who didn't write this code. */
export function withSnippetAdvice(error: Failure): Failure {
  return { ...error, advice: ADVICE[error.code] ?? error.advice };
}
