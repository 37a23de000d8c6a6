// A governed run over HTTP, against starting the same function bare on the same interpreter. They take turns, so that
// whatever else the machine is doing weighs on all.

import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { type ByPart, countingCpu, describeParts } from "../parts";
import { FUNCTION, INPUT, median } from "../server";
import { type Build, withBuilds } from "./builds";
import { printHeading, printRow, timed, timeInTurn } from "./timing";

const WARM_UP = 200;
const PAIRS = 90;
const [ROUNDS, ROUND_MS, AT_ONCE] = [3, 2500, 8];
const COUNTED = 50;

// `python3` may be a version manager's shim, whose own start would flatter the comparison.
const python = () =>
  execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();

const LANGUAGES = {
  python: {
    file: "executor.py",
    code: FUNCTION,
    // Without the machine's site packages, some of which run code at every start.
    bare: () => [
      python(),
      "-S",
      "-c",
      "import json, sys, executor; print(json.dumps(executor.main(json.load(sys.stdin))))",
    ],
  },
  javascript: {
    file: "executor.mjs",
    code: "export const main = ({ text }) => ({ words: text.split(' ').length });\n",
    bare: () => [
      process.execPath,
      "--input-type=module",
      "-e",
      "import fs from 'node:fs'; import { main } from './executor.mjs'; console.log(JSON.stringify(main(JSON.parse(fs.readFileSync(0)))))",
    ],
  },
};

type Start = () => Promise<void>;

function checkResult(result: unknown): void {
  if (JSON.stringify(result) !== '{"words":3}') throw new Error(`A run gave ${JSON.stringify(result)}`);
}

function startBare([program, ...args]: string[], cwd: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = execFile(program!, args, { cwd }, (error, stdout) =>
      error ? reject(error) : resolve(JSON.parse(stdout)),
    );
    child.stdin?.end(JSON.stringify(INPUT));
  }).then(checkResult);
}

/** Publishes a skill that counts words, and returns its folder and a function that runs it to its end. */
async function addShortSkill(build: Build, name: keyof typeof LANGUAGES) {
  const { file, code } = LANGUAGES[name];
  const folder = await build.publish({
    "skill.yaml": `name: ${name}\ndescription: Counts words.\nexecutor:\n  entrypoint: ${file}:main\n`,
    [file]: code,
  });
  const request = { skill: `default/${name}`, input: INPUT, waitSeconds: 120 };
  async function run(): Promise<void> {
    const ended = await build.rest<{ result: { data: unknown } | null }>("POST /runs", request);
    checkResult(ended.result?.data ?? ended);
  }
  return { folder, run };
}

async function repeat(times: number, start: Start): Promise<void> {
  for (let count = 0; count < times; count++) await start();
}

/** Runs a second, with several going at once. */
async function sustain(start: Start): Promise<number> {
  const began = performance.now();
  let count = 0;
  const keepGoing = async () => {
    for (; performance.now() - began < ROUND_MS; count++) await start();
  };
  await Promise.all(Array.from({ length: AT_ONCE }, keepGoing));
  return (count * 1000) / (performance.now() - began);
}

/** The statements that Postgres logs for a run, less those of an idle server, and an idle server's in a second. */
function countStatements(build: Build, run: Start): Promise<{ perRun: number; idle: number }> {
  const logged = () =>
    fs.readFileSync(path.join(build.home, "postgres/log"), "utf8").split(/ LOG: {2}(?:statement|execute)/)
      .length;
  return build.withPostgres(async (postgres) => {
    const logStatements = async (which: string) => {
      await postgres.query(`ALTER SYSTEM SET log_statement = '${which}'`);
      await postgres.query("SELECT pg_reload_conf()");
    };
    await logStatements("all");
    await sleep(2000);
    const first = logged();
    await sleep(4000);
    const second = logged();
    const idle = (second - first) / 4;
    const seconds = (await timed(() => repeat(COUNTED, run))) / 1000;
    const perRun = (logged() - second - idle * seconds) / COUNTED;
    await logStatements("none");
    return { perRun, idle };
  });
}

function printAgainstBare(name: string, unit: string, [bare, ...governed]: number[]): void {
  printRow(name, unit, governed);
  const ratios = governed.map((value) => `${(value / bare!).toFixed(2)}×`);
  console.log(`  against ${bare!.toFixed(1)} bare: ${ratios.join(", ")}`);
}

async function compareLanguage(builds: Build[], language: keyof typeof LANGUAGES): Promise<Start[]> {
  const skills = await Promise.all(builds.map((build) => addShortSkill(build, language)));
  const runs = skills.map(({ run }) => run);
  const command = LANGUAGES[language].bare();
  const starts = [() => startBare(command, skills[0]!.folder), ...runs];
  if (language === "python") await Promise.all(runs.map((run) => repeat(WARM_UP, run)));
  printAgainstBare(`A run, ${language}`, "ms", await timeInTurn(starts, PAIRS));
  return starts;
}

export function compareRuns(): Promise<void> {
  return withBuilds(async (builds) => {
    printHeading("Runs");
    const starts = await compareLanguage(builds, "python");
    const rates = starts.map(() => new Array<number>());
    for (let round = 0; round < ROUNDS; round++)
      for (const [at, start] of starts.entries()) rates[at]!.push(await sustain(start));
    printAgainstBare(`Runs a second, python, ${AT_ONCE} at once`, "", rates.map(median));

    const runs = starts.slice(1);
    for (const [at, build] of builds.entries()) {
      const cpu: ByPart = {};
      await countingCpu(build, cpu, () => repeat(2 * COUNTED, runs[at]!));
      console.log(`  ${build.label}, CPU ms a run: ${describeParts(cpu, 1, 2 * COUNTED)}`);
    }
    const counts = await Promise.all(builds.map((build, at) => countStatements(build, runs[at]!)));
    printRow(
      "Database round trips a run",
      "",
      counts.map(({ perRun }) => perRun),
    );
    printRow(
      "Database round trips a second, idle",
      "",
      counts.map(({ idle }) => idle),
    );
    await compareLanguage(builds, "javascript");
  });
}
