// What the git marketplace costs with 100 and with 5,000 skills, all of them in collections.

import { execFile } from "node:child_process";
import fs from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";

import { range } from "es-toolkit";

import { withTempFolder } from "@/lib/platform/temp-folder";

import { type ByPart, countingCpu, describeParts, megabytesByPart } from "./parts";
import { samplesFromManual, writeSkills } from "./real-sized";
import { median, type Server, withServer } from "./server";

const SIZES = [100, 5000];
const COLLECTION_SIZE = 100;
const ROUNDS = { warm: 20, unchanged: 101, published: 15, cloned: 3 };

async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function fill(server: Server, size: number, home: string) {
  const { instance, token } = server;
  const skills = path.join(home, `skills-${size}`);
  await fs.mkdir(skills);
  await writeSkills(skills, await samplesFromManual(), size);
  const { code, stderr } = await instance.run(["publish", skills], { SKILLYARD_TOKEN: token });
  if (code !== 0) throw new Error(stderr);
  for (const first of range(0, size, COLLECTION_SIZE)) {
    const response = await fetch(`${instance.url}/api/v1/collections/default/from-${first}`, {
      method: "PUT",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({
        skills: range(first, first + COLLECTION_SIZE).map((n) => `default/skill-${n}`),
      }),
    });
    if (!response.ok) throw new Error(await response.text());
  }

  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" } as object as NodeJS.ProcessEnv;
  const git = (...args: string[]) =>
    promisify(execFile)("git", ["-c", "gc.auto=0", ...args], { cwd: home, env });
  const url = `${instance.url.replace("//", `//bench:${token}@`)}/marketplace.git`;
  const clone = (name: string) => git("clone", "--depth=1", url, `${name}-${size}`);
  const pull = () => git("-C", `first-${size}`, "pull", "--ff-only", "--stat");
  console.log(`${size} skills: the first clone takes ${(await time(() => clone("first"))).toFixed(0)} ms`);
  // Unlike a pull, this doesn't look at every file in the client's own folder.
  const fetchOnly = () => git("-C", `first-${size}`, "fetch");
  return { size, server, clone, pull, fetchOnly };
}

type Case = Awaited<ReturnType<typeof fill>>;

/** The sizes take turns, so that both meet the same machine. */
async function compare(label: string, cases: Case[], rounds: number, measure: Measure, prepare?: Measure) {
  const results = cases.map((each) => ({ each, times: new Array<number>(), cpu: {} as ByPart }));
  for (const round of range(rounds)) {
    for (const { each, times, cpu } of results) {
      await prepare?.(each, round);
      times.push(await countingCpu(each.server, cpu, () => time(() => measure(each, round))));
    }
  }
  for (const { each, times, cpu } of results)
    console.log(
      `${each.size} skills, ${label}: ${median(times).toFixed(0)} ms,` +
        ` ${(median(times) / median(results[0]!.times)).toFixed(2)} times that at ${SIZES[0]};` +
        ` CPU milliseconds: ${describeParts(cpu, 1, rounds)}`,
    );
}

type Measure = (each: Case, round: number) => Promise<unknown>;

const publishOne: Measure = ({ server }, round) =>
  server.publish({
    "SKILL.md": `---\nname: skill-0\ndescription: Changes in every round.\nversion: 9.0.${round}\n---\nRound ${round}.\n`,
  });

const pullChange: Measure = async ({ pull }) => {
  const { stdout } = await pull();
  if (!stdout.includes("SKILL.md")) throw new Error(`The pull didn't bring the new version: ${stdout}`);
};

await withTempFolder(({ folder }) =>
  withServer((small) =>
    withServer(async (large) => {
      const cases = [await fill(small, SIZES[0]!, folder), await fill(large, SIZES[1]!, folder)];
      for (const _ of range(ROUNDS.warm)) for (const { pull } of cases) await pull();
      await compare("a fetch with nothing new", cases, ROUNDS.unchanged, ({ fetchOnly }) => fetchOnly());
      await compare("a pull with nothing new", cases, ROUNDS.unchanged, ({ pull }) => pull());
      await compare("a pull after one publish", cases, ROUNDS.published, pullChange, publishOne);
      await compare("a shallow clone", cases, ROUNDS.cloned, ({ clone }, round) => clone(`clone-${round}`));
      for (const { size, server } of cases)
        console.log(`${size} skills, megabytes: ${describeParts(megabytesByPart(server), 0)}`);
    }),
  ),
);
