// What pip and npm have in common. None of a package's code runs here: pip takes wheels only, and npm runs no scripts.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs/promises";
import path from "node:path";
import readline from "node:readline";

import { pickBy } from "es-toolkit";
import { z } from "zod";

import { readSettings } from "@/lib/platform/settings/settings";

import { ECOSYSTEMS } from "../table";

export const resolutionSchema = z.object({
  ecosystem: z.enum(ECOSYSTEMS),
  /** Every package, those that others depend on too, as `name==version` or `name@version`. */
  versions: z.array(z.string()),
  /** Installs exactly these again: pinned requirements, or a package-lock.json. */
  lock: z.string(),
  /** The optional packages that could not be installed. */
  leftOut: z.array(z.string()),
});
export type Resolution = z.output<typeof resolutionSchema>;

export interface Installation {
  /** An empty folder to work in. */
  draft: string;
  /** Takes a line for the run's log. */
  report: (line: string) => void;
  /** Aborts at the time limit. */
  signal: AbortSignal;
}

export interface Installer {
  /** The folder, within the draft, that holds the packages. */
  output: string;
  /** Chooses versions and installs them. Null if that failed. */
  resolve(
    specs: string[],
    lock: string,
    installation: Installation,
  ): Promise<Pick<Resolution, "versions" | "lock"> | null>;
  /** Installs a resolution's lock. */
  install(lock: string, installation: Installation): Promise<boolean>;
  /** Finds the package that a line of the log blames for a failure. */
  blames: RegExp;
}

/** The variables that an installer needs to reach its registry. The server's own secrets are not among them. */
const INSTALLER_VARIABLES =
  /^(PATH|HOME|TMPDIR|XDG_.*|PIP_.*|npm_config_(registry|userconfig|globalconfig|cache|cafile|.*proxy|\/\/.*)|(https?|no)_proxy|SSL_CERT_.*|REQUESTS_CA_BUNDLE|NODE_EXTRA_CA_CERTS)$/i;

export function packagesFolder(...parts: string[]): string {
  return path.join(/* turbopackIgnore: true */ readSettings().home, "packages", ...parts);
}

interface Command {
  command: [string, ...string[]];
  /** Variables that replace the machine's. A credential goes here, because other users can read a process's arguments. */
  env: Record<string, string>;
  /** Variables that apply unless the machine sets them. */
  defaults: Record<string, string>;
  /** What the run's log shows for a line of output, if anything. */
  toLogLine: (line: string) => string | undefined;
}

export async function runInstaller(
  { command: [program, ...args], env, defaults, toLogLine }: Command,
  { draft, report, signal }: Installation,
): Promise<boolean> {
  const isIn = (variables: object, name: string) =>
    Object.keys(variables).some((each) => each.toLowerCase() === name.toLowerCase());
  const inherited = pickBy(
    process.env,
    (_, name) => INSTALLER_VARIABLES.test(String(name)) && !isIn(env, String(name)),
  );
  const child = spawn(program, args, {
    cwd: draft,
    env: {
      ...pickBy(defaults, (_, name) => !isIn(inherited, name)),
      ...inherited,
      ...env,
    } as NodeJS.ProcessEnv,
    signal,
    killSignal: "SIGKILL",
  });
  for (const stream of [child.stdout, child.stderr]) {
    readline.createInterface(stream).on("line", (line) => {
      // URLs and paths are removed, because a registry's URL may hold a token.
      const logLine = toLogLine(line)
        ?.replace(/\w+:\/\/[^\s/]*/g, "/")
        .replace(/(?<![\w@.-])\/(\S*\/)?/g, "");
      if (logLine) report(logLine);
    });
  }
  const [code] = await once(child, "close").catch(() => {
    if (!signal.aborted) report(`${path.basename(program)} could not be started`);
    return [];
  });
  return code === 0;
}

/** Gives `work` a folder to build in and then rename, so that nobody sees a partial installation. */
export async function withDraft<Result>(work: (draft: string) => Promise<Result>): Promise<Result> {
  await fs.mkdir(packagesFolder(), { recursive: true });
  const draft = await fs.mkdtemp(packagesFolder("draft-"));
  try {
    return await work(draft);
  } finally {
    await fs.rm(draft, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function moveIntoPlace(draft: string, folder: string): Promise<void> {
  // The rename fails if another process on this machine finished first, which is fine.
  await fs.rename(draft, folder).catch(() => fs.access(folder));
}

/** Pruning goes by a folder's time, which this renews. False if the folder is not there. */
export function markUsed(folder: string): Promise<boolean> {
  const now = new Date();
  return fs.utimes(folder, now, now).then(
    () => true,
    () => false,
  );
}
