// `npm run bench` compares a governed run over HTTP with starting the same function bare, on the same Python. The two
// take turns, so that whatever else the machine is doing weighs on both.
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { FUNCTION, INPUT, median, withServer } from "./server";

const WARM_UP = 300;
const PAIRS = 300;
const ROUNDS = 4;
const ROUND_MS = 4000;
const AT_ONCE = 8;

const BARE = "import json, sys, executor; print(json.dumps(executor.main(json.load(sys.stdin))))";

type Start = () => Promise<unknown>;

// `python3` may be a version manager's shim, whose own start would flatter the comparison.
const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], {
  encoding: "utf8",
}).trim();

/** Without the machine's site packages, some of which run code at every start. */
function startBare(folder: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const child = execFile(python, ["-S", "-c", BARE], { cwd: folder }, (error, stdout) =>
      error ? reject(error) : resolve(JSON.parse(stdout)),
    );
    child.stdin?.end(JSON.stringify(INPUT));
  });
}

async function timed(start: Start): Promise<number> {
  const began = performance.now();
  const result = JSON.stringify(await start());
  if (result !== '{"words":3}') throw new Error(`A run gave ${result}`);
  return performance.now() - began;
}

/** Runs a second, with several going at once. */
async function sustain(start: Start): Promise<number> {
  const began = performance.now();
  let count = 0;
  const keepGoing = async () => {
    for (; performance.now() - began < ROUND_MS; count++) await timed(start);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, keepGoing));
  return (count * 1000) / (performance.now() - began);
}

/** Of each process that was started with this data folder or descends from one, by its part. */
function usage(home: string): Map<string, { cpuMs: number; megabytes: number }> {
  const read = (pid: string, file: string) => {
    try {
      return fs.readFileSync(`/proc/${pid}/${file}`, "latin1");
    } catch {
      return "";
    }
  };
  const statOf = (pid: string) => read(pid, "stat").replace(/.*\) /, "").split(" ");
  const postmaster = fs
    .readFileSync(path.join(home, "postgres/data/postmaster.pid"), "latin1")
    .split("\n")[0];
  const partOf = (pid: string): string | null => {
    if (pid === postmaster) return "Postgres";
    if (read(pid, "cmdline").includes("\0serve\0") && read(pid, "environ").includes(home)) return "worker";
    const parent = Number(pid) > 1 && partOf(statOf(pid)[1] ?? "0");
    return parent === "worker"
      ? read(pid, "cmdline").includes("fork_server")
        ? "sandboxes"
        : "web server"
      : parent || null;
  };
  const parts = new Map<string, { cpuMs: number; megabytes: number }>();
  for (const pid of fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const part = partOf(pid);
    if (!part) continue;
    const total = parts.get(part) ?? { cpuMs: 0, megabytes: 0 };
    // Its own time and that of the children that it has reaped, in hundredths of a second.
    total.cpuMs += statOf(pid)
      .slice(11, 15)
      .reduce((sum, ticks) => sum + 10 * Number(ticks), 0);
    // Shared pages are split among those who share them, so that the parts add up.
    total.megabytes += Number(/^Pss: +(\d+)/m.exec(read(pid, "smaps_rollup"))?.[1] ?? 0) * 0.001024;
    parts.set(part, total);
  }
  return parts;
}

const compare = (what: string, bare: number[], governed: number[]) =>
  console.log(
    `${what}: bare ${median(bare).toFixed(1)}, governed ${median(governed).toFixed(1)}, ratio ${(median(governed) / median(bare)).toFixed(2)}`,
  );

await withServer(async ({ instance, publish, run }) => {
  const folder = await publish({
    "skill.yaml": "name: bench\ndescription: Counts words.\n",
    "executor.py": FUNCTION,
  });
  const [bare, governed] = [() => startBare(folder), async () => (await run("default/bench")).result?.data];
  for (let count = 0; count < WARM_UP; count++) await timed(governed);

  const before = usage(instance.home);
  const pairs: [number, number][] = [];
  while (pairs.length < PAIRS) pairs.push([await timed(bare), await timed(governed)]);
  const after = usage(instance.home);
  compare(
    "Median milliseconds",
    pairs.map(([ms]) => ms),
    pairs.map(([, ms]) => ms),
  );
  const shares = Array.from(
    after,
    ([part, { cpuMs }]) => `${part} ${((cpuMs - before.get(part)!.cpuMs) / PAIRS).toFixed(1)}`,
  );
  console.log(`CPU milliseconds a governed run: ${shares.join(", ")}`);

  const rounds: [number, number][] = [];
  while (rounds.length < ROUNDS) rounds.push([await sustain(bare), await sustain(governed)]);
  compare(
    `Runs a second, ${AT_ONCE} at once`,
    rounds.map(([rate]) => rate),
    rounds.map(([, rate]) => rate),
  );

  const parts = [...usage(instance.home)];
  const total = parts.reduce((sum, [, { megabytes }]) => sum + megabytes, 0);
  console.log(
    `Megabytes once idle again: ${total.toFixed(0)} (${parts.map(([part, { megabytes }]) => `${part} ${megabytes.toFixed(0)}`).join(", ")})`,
  );
});
