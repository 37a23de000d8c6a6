// Translates a policy into Linux settings. Every decision is made here: jail.ts and jail.py only apply the plan.

import { memoize } from "es-toolkit";

import { LIMITS } from "@/lib/platform/limits";

import { chooseCpus } from "./cpus";
import type { JailPolicy } from "./policy";
import { planLimits } from "./resource-limits";
import { buildFilter, type FilterOptions } from "./seccomp";
import { type Architecture, JAIL_SYSCALLS, numbersOf } from "./syscalls";

export interface JailPlan extends Pick<JailPolicy, "command" | "environment" | "workFolder" | "gateway"> {
  syscalls: Record<keyof typeof JAIL_SYSCALLS, number>;
  /** The fields of Landlock's ruleset: what is refused unless a rule grants it. */
  ruleset: [files: number, network: number, scopes: number];
  rules: [path: string, rightsOfFolder: number, rightsOfFile: number][];
  limits: [resource: number, value: number][];
  niceness: number;
  /** The mask of the cores that it may use, in base64. Null for all. */
  cpus: string | null;
  /** The seccomp program, in base64. */
  filter: string;
}

// oxfmt-ignore
const ACCESS = {
  execute: 1 << 0, writeFile: 1 << 1, readFile: 1 << 2, readDir: 1 << 3, removeDir: 1 << 4, removeFile: 1 << 5,
  makeDir: 1 << 7, makeFile: 1 << 8, refer: 1 << 13, truncate: 1 << 14,
};
const READ = ACCESS.readFile | ACCESS.readDir | ACCESS.execute;
const WRITE = Object.values(ACCESS).reduce((all, right) => all | right) & ~ACCESS.execute;
const FILE_RIGHTS = ACCESS.execute | ACCESS.writeFile | ACCESS.readFile | ACCESS.truncate;
const SCOPE_SOCKETS_AND_SIGNALS = 0b11;

const filterFor = memoize((options: FilterOptions) => buildFilter(options).toString("base64"), {
  getCacheKey: (options) => JSON.stringify(options),
});

export function planJail(policy: JailPolicy, landlockAbi: number): JailPlan {
  const { command, environment, workFolder, maySpawn, gateway } = policy;
  const architecture = process.arch as Architecture;
  // The kernel rejects access rights that its Landlock version doesn't know.
  const knownRights = 2 ** (landlockAbi >= 5 ? 16 : landlockAbi >= 3 ? 15 : landlockAbi >= 2 ? 14 : 13) - 1;
  const signalsAreScoped = landlockAbi >= 6;
  const grant = (paths: string[], rights: number): JailPlan["rules"] =>
    [...new Set(paths)].map((path) => [path, rights & knownRights, rights & knownRights & FILE_RIGHTS]);
  return {
    command,
    environment,
    workFolder,
    gateway,
    syscalls: Object.fromEntries(numbersOf(JAIL_SYSCALLS, architecture)) as JailPlan["syscalls"],
    ruleset: [knownRights, 0, signalsAreScoped ? SCOPE_SOCKETS_AND_SIGNALS : 0],
    rules: [...grant(policy.readable, READ), ...grant(policy.writable, WRITE)],
    limits: planLimits(policy),
    // Lower priority, so that the watchdog still gets CPU time if a skill starts processes as fast as it can.
    niceness: maySpawn ? 10 : 0,
    cpus: maySpawn ? chooseCpus(LIMITS.runCores) : null,
    filter: filterFor({ architecture, maySpawn, hasSockets: Boolean(gateway), signalsAreScoped }),
  };
}
