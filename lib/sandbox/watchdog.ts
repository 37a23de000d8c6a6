import fs from "node:fs";

import { LIMITS } from "@/lib/base/limits";

import { type Failure, failure } from "./failure";

const PAGE_BYTES = 4096;

/** The limit that a run's process group is past, if any. The kernel's own limits are for one process each. */
export function findExcess(
  group: number,
  { maySpawn, memoryMb }: { maySpawn: boolean; memoryMb: number },
): Failure | null {
  const candidates = maySpawn
    ? fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name))
    : [String(group)];
  const members = candidates.flatMap(readStat).filter((stat) => stat.group === group);
  const total = (key: "threads" | "residentBytes") => members.reduce((sum, stat) => sum + stat[key], 0);

  if (members.length > LIMITS.runProcesses) {
    return failure("process_limit", `The run had more than ${LIMITS.runProcesses} processes at once.`);
  }
  if (total("threads") > LIMITS.runThreads) {
    return failure("process_limit", `The run had more than ${LIMITS.runThreads} threads at once.`);
  }
  return total("residentBytes") > memoryMb * 2 ** 20 ? outOfMemory(memoryMb) : null;
}

export function outOfMemory(memoryMb: number): Failure {
  return failure("memory_limit", `The run needed more than its ${memoryMb} MB of memory.`);
}

function readStat(pid: string): { group: number; threads: number; residentBytes: number }[] {
  let stat: string;
  try {
    stat = fs.readFileSync(`/proc/${pid}/stat`, "latin1");
  } catch {
    return []; // It has ended since it was listed.
  }
  // proc(5) numbers the fields from 1. The second is the name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const field = (number: number) => Number(fields[number - 3]);
  return [{ group: field(5), threads: field(20), residentBytes: field(24) * PAGE_BYTES }];
}
