// `npm run bench:installs [-- CHECKOUT]` installs 50 skills with the command line. Given another built checkout, it
// alternates with that one's command line and server, and prints the ratios.

import fs from "node:fs";
import path from "node:path";

import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { withTempFolder } from "@/lib/platform/temp-folder";
import { type Instance, newInstance } from "@/lib/testing/command-line";
import { writeFiles } from "@/lib/testing/files";

import { samplesFromManual, writeSkills } from "./real-sized";
import { median } from "./server";

const [SKILLS, WARM_UP_ROUNDS, ROUNDS] = [50, 3, 9];
const SLUGS = Array.from({ length: SKILLS }, (_, index) => `skill-${index}`);
const IDS = SLUGS.map((slug) => `default/${slug}`);

/** Each skill has a SKILL.md of 8 kB, and two more files of 4 kB. */
async function writeTree(tree: string): Promise<void> {
  const samples = await samplesFromManual();
  await writeSkills(tree, samples, SKILLS);
  for (const [index, slug] of SLUGS.entries()) {
    const { instructions } = samples[SKILLS + index]!;
    writeFiles(path.join(tree, slug), {
      "references/a.md": instructions.slice(0, 4000),
      "references/b.md": instructions.slice(4000),
    });
  }
}

/** Starts a build's server, and returns a function that times one round of every case. */
async function prepare(instance: Instance, tree: string, hasCollections: boolean) {
  await instance.addUser("bench@example.com", "publisher");
  const SKILLYARD_TOKEN = await instance.tokenFor("bench@example.com");
  await instance.start(["serve", "--no-worker"]);
  async function time(PWD: string, ...args: string[]): Promise<number> {
    const start = performance.now();
    const { code, stdout, stderr } = await instance.run([...args, "--json"], { SKILLYARD_TOKEN, PWD });
    const ms = performance.now() - start;
    if (code !== 0 || (JSON.parse(stdout) as unknown[]).length !== SKILLS)
      throw new Error(`${args[0]} gave ${(stdout + stderr).slice(0, 500)}`);
    return ms;
  }
  await time(tree, "publish", ".");
  if (hasCollections)
    await fetch(`${instance.url}/api/v1/collections/default/all`, {
      method: "PUT",
      headers: { authorization: `Bearer ${SKILLYARD_TOKEN}` },
      body: JSON.stringify({ skills: IDS }),
    });

  return async (): Promise<Record<string, number>> => {
    const newProject = () => fs.mkdtempSync(path.join(instance.home, "project-"));
    const [project, colleague, lockfile] = [newProject(), newProject(), ".claude/skills/skillyard.lock"];
    const byId = await time(project, "install", ...IDS);
    writeFiles(colleague, { [lockfile]: fs.readFileSync(path.join(project, lockfile), "utf8") });
    return {
      "By ID": byId,
      "By name": await time(newProject(), "install", ...SLUGS),
      "From a lockfile": await time(colleague, "install"),
      // A build with no collections needs the IDs.
      "By collection": hasCollections
        ? await time(newProject(), "install", "--collection", "default/all")
        : byId,
      "Update with nothing new": await time(project, "update"),
    };
  };
}

export async function measureInstalls(baseline = process.env.BENCH_BASELINE): Promise<void> {
  const roots = baseline ? [PACKAGE_ROOT, path.resolve(baseline)] : [PACKAGE_ROOT];
  const instances = await Promise.all(
    roots.map((root) => newInstance({ SKILLYARD_RATE_LIMIT: "1000000" }, root)),
  );
  try {
    await withTempFolder(async ({ folder: tree }) => {
      await writeTree(tree);
      const builds = [];
      for (const [at, instance] of instances.entries())
        builds.push({
          round: await prepare(instance, tree, at === 0),
          times: new Array<Record<string, number>>(),
        });
      for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++)
        for (const build of builds) build.times.push(await build.round());

      console.log(`\nInstalling ${SKILLS} skills, as the median of ${ROUNDS} rounds:`);
      for (const name of Object.keys(builds[0]!.times[0]!)) {
        const [now = 0, before] = builds.map(({ times }) =>
          median(times.slice(WARM_UP_ROUNDS).map((each) => each[name]!)),
        );
        const comparison = before
          ? `, against ${before.toFixed(0)} ms: ${(before / now).toFixed(1)} times as fast`
          : "";
        console.log(`${name}: ${now.toFixed(0)} ms${comparison}`);
      }
    });
  } finally {
    await Promise.all(instances.map((instance) => instance.remove()));
  }
}

if (process.argv[1] === import.meta.filename) await measureInstalls(process.argv[2]);
