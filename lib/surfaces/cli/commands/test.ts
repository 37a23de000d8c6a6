import { readGoldenCases } from "@/lib/engine/bundle/golden-cases";
import { readInvocation } from "@/lib/engine/bundle/manifest/invocation";
import type { Bundle } from "@/lib/engine/bundle/read-bundle";
import { readTestCases } from "@/lib/engine/bundle/test-cases";
import { findTopSkill, passesGoldenCase } from "@/lib/engine/matching/golden";
import { scoreRequest } from "@/lib/engine/matching/ranking";
import { SkillIndex, topSlots } from "@/lib/engine/matching/skill-index";
import { runTestCase, type TestCaseResult } from "@/lib/features/runs/execution/dry-run";
import { Refusal, SetupError } from "@/lib/platform/errors/errors";
import { inEnglish } from "@/lib/platform/messages/translator";

import type { EvaluateOptions } from "../evaluate";
import { prepareLocalRun, readLocalSkills } from "../local-run";
import { print, showProgress } from "../output";
import { plural, refuse } from "../wording";

type Result = Omit<TestCaseResult, "problems"> & { skill: string; problems: string[] };

interface TestOptions extends EvaluateOptions {
  goldenOnly?: boolean;
  evaluate?: boolean;
}

export async function test(folder = ".", { goldenOnly, evaluate, ...options }: TestOptions): Promise<void> {
  if (!evaluate && (options.against ?? options.repeats ?? options.minPassRate) !== undefined)
    throw refuse("invalid_input", "--against, --repeats and --min-pass-rate need --evaluate.");
  const bundles = await readLocalSkills(folder);
  const runEvaluations = evaluate && (await (await import("../evaluate")).planEvaluations(bundles, options));
  const results = routeGoldenCases(bundles);
  for (const bundle of goldenOnly ? [] : bundles) results.push(...(await runCases(bundle)));
  const evaluated = runEvaluations ? await runEvaluations() : { results: [], report: "" };
  results.push(...evaluated.results);
  if (results.length === 0)
    throw refuse(
      "not_found",
      `${folder} has no cases. Add tests/cases.yaml, a list of {name, input, expect}, or evals/golden.json, a list of {query, should_trigger}. Cases that call a model run only with --evaluate.`,
    );

  const failed = results.filter(({ passed }) => !passed).length;
  const lines = results.flatMap(({ skill, name, passed, problems }) => [
    `${passed ? "passed" : "FAILED"}  ${bundles.length > 1 ? `${skill}: ` : ""}${name}`,
    ...problems.map((problem) => `        ${problem}`),
  ]);
  print(
    results,
    `${evaluated.report}${lines.join("\n")}\n\n${plural(results.length, evaluate ? "check" : "case")}, ${failed} failed.`,
  );
  if (failed > 0) process.exitCode = 1;
}

function toResult(skill: string, file: string, name: string, problem: string | null): Result {
  return { skill, file, name, passed: problem === null, problems: problem === null ? [] : [problem] };
}

async function runCases(bundle: Bundle): Promise<Result[]> {
  const results: Result[] = [];
  try {
    const cases = readTestCases(bundle.files);
    if (cases.length === 0) return [];
    const setup = await prepareLocalRun(bundle);
    for (const each of cases) {
      const { problems, ...result } = await runTestCase(setup, each);
      results.push({
        skill: bundle.slug,
        ...result,
        problems: problems.map((problem) => inEnglish(problem)),
      });
      showProgress(`Testing ${bundle.slug}:`, results.length, cases.length);
    }
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof SetupError)) throw error;
    results.push(toResult(bundle.slug, "tests", "its cases can be run", error.message));
  }
  return results;
}

/** Treats the folder's skills as the catalog, and ranks them by keywords, as a server with no model does. */
function routeGoldenCases(all: Bundle[]): Result[] {
  const bundles = all
    .map((bundle) => ({ ...bundle, ...readInvocation(bundle.files) }))
    .filter(({ userOnly }) => !userOnly);
  const index = new SkillIndex();
  const golden = bundles.map(({ files }) => readGoldenCases(files));
  const slots = bundles.map((bundle, at) =>
    index.add({
      ...bundle,
      examples: bundle.triggers.filter(
        (trigger) => !golden[at]!.cases.some(({ query }) => query === trigger),
      ),
    }),
  );
  const scope = index.scopeOf(slots);
  return bundles.flatMap(({ slug: skill }, at) => [
    ...golden[at]!.problems.map(({ file, message }) =>
      toResult(skill, file, `${file} can be read`, inEnglish(message)),
    ),
    ...golden[at]!.cases.map(({ query, shouldTrigger }) => {
      const scores = scoreRequest({ index, scope }, query);
      const leader = findTopSkill(
        skill,
        topSlots(scores, scope.includes, 2).map((slot) => ({
          skill: bundles[slot]!.slug,
          strength: scores[slot]!,
        })),
      );
      const passed = passesGoldenCase({ skill, shouldTrigger }, leader);
      const name = `“${query}” ${shouldTrigger ? "reaches" : "doesn't reach"} it`;
      return toResult(skill, "evals", name, passed ? null : `It reaches ${leader ?? "no skill"}.`);
    }),
  ]);
}
