import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import envPaths from "env-paths";

export const LOCKFILE = "skillyard.lock";
const SET_ASIDE = "skillyard-set-aside";

/** Each agent's folder, in a project or a home directory. Skills go in its `skills` subfolder. */
const AGENT_FOLDERS = { "claude-code": ".claude", codex: ".agents", cursor: ".cursor" };

export type Agent = keyof typeof AGENT_FOLDERS;
export const AGENTS = Object.keys(AGENT_FOLDERS) as Agent[];

export interface FolderOptions {
  agent?: Agent;
  dir?: string;
  global?: boolean;
}

function folderOf(agent: Agent, global = false): string {
  const moved = global && agent === "claude-code" && process.env.CLAUDE_CONFIG_DIR;
  return path.join(moved || path.join(global ? os.homedir() : "", AGENT_FOLDERS[agent]), "skills");
}

/** The agent that loads skills from a folder, and whether the folder is the user's own rather than a project's. */
export function describeFolder(folder: string): { agent: Agent | undefined; isGlobal: boolean } {
  const absolute = path.resolve(folder);
  const globalOf = AGENTS.find((agent) => path.resolve(folderOf(agent, true)) === absolute);
  const agent = globalOf ?? AGENTS.find((each) => absolute.endsWith(path.sep + folderOf(each)));
  return { agent, isGlobal: globalOf !== undefined };
}

/** Beside an agent's skills folder. Any other folder may itself lie where an agent looks for skills. */
export function setAsideFolderOf(folder: string): string {
  return describeFolder(folder).agent
    ? path.resolve(folder, "..", SET_ASIDE)
    : envPaths(SET_ASIDE, { suffix: "" }).data;
}

export const hasLockfile = (folder: string) => fs.existsSync(path.join(folder, LOCKFILE));

/** The folder given in the options, or else those that have a lockfile, or else Claude Code's. */
export function chooseFolders({ agent, dir, global }: FolderOptions): string[] {
  if (dir) return [dir];
  if (agent) return [folderOf(agent, global)];
  const candidates = [...AGENTS.map((each) => folderOf(each, global)), ...(global ? [] : ["."])];
  const inUse = candidates.filter(hasLockfile);
  return inUse.length > 0 ? inUse : [folderOf("claude-code", global)];
}
