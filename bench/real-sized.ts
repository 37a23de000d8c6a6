// Any number of skills that are as long as real ones.

import fs from "node:fs/promises";
import path from "node:path";

import { readBundle } from "@/lib/engine/bundle/read-bundle";
import { findSkills } from "@/lib/engine/bundle/upload/find-skills";
import { listFolder } from "@/lib/engine/bundle/upload/folder";

export interface Sample {
  description: string;
  instructions: string;
}

const DOCS = path.join(import.meta.dirname, "../docs");
const [DESCRIPTION_LENGTH, INSTRUCTIONS_LENGTH] = [300, 8000];

export async function samplesIn(folder: string): Promise<Sample[]> {
  const sources = await findSkills(await listFolder(folder), folder);
  const read = await Promise.all(sources.map((source) => readBundle(source).catch(() => null)));
  return read.filter((bundle) => bundle !== null);
}

/** Stretches of this manual. They share more words than real skills do, so a search has more to rank. */
export async function samplesFromManual(): Promise<Sample[]> {
  const pages = (await fs.readdir(DOCS)).filter((name) => name.endsWith(".md"));
  const texts = await Promise.all(pages.map((name) => fs.readFile(path.join(DOCS, name), "utf8")));
  const prose = texts
    .join(" ")
    .replace(/\]\([^)]*\)|[^\p{L}.,']+/gu, " ")
    .replace(/ +/g, " ");
  return Array.from(
    { length: Math.floor((prose.length - INSTRUCTIONS_LENGTH) / DESCRIPTION_LENGTH) },
    (_, at) => {
      const rest = prose.slice(prose.indexOf(" ", at * DESCRIPTION_LENGTH) + 1);
      return {
        description: rest.slice(0, DESCRIPTION_LENGTH),
        instructions: rest.slice(0, INSTRUCTIONS_LENGTH),
      };
    },
  );
}

/** Each is different from all the others, so that none is stored for free. Answers their bytes. */
export async function writeSkills(tree: string, samples: Sample[], total: number): Promise<number> {
  let bytes = 0;
  for (let index = 0; index < total; index++) {
    const { description, instructions } = samples[index % samples.length]!;
    const text = `---\nname: skill-${index}\ndescription: ${JSON.stringify(description)}\n---\n${instructions}`;
    await fs.mkdir(path.join(tree, `skill-${index}`));
    await fs.writeFile(path.join(tree, `skill-${index}/SKILL.md`), text);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}

/** One to four words from somewhere in a description. None is asked twice running, and one in four is half typed. */
export function queryOf(samples: Sample[], n: number): string {
  const words = samples[n % samples.length]!.description.match(/\p{L}{4,}/gu) ?? ["skill"];
  const typed = words
    .slice((n * 7) % words.length)
    .slice(0, 1 + (n % 4))
    .join(" ");
  return n % 16 < 4 ? typed.slice(0, -2) : typed;
}

/** Fourteen words of a description. Each is new, so that no vector is remembered. */
export function requestOf(samples: Sample[], n: number): string {
  const words = samples[n % samples.length]!.description.split(" ");
  const start = (Math.floor(n / samples.length) * 3) % words.length;
  return [...words.slice(start), ...words].slice(0, 14).join(" ");
}
