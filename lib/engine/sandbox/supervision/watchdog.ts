import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { attempt, once, sumBy } from "es-toolkit";

import { LIMITS } from "@/lib/platform/limits";
import { logFault } from "@/lib/platform/log";
import { msg } from "@/lib/platform/messages/message";

import { type Failure, failure } from "../failure";

const IS_MACOS = process.platform === "darwin";

/** macOS has no /proc, and asking `ps` costs far more. */
const INTERVAL_MS = IS_MACOS ? 500 : 50;

interface ProcessInfo {
  pid: number;
  hasEnded: boolean;
  isBusy?: boolean;
  group: number;
  threads: number;
  residentBytes: number;
  /** The processor time that it and its ended children have used. */
  ticks?: number;
}

/** What a run takes of its machine. */
export interface Usage {
  /** Whether it is using the processor or the disk, or waiting for them. */
  isBusy: boolean;
  /** Without the files that it shares with other processes, such as its interpreter. */
  bytes: number;
}

function listAll(): ProcessInfo[] {
  if (IS_MACOS) return listWithPs();
  return fs.readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? readStat(name) : []));
}

function membersOf(group: number, maySpawn: boolean, all = listAll): ProcessInfo[] {
  const candidates = IS_MACOS || maySpawn ? all() : readStat(String(group));
  return candidates.filter((member) => member.group === group);
}

