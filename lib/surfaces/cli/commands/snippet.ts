import fs from "node:fs";
import { buffer } from "node:stream/consumers";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { readText } from "@/lib/platform/text/text";

import { refuse } from "../wording";
import { runAndPrint, type RunCommandOptions } from "./run";

interface SnippetOptions extends RunCommandOptions {
  code?: string;
  language?: string;
}

export async function snippet(
  target: string,
  script: string | undefined,
  { code, language, ...options }: SnippetOptions,
): Promise<void> {
  if (code !== undefined && script)
    throw refuse("invalid_input", "Give the code either in a file or with --code, not both.");
  const input = {
    language: language ?? languageOf(script ?? "") ?? "python",
    code: code ?? (await readCode(script)),
  };
  await runAndPrint(target, input, { ...options, isSnippet: true });
}

async function readCode(script = "-"): Promise<string> {
  if (script === "-" && process.stdin.isTTY)
    throw refuse("invalid_input", "Give the code in a file, with --code, or on standard input.");
  if (script !== "-" && !fs.statSync(script, { throwIfNoEntry: false })?.isFile())
    throw refuse("invalid_input", `There is no file ${script}. To give the code itself, use --code.`);
  const code = readText(script === "-" ? await buffer(process.stdin) : fs.readFileSync(script));
  if (code === null) throw refuse("invalid_input", "The code is not UTF-8 text.");
  return code;
}
