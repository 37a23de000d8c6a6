// `skillyard test --evaluate`: evaluates local skills with this machine's chat model and sandbox.

import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import type { Readable } from "node:stream";

import { sumBy } from "es-toolkit";

import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import type { Bundle } from "@/lib/engine/bundle/read-bundle";
import type { EvaluationCase } from "@/lib/engine/evaluation/cases";
import { readEvaluationCases } from "@/lib/engine/evaluation/read-cases";
import {
  countCalls,
  type Design,
  type JudgedAnswer,
  runRounds,
  sidesOf,
} from "@/lib/engine/evaluation/rounds";
import { runAgent } from "@/lib/engine/model/agent-loop";
import { ModelError, NO_MODEL } from "@/lib/engine/model/model";
import { checkInputSizes, readInputFiles } from "@/lib/features/evaluations/shared/input-files";
import { DEFAULT_REPEATS } from "@/lib/features/evaluations/shared/statistics";
import { dryRunScript, equipAgent, isTestFile, TRY_LIMITS } from "@/lib/features/tryouts/shared/equip-agent";
import type { Subject } from "@/lib/features/tryouts/shared/subject";
import { Refusal, SetupError } from "@/lib/platform/errors/errors";
import { LIMITS } from "@/lib/platform/limits";
import { inEnglish } from "@/lib/platform/messages/translator";
import { readSettings } from "@/lib/platform/settings/settings";
import { withTempFolder } from "@/lib/platform/temp-folder";

import { connect } from "./api";
import { type EvaluationResult, reportEvaluation } from "./evaluation-report";
import { pathOfSkill, resolveSkillReference } from "./find-skill";
import { prepareLocalRun, readLocalSkills } from "./local-run";
import { showProgress } from "./output";
import { refuse } from "./wording";

export interface EvaluateOptions {
  against?: string;
  repeats?: string;
  minPassRate?: string;
}

interface Plan {
  candidate: Bundle;
  live: Bundle | null;
  design: Design;
}

/** Checks all that it can without a model call, and returns the function that makes the calls. */
export async function planEvaluations(bundles: Bundle[], options: EvaluateOptions) {
  const { repeats, floor } = readOptions(options);
  const { model } = readSettings();
  if (!model) throw new SetupError(inEnglish(NO_MODEL));
  const earlier = options.against === undefined ? [] : await readEarlier(options.against, bundles.length);

  const plans: Plan[] = [];
  const results: EvaluationResult[] = [];
  for (const candidate of bundles) {
    const { slug: skill } = candidate;
    const { cases, problems } = readEvaluationCases(candidate.files);
    for (const { file, message } of problems)
      results.push({
        skill,
        file,
        name: `${file} can be read`,
        passed: false,
        problems: [inEnglish(message)],
      });
    if (cases.length === 0) continue;
    checkInputSizes(cases, toSubject(candidate).files);
    const before = earlier.find(
      ({ slug }) => slug === skill || (earlier.length === 1 && bundles.length === 1),
    );
    // The same files could differ only by chance.
    const live = before && before.digest !== candidate.digest ? before : null;
    if (options.against !== undefined && !live)
      console.error(
        `${skill} is ${before ? "the same as" : "not"} in ${options.against}, so they are not compared.`,
      );
    for (const bundle of [candidate, live])
      if (bundle && isRunnable(bundle.manifest)) await prepareLocalRun(bundle);
    plans.push({ candidate, live, design: { cases, sides: sidesOf(live !== null), repeats } });
  }
  if (plans.length + results.length === 0)
    throw refuse(
      "not_found",
      "There are no cases to evaluate. Add evals/evals.json, with a prompt and expectations for each.",
    );

  return async () => {
    const calls = plans.map(({ design }) => countCalls(design));
    const [least, most] = [sumBy(calls, (each) => each.least), sumBy(calls, (each) => each.most)];
    console.error(`Evaluating with ${model.name}: ${least} model calls, and up to ${most} if it uses tools.`);
    let report = "";
    for (const plan of plans) {
      const reported = reportEvaluation(plan.candidate.slug, plan.design, await collectAnswers(plan), floor);
      results.push(...reported.results);
      report += reported.table;
    }
    return { results, report };
  };
}

function readOptions({ repeats = String(DEFAULT_REPEATS), minPassRate }: EvaluateOptions) {
  if (!/^[1-9]\d*$/.test(repeats) || Number(repeats) > LIMITS.evaluationRepeats)
    throw refuse("invalid_input", `--repeats must be a whole number from 1 to ${LIMITS.evaluationRepeats}.`);
  // 0.8 would be a floor that nearly everything passes, so decimals are refused.
  if (minPassRate !== undefined && !/^(100|\d{1,2})%?$/.test(minPassRate))
    throw refuse("invalid_input", "--min-pass-rate must be a whole percentage from 0 to 100, such as 80.");
  return {
    repeats: Number(repeats),
    floor: minPassRate === undefined ? null : Number.parseInt(minPassRate) / 100,
  };
}

async function readEarlier(given: string, skillCount: number): Promise<Bundle[]> {
  if (existsSync(given) || /^[./]/.test(given)) return readLocalSkills(given);
  if (skillCount > 1)
    throw refuse(
      "invalid_input",
      `There is no folder at ${given}. To compare with a skill on the server, test one skill.`,
    );
  const api = connect();
  const route = `GET ${pathOfSkill(await resolveSkillReference(api, given))}/archive`;
  const response = await api<Readable>(route, { isDownload: true });
  return withTempFolder(async (scratch) => {
    const archive = path.join(scratch.folder, "skill.zip");
    await fs.writeFile(archive, response);
    return readLocalSkills(archive, { onlyOwn: true });
  });
}

async function collectAnswers({ candidate, live, design }: Plan): Promise<JudgedAnswer[]> {
  const bundles = { baseline: null, live, candidate };
  const { signal } = new AbortController();
  const total = design.cases.length * design.sides.length * design.repeats;
  const answers: JudgedAnswer[] = [];
  try {
    const rounds = runRounds(design, {
      signal,
      ask: (side, each) => ask(bundles[side], each, candidate, signal),
    });
    for await (const round of rounds)
      showProgress(`Evaluating ${candidate.slug}:`, answers.push(...round), total);
  } catch (error) {
    throw ModelError.is(error) ? new Refusal("unavailable", error.reason) : error;
  }
  return answers;
}

async function ask(
  bundle: Bundle | null,
  evaluationCase: EvaluationCase,
  candidate: Bundle,
  signal: AbortSignal,
) {
  const inputFiles = await readInputFiles(evaluationCase, toSubject(candidate).files);
  const { system, tools } = equipAgent(bundle && toSubject(bundle), inputFiles, async (input, stop) => {
    const setup = await prepareLocalRun(bundle!, input);
    const files = setup.files.filter((file) => !isTestFile(file.path));
    return dryRunScript({ ...setup, files, signal: stop }, input);
  });
  const { prompt } = evaluationCase;
  return runAgent({
    system,
    tools,
    prompt,
    history: [],
    limits: TRY_LIMITS,
    signal,
    aroundCall: (call) => call(),
    onStep: () => {},
  });
}

function toSubject(bundle: Bundle): Subject {
  return {
    ...bundle,
    namespace: "",
    canReadFiles: true,
    files: bundle.files.map(({ path, executable, bytes }) => ({
      path,
      executable,
      size: bytes.length,
      read: async () => bytes,
    })),
    examples: bundle.triggers,
    scripts: isRunnable(bundle.manifest) ? { kind: "unreviewed", packagesFrom: null } : { kind: "none" },
  };
}
