import { Refusal } from "@/lib/base/errors";
import { plural } from "@/lib/base/wording";
import { mismatches, readTestCases } from "@/lib/bundle/test-cases";

import { readLocalSkill, runLocally } from "./local-run";
import { type OutputOptions, print, showProgress } from "./output";

export async function test(folder: string, output: OutputOptions): Promise<void> {
  const bundle = await readLocalSkill(folder);
  const cases = readTestCases(bundle.files);
  if (cases.length === 0)
    throw new Refusal(
      "not_found",
      `${folder} has no cases. Add tests/cases.yaml, a list of {name, input, expect}.`,
    );

  const readFile = (path: string) => bundle.files.find((file) => file.path === path)?.bytes;
  const results = [];
  for (const { file, name, input, expect } of cases) {
    // So that a case can expect its input to be refused.
    const run = await runLocally(bundle, input, { readFile }).catch((error: unknown) => {
      if (!(error instanceof Refusal) || error.code !== "invalid_input") throw error;
      return { status: "failed", error: { code: error.code, message: error.message } };
    });
    const problems = mismatches(expect, run);
    if (problems.length > 0 && run.error) problems.push(`The run's error: ${run.error.message}`);
    results.push({ file, name, passed: problems.length === 0, problems });
    showProgress("Testing", results.length, cases.length);
  }
  const failed = results.filter(({ passed }) => !passed).length;
  const lines = results.flatMap(({ name, passed, problems }) => [
    `${passed ? "passed" : "FAILED"}  ${name}`,
    ...problems.map((problem) => `        ${problem}`),
  ]);
  print(output, results, `${lines.join("\n")}\n\n${plural(results.length, "case")}, ${failed} failed.`);
  if (failed > 0) process.exitCode = 1;
}
