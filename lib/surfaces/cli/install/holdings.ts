// Tells the server what a folder holds, so that a skill's owner can see who has a recalled version.

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { attempt } from "es-toolkit";

import { sha256 } from "@/lib/platform/digest";

import type { Api } from "../api";
import { CREDENTIALS_FILE } from "../credentials";
import { describeFolder } from "./folders";
import type { ExactVersion, SkillsFolder } from "./records";

const MACHINE_ID_FILE = path.join(path.dirname(CREDENTIALS_FILE), "machine-id");

/** Random, so that a place's ID can't be traced back to a path by guessing. */
function machineId(): string {
  if (!fs.existsSync(MACHINE_ID_FILE))
    attempt(() => {
      fs.mkdirSync(path.dirname(MACHINE_ID_FILE), { recursive: true, mode: 0o700 });
      fs.writeFileSync(MACHINE_ID_FILE, randomUUID(), { flag: "wx" });
    });
  return attempt(() => fs.readFileSync(MACHINE_ID_FILE, "utf8"))[1] ?? os.hostname();
}

export const toExact = ({ skill, version, digest }: ExactVersion) => ({ skill, version, digest });

export function holdingsOf({ folder, receipts }: SkillsFolder) {
  const [, realPath] = attempt(() => fs.realpathSync(folder));
  return {
    route: `/installs/${sha256(`${machineId()} ${realPath ?? path.resolve(folder)}`).slice(0, 32)}`,
    report: { client: describeFolder(folder).agent ?? "cli", skills: Array.from(receipts.values(), toExact) },
  };
}

export const jsonBody = (value: object) => new Blob([JSON.stringify(value)], { type: "application/json" });

/** A failure is ignored: the files are already in place, and the next command reports again. */
export async function reportHoldings(connect: () => Api, skills: SkillsFolder): Promise<void> {
  const { route, report } = holdingsOf(skills);
  try {
    await connect()(`PUT ${route}`, { body: jsonBody(report), signal: AbortSignal.timeout(3000) });
  } catch {}
}
