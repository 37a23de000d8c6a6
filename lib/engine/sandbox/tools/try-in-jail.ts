import { type Message, msg } from "@/lib/platform/messages/message";

import { runWithoutSelfTest } from "../run-jailed";
import { RunLog } from "../run-log";

const MAX_DETAIL_LENGTH = 200;

export interface Attempt {
  /** The exit code, or null if the script was killed for passing a limit. */
  code: number | null;
  output: string;
  /** The line of output that best says what went wrong. */
  detail: Message | string;
}

/** Runs a shell script as a plain skill's would run: with `process.spawn`, the default memory and no capability. */
export async function tryInJail(
  script: string,
  {
    args = {},
    timeoutSeconds = 120,
    signal,
  }: { args?: Record<string, string>; timeoutSeconds?: number; signal: AbortSignal },
): Promise<Attempt> {
  const log = new RunLog();
  const code = `(${script}) </dev/null >&2; echo $?`;
  const outcome = await runWithoutSelfTest({
    files: [{ path: "test.sh", executable: false, bytes: Buffer.from(code) }],
    executor: {
      file: "test.sh",
      function: null,
      args: Object.keys(args).map((name) => `{{ input.${name} }}`),
      stdin: null,
      timeoutSeconds,
      memoryMb: 512,
    },
    input: args,
    maySpawn: true,
    call: () => Promise.reject(new Error("The test has no capabilities")),
    log,
    signal,
  });
  const output = log.toString();
  if ("failure" in outcome) return { code: null, output, detail: outcome.failure.message };
  const lines = output.trim().split("\n");
  const line = lines.findLast((each) => /error|denied|not found|no such/i.test(each)) ?? lines.at(-1)!;
  const exitCode = "value" in outcome ? Number(outcome.value) : 1;
  const detail = line.replace(/^.*test\.sh: line \d+: /, "").replaceAll(/\S*\/skillyard-run-\w+\/\w+\//g, "");
  return {
    code: exitCode,
    output,
    detail:
      detail.slice(0, MAX_DETAIL_LENGTH) || msg("program_exit_code", "exit code {code}", { code: exitCode }),
  };
}
