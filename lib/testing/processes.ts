// The process tree, from /proc.

import fs from "node:fs";

export interface Process {
  pid: number;
  parent: number;
  name: string;
  /** Tells it from a later process that gets the same id. */
  startedAt: string;
}

/** Empty once the process is gone. */
export function readProc(pid: number, file: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

/** Null once it has ended, whether or not it has been reaped. */
function readProcess(pid: number): Process | null {
  const [, name, rest] = /\((.*)\) (.*)/s.exec(readProc(pid, "stat")) ?? [];
  const fields = rest?.split(" ");
  if (!fields || fields[0] === "Z") return null;
  return { pid, name: name!, parent: Number(fields[1]), startedAt: fields[19]! };
}

export function descendantsOf(root: number): Process[] {
  const all = fs.readdirSync("/proc").flatMap((name) => (Number(name) && readProcess(Number(name))) || []);
  const below = (pid: number): Process[] =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(root);
}

export function isRunning({ pid, startedAt }: Process): boolean {
  return readProcess(pid)?.startedAt === startedAt;
}

export function killAll(processes: Process[]): void {
  for (const { pid } of processes.filter(isRunning)) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It ended by itself just now.
    }
  }
}

/** The child of `skillyard serve`. A benchmark may compare with 0.1.0, where Next.js named it. */
export function webServerOf(serve: number): number {
  return descendantsOf(serve).find(({ name }) => /^(skillyard-web|next-server)/.test(name))!.pid;
}

/** The most that a process has held since it started, or since `forgetPeak`. */
export function peakMegabytes(pid: number): number {
  return Number(/^VmHWM:\s+(\d+)/m.exec(readProc(pid, "status"))![1]) * 0.001024;
}

export function forgetPeak(pid: number): void {
  fs.writeFileSync(`/proc/${pid}/clear_refs`, "5");
}
