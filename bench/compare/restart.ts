// The first search after a restart, and the memory of a server that has been used and is idle again.

import { setTimeout as sleep } from "node:timers/promises";

import { sum } from "es-toolkit";

import { describeParts, megabytesByPart } from "../parts";
import type { Sample } from "../real-sized";
import { median } from "../server";
import { type Build, withBuilds } from "./builds";
import { listCases } from "./cases";
import { addRuns, publishSkills } from "./fill";
import { printHeading, printRow, timed } from "./timing";

const RESTARTS = 3;
const IDLE_SECONDS = 90;
const USES = /REST: (search|read a skill|route|run)$|Console: (Overview|Catalog|a skill)$/;

export function compareRestarts(samples: Sample[], skills: number): Promise<void> {
  return withBuilds(async (builds) => {
    await publishSkills(builds, samples, skills);
    const times = builds.map(() => new Array<number>());
    for (const build of builds) await build.stop();
    for (let round = 0; round < RESTARTS; round++)
      for (const [at, build] of builds.entries()) {
        times[at]!.push(await timed(() => build.start().then(() => build.rest("GET /skills?q=first"))));
        await build.stop();
      }
    printHeading(`${skills} skills`);
    printRow("From a start to the first search", "ms", times.map(median));
  });
}

async function printIdleMemory(name: string, builds: Build[]): Promise<void> {
  await sleep(IDLE_SECONDS * 1000);
  const parts = builds.map(megabytesByPart);
  printRow(
    name,
    "MB",
    parts.map((each) => sum(Object.values(each))),
  );
  for (const [at, { label }] of builds.entries()) console.log(`  ${label}: ${describeParts(parts[at]!, 0)}`);
}

export function compareMemory(samples: Sample[], skills: number): Promise<void> {
  return withBuilds(async (builds) => {
    await publishSkills(builds, samples, skills);
    const runIds = await Promise.all(builds.map((build) => addRuns(build, 0, skills)));
    for (const build of builds) await build.stop().then(() => build.start());
    for (const build of builds) await build.rest("GET /skills?q=first");
    printHeading(`${skills} skills, idle for ${IDLE_SECONDS} s`);
    await printIdleMemory("After a start and one search", builds);

    for (const [at, build] of builds.entries())
      for (const { name, call } of await listCases(build, { samples, skills, runId: runIds[at]! }))
        for (let round = 0; round < 20 && USES.test(name); round++) await call(round);
    await printIdleMemory("After pages, searches and runs", builds);
  });
}
