// `npm run bench:publish -- FOLDER [COUNT]` publishes COUNT skills and then ten times as many, each time through the
// command line into a new server. They take their descriptions and instructions from the real skills under FOLDER.
import fs from "node:fs/promises";
import path from "node:path";

import { formatBytes } from "@/lib/base/limits";
import { withScratch } from "@/lib/base/scratch";
import { type Bundle, readBundle } from "@/lib/bundle/read-bundle";
import { findSkills } from "@/lib/bundle/upload/find-skills";
import { listFolder } from "@/lib/bundle/upload/folder";
import { newInstance } from "@/lib/testing/command-line";

const [folder, count = "2000"] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder of real skills: npm run bench:publish -- FOLDER");

const sources = await findSkills(await listFolder(folder), folder);
const read = await Promise.all(sources.map((source) => readBundle(source).catch(() => null)));
const samples = read.filter((bundle) => bundle !== null);

/** Each is different from all the others, so that none is stored for free. */
async function writeSkills(tree: string, total: number): Promise<number> {
  let bytes = 0;
  for (let index = 0; index < total; index++) {
    const { description, instructions }: Bundle = samples[index % samples.length]!;
    const text = `---\nname: skill-${index}\ndescription: ${JSON.stringify(description)}\n---\n${instructions}`;
    await fs.mkdir(path.join(tree, `skill-${index}`));
    await fs.writeFile(path.join(tree, `skill-${index}/SKILL.md`), text);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}

async function measure(total: number): Promise<number> {
  const instance = await newInstance();
  try {
    await instance.addUser("bench@example.com", "publisher");
    const SKILLYARD_TOKEN = await instance.tokenFor("bench@example.com");
    await instance.start(["serve"]);
    return await withScratch(async ({ folder: tree }) => {
      const bytes = await writeSkills(tree, total);
      const start = performance.now();
      const { stdout } = await instance.run(["publish", tree, "--json"], { SKILLYARD_TOKEN });
      const seconds = (performance.now() - start) / 1000;
      const stored = (JSON.parse(stdout) as { status?: string }[]).filter(
        ({ status }) => status === "live" || status === "in_review",
      );
      if (stored.length !== total)
        throw new Error(`Only ${stored.length} of ${total} were stored: ${stdout.slice(0, 300)}`);
      console.log(`${total} skills of ${formatBytes(bytes / total)} on average: ${seconds.toFixed(1)} s`);
      return seconds;
    });
  } finally {
    await instance.remove();
  }
}

const [few, many] = [await measure(Number(count)), await measure(Number(count) * 10)];
console.log(`Ten times as many took ${(many / few).toFixed(1)} times as long.`);