/** Returns false if the group has no processes left. Signal 0 only asks that. */
export function signalGroup(group: number, signal: "SIGKILL" | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** The ids of a run's processes that are still running. */
export function listProcesses(group: number, maySpawn: boolean): number[] {
  return membersOf(group, maySpawn).flatMap(({ pid, hasEnded }) => (hasEnded ? [] : pid));
}

/** Whether none of a run's threads is running, ready to run, or waiting for the disk. macOS doesn't tell. */
export function isIdle(group: number, maySpawn: boolean): boolean {
  return IS_MACOS || !listProcesses(group, maySpawn).some(hasBusyThread);
}

function hasBusyThread(pid: number): boolean {
  const threads = attempt(() => fs.readdirSync(`/proc/${pid}/task`))[1] ?? [];
  return threads.some((thread) => readStat(`${pid}/task/${thread}`)[0]?.isBusy);
}

interface Watch {
  maySpawn: boolean;
  memoryMb: number;
  onLimit: (found: Failure) => void;
  /** `hasRun` is whether the run has used the processor since the last look. */
  onUsage: (usage: Usage, hasRun: boolean) => void;
}

/** All runs are looked at together, so that the machine's processes are listed once for all of them. */
const looks = new Set<(all: () => ProcessInfo[]) => void>();
let timer: NodeJS.Timeout | undefined;

function lookAtAll(): void {
  const all = once(listAll);
  try {
    for (const look of looks) look(all);
  } catch (error) {
    // As when the machine is out of descriptors or processes. Thrown from a timer, it would end the worker.
    logFault(error);
  }
}

/** Measures a run's process group, and checks its limits, until the function that it returns is called. */
export function watchProcesses(group: number, { maySpawn, memoryMb, onLimit, onUsage }: Watch): () => void {
  // Many runs can outgrow the machine together. Linux must then kill one of them, and not the worker or Postgres.
  if (!IS_MACOS) attempt(() => fs.writeFileSync(`/proc/${group}/oom_score_adj`, "1000"));
  let [lastTicks, bytes] = [-1, 0];
  function look(all: () => ProcessInfo[]): void {
    const members = membersOf(group, maySpawn, all);
    const ticks = sumBy(members, (member) => member.ticks ?? 0);
    const mayBeBusy = IS_MACOS || members.some(({ isBusy }) => isBusy);
    const hasRun = mayBeBusy || ticks !== lastTicks;
    lastTicks = ticks;
    if (hasRun) bytes = sumBy(members, ownBytes);
    onUsage(
      { isBusy: mayBeBusy || (hasRun && members.some(({ pid }) => hasBusyThread(pid))), bytes },
      hasRun,
    );
    void checkProcessLimits(group, members, memoryMb).then(
      (found) => found && looks.has(look) && onLimit(found),
    );
  }
  if (looks.size === 0) timer = setInterval(lookAtAll, INTERVAL_MS);
  looks.add(look);
  return () => {
    looks.delete(look);
    if (looks.size === 0) clearInterval(timer);
  };
}

function ownBytes({ pid, residentBytes }: ProcessInfo): number {
  const [, pages] = attempt(() => fs.readFileSync(`/proc/${pid}/statm`, "latin1").split(" "));
  return pages ? (Number(pages[1]) - Number(pages[2])) * pageBytes() : residentBytes;
}

/** The limit that a run's process group exceeds, if any. The kernel's own limits apply to each process separately. */
async function checkProcessLimits(
  group: number,
  members: ProcessInfo[],
  memoryMb: number,
): Promise<Failure | null> {
  const total = (key: "threads" | "residentBytes") => members.reduce((sum, member) => sum + member[key], 0);

  if (members.length > LIMITS.runProcesses) {
    return failure(
      "process_limit",
      msg("run_too_many_processes", "The run had more than {max} processes at once.", {
        max: LIMITS.runProcesses,
      }),
    );
  }
  if (total("threads") > LIMITS.runThreads) {
    return failure(
      "process_limit",
      msg("run_too_many_threads", "The run had more than {max} threads at once.", { max: LIMITS.runThreads }),
    );
  }
  const [resident, limit] = [total("residentBytes"), memoryMb * 2 ** 20];
  if (resident <= limit) return null;
  if (members.some(({ residentBytes }) => residentBytes > limit)) return outOfMemory(memoryMb);

  if (beingMeasured.has(group)) return null;
  beingMeasured.add(group);
  let proportional = 0;
  for (const member of members) proportional += await proportionalBytes(member);
  beingMeasured.delete(group);
  return proportional > limit ? outOfMemory(memoryMb) : null;
}

const beingMeasured = new Set<number>();

/** Resident memory with each shared page split among its users, so that forked processes don't count it again. Slow. */
async function proportionalBytes({ pid, residentBytes }: ProcessInfo): Promise<number> {
  if (IS_MACOS) return residentBytes;
  const rollup = await fs.promises.readFile(`/proc/${pid}/smaps_rollup`, "latin1").catch(() => "");
  const kilobytes = /^Pss:\s+(\d+)/m.exec(rollup)?.[1];
  return kilobytes ? Number(kilobytes) * 1024 : (readStat(String(pid))[0]?.residentBytes ?? 0);
}

export function outOfMemory(memoryMb: number): Failure {
  return failure(
    "memory_limit",
    msg("run_out_of_memory", "The run needed more than its {limit} MB of memory.", { limit: memoryMb }),
  );
}

/** Arm kernels come with pages of several sizes. */
const pageBytes = once(
  () =>
    1024 * Number(/KernelPageSize:\s+(\d+)/.exec(fs.readFileSync("/proc/self/smaps", "latin1"))?.[1] ?? 4),
);

function readStat(pid: string): ProcessInfo[] {
  let stat: string;
  try {
    stat = fs.readFileSync(`/proc/${pid}/stat`, "latin1");
  } catch {
    return []; // It has ended since it was listed.
  }
  // proc(5) numbers the fields from 1. The second is the name, which may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const field = (number: number) => Number(fields[number - 3]);
  return [
    {
      pid: Number(pid),
      hasEnded: fields[0] === "Z" && field(20) <= 1,
      isBusy: fields[0] === "R" || fields[0] === "D",
      group: field(5),
      threads: field(20),
      residentBytes: field(24) * pageBytes(),
      ticks: field(14) + field(15) + field(16) + field(17),
    },
  ];
}

function listWithPs(): ProcessInfo[] {
  const listing = execFileSync("/bin/ps", ["-A", "-o", "pid=", "-o", "pgid=", "-o", "rss="], {
    encoding: "utf8",
  });
  return Array.from(listing.matchAll(/(\d+) +(\d+) +(\d+)/g), ([, pid, group, kilobytes]) => ({
    pid: Number(pid),
    hasEnded: kilobytes === "0",
    group: Number(group),
    threads: 1,
    residentBytes: Number(kilobytes) * 1024,
  }));
}
