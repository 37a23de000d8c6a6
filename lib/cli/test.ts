import { Refusal } from "@/lib/base/errors";
import { plural } from "@/lib/base/wording";
import { readTestCases } from "@/lib/bundle/test-cases";
import { rehearseCase } from "@/lib/runs/rehearse";

import { readLocalSkill, stageHere } from "./local-run";
import { type OutputOptions, print, showProgress } from "./output";

export async function test(folder: string, output: OutputOptions): Promise<void> {
  const bundle = await readLocalSkill(folder);
  const cases = readTestCases(bundle.files);
  if (cases.length === 0)
    throw new Refusal(
      "not_found",
      `${folder} has no cases. Add tests/cases.yaml, a list of {name, input, expect}.`,
    );

  const stage = await stageHere(bundle);
  const results = [];
  for (const each of cases) {
    results.push(await rehearseCase(stage, each));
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
