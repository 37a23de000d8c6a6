import type { Executor } from "@/lib/engine/bundle/manifest/executor";
import { failureInEnglish } from "@/lib/engine/sandbox/failure";
import { runInSandbox, type SandboxRun } from "@/lib/engine/sandbox/run-in-sandbox";
import { RunLog } from "@/lib/engine/sandbox/run-log";
import type { JsonObject } from "@/lib/platform/json/json";
import { inEnglish } from "@/lib/platform/messages/translator";

interface Options extends Partial<
  Pick<
    SandboxRun,
    "maySpawn" | "secrets" | "call" | "signal" | "log" | "packages" | "workspace" | "inputFiles"
  >
> {
  input?: JsonObject;
  executor?: Partial<Executor>;
  files?: Record<string, string>;
}

/** Runs `main` of one file in the real sandbox. */
export async function jailed(...args: Parameters<typeof jailedWithFiles>): Promise<any> {
  const { artifacts: _, ...outcome } = await jailedWithFiles(...args);
  return outcome;
}

/** The same, with the files that it left. */
export async function jailedWithFiles(
  file: string,
  code: string,
  { input = {}, executor, files, ...rest }: Options = {},
): Promise<any> {
  const log = rest.log ?? new RunLog();
  const unexpected = () => Promise.reject(new Error("The test expected no capability call"));
  const outcome = await runInSandbox({
    files: Object.entries({ [file]: code, ...files }).map(([path, text]) => ({
      path,
      executable: false,
      bytes: Buffer.from(text),
    })),
    executor: {
      file,
      function: "main",
      args: [],
      stdin: null,
      timeoutSeconds: 60,
      memoryMb: 512,
      ...executor,
    },
    input,
    maySpawn: false,
    call: unexpected,
    signal: new AbortController().signal,
    ...rest,
    log,
  });
  const worded = "failure" in outcome && { failure: failureInEnglish(outcome.failure) };
  return { ...outcome, ...worded, log: log.toString() };
}

export function noticesOf(log: RunLog): string[] {
  return log.notices.map((notice) => inEnglish(notice));
}

/** Python whose `main(request)` has these lines. */
export function python(...lines: string[]): string {
  return `import os, subprocess, sys, threading, time\ndef main(request):\n${lines.map((line) => `    ${line}`).join("\n")}\n`;
}
