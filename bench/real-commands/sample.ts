// The sample of commands, and the repositories' folders that hold their skills.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { parse } from "yaml";
import { z } from "zod";

const entry = z.strictObject({
  command: z.string(),
  file: z.string().optional(),
  prints: z.string().default(""),
  writes: z.record(z.string(), z.string()).default({}),
});
const sampleFile = z.record(z.string(), z.record(z.string(), z.array(entry)));

export interface Command extends z.output<typeof entry> {
  number: number;
  repository: string;
  skill: string;
  /** The script or module as the command names it, and its arguments as a shell splits them. */
  script: string;
  args: string[];
  /** Every fifth command was not run in Skillyard while faults were being fixed. */
  isHeldOut: boolean;
  /** It starts a document tool or an installed module, and none of the skill's scripts. */
  isTool: boolean;
}

function readEntries(file: string) {
  const text = fs.readFileSync(path.join(import.meta.dirname, file), "utf8");
  return Object.entries(sampleFile.parse(parse(text))).flatMap(([repository, skills]) =>
    Object.entries(skills).flatMap(([skill, entries]) =>
      entries.map((each) => ({ ...each, repository, skill })),
    ),
  );
}

export function readSample(): Command[] {
  const scripts = readEntries("sample.yaml");
  return [...scripts, ...readEntries("tool-sample.yaml")].map((each, index) => {
    const isTool = index >= scripts.length;
    const [, script = "", rest] = /^(?:(?:python3?|node|bash) (?:-m )?)?(\S+)(.*)/.exec(each.command)!;
    const words = execFileSync("bash", ["-c", `for word in ${rest}; do printf '%s\\0' "$word"; done`]);
    const args = words.toString().split("\0").slice(0, -1);
    return { ...each, number: index + 1, script, args, isTool, isHeldOut: !isTool && index % 5 === 4 };
  });
}

/** A repository's folder is the one that has all of its sampled skills, whatever the folder is called. */
export function findRepository(commands: Command[], folders: string[]): string | undefined {
  return folders.find((folder) =>
    commands.every(({ skill }) => fs.existsSync(path.join(folder, skill, "SKILL.md"))),
  );
}
