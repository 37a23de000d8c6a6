// The kernel's limits on each process of a run. They stand behind the watchdog, which measures what a run really uses.

import fs from "node:fs";

import { once } from "es-toolkit";

import { LIMITS } from "@/lib/platform/limits";

import type { JailPolicy } from "./policy";

const RLIMIT = { cpu: 0, fileSize: 1, data: 2, core: 4, openFiles: 7 };
/** What Node gives its threads, whatever `ulimit -s` says. */
const NODE_STACK_BYTES = 8 * 2 ** 20;

/** This process's own limits, which a run starts with. */
const inherited = once(() => {
  const table = fs.readFileSync("/proc/self/limits", "latin1");
  const read = (pattern: RegExp) => Number(pattern.exec(table)?.[1] ?? 0);
  return {
    stackBytes: Math.max(read(/^Max stack size +(\d+)/m), NODE_STACK_BYTES),
    openFiles: read(/^Max open files +\S+ +(\d+)/m) || Infinity,
  };
});

export function planLimits(policy: JailPolicy): [resource: number, value: number][] {
  const { stackBytes, openFiles } = inherited();
  return [
    [RLIMIT.cpu, policy.cpuSeconds],
    [RLIMIT.fileSize, policy.fileBytes],
    [RLIMIT.core, 0],
    [RLIMIT.openFiles, Math.min(LIMITS.runOpenFiles, openFiles)],
    // The kernel counts the whole of each thread's stack, of which a thread touches little.
    [RLIMIT.data, policy.dataBytes + LIMITS.runThreads * stackBytes],
  ];
}
