import { gzipSync } from "node:zlib";

import { sum, uniq } from "es-toolkit";

import type { Sample } from "../real-sized";
import { type Build, withBuilds } from "./builds";
import { listCases } from "./cases";
import { addRuns, publishSkills } from "./fill";
import { printHeading, printRow, timeInTurn } from "./timing";

export interface Size {
  skills: number;
  runs: number;
}

/** The scripts that a page's HTML names, less those for browsers without modules. */
async function scriptBytesOf(build: Build, html: string): Promise<number> {
  const legacy = /<script src="([^"]+)" noModule/.exec(html)?.[1];
  const addresses = uniq(html.match(/static\/(?:immutable\/)?chunks\/[\w.~-]+\.js/g) ?? []).map(
    (each) => `/_next/${each}`,
  );
  const scripts = await Promise.all(
    addresses.filter((each) => each !== legacy).map((each) => build.send(each)),
  );
  return sum(scripts.map((script) => gzipSync(script).length));
}

/** Times each case whose name matches `only`. */
export function compareFeatures(samples: Sample[], { skills, runs }: Size, only: RegExp): Promise<void> {
  return withBuilds(async (builds) => {
    const published = await publishSkills(builds, samples, skills);
    const cases = [];
    for (const build of builds)
      cases.push(await listCases(build, { samples, skills, runId: await addRuns(build, runs, skills) }));

    printHeading(`${skills} skills and ${runs} runs`);
    printRow("Command line: publish them all", "ms", published);
    for (const { name, rounds } of cases[0]!.filter((each) => only.test(each.name))) {
      const calls = cases.flatMap((each) => each.find((other) => other.name === name)?.call ?? []);
      printRow(name, "ms", await timeInTurn(calls, rounds));
      if (!name.startsWith("Console")) continue;
      const pages = (await Promise.all(calls.map((call) => call(1)))) as string[];
      const scripts = await Promise.all(pages.map((html, at) => scriptBytesOf(builds[at]!, html)));
      printRow(
        "  its HTML",
        "kB",
        pages.map((html) => Buffer.byteLength(html) / 1000),
      );
      printRow(
        "  its compressed scripts",
        "kB",
        scripts.map((bytes) => bytes / 1000),
      );
    }
  });
}
