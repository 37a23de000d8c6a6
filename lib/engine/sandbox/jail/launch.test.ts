import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { attempt } from "es-toolkit";
import { expect, onTestFinished, test } from "vitest";

import { jailed, python } from "@/lib/testing/sandbox";

import { RunLog } from "../run-log";
import { macosCommand } from "./macos-profile";
import { GUARDED_SYSCALLS, HARMLESS_SYSCALLS, numbersOf } from "./syscalls";
import { startWarmPool } from "./warm-pool";

const isAlive = (pid: string) => fs.existsSync(`/proc/${pid}/cwd`);

async function startSleeper() {
  const log = new RunLog();
  const code = python('print(os.getppid(), subprocess.Popen(["sleep", "600"]).pid)', "time.sleep(600)");
  const ended = jailed("a.py", code, { log, maySpawn: true, secrets: { TOKEN: "of the other run" } });
  await expect.poll(() => log.toString()).toContain("\n");
  const [forkServer, child] = log.toString().trim().split(" ") as [string, string];
  expect(fs.readFileSync(`/proc/${forkServer}/cmdline`, "utf8")).toContain("fork_server.py");
  return { forkServer, child, ended };
}

test("a forked run inherits nothing from another, and a fork server that dies kills its runs and is replaced", async () => {
  const { forkServer, child, ended } = await startSleeper();
  const code = python(
    "import random",
    "def is_open(descriptor):",
    "    try: return bool(os.fstat(descriptor))",
    "    except OSError: return False",
    'return [list(filter(is_open, range(256))), "TOKEN" in os.environ, random.random(), os.getppid()]',
  );
  const [first, second] = [(await jailed("a.py", code)).value, (await jailed("a.py", code)).value];
  expect(first).toEqual([[0, 1, 2, 3], false, expect.not.closeTo(second[2], 12), Number(forkServer)]);

  process.kill(Number(forkServer), "SIGKILL");
  expect((await ended).failure.message).toBe("The skill was terminated by SIGKILL.");
  await expect.poll(() => isAlive(child)).toBe(false);
  // The one run in between has a jail of its own.
  expect((await jailed("a.py", code)).value).toMatchObject([
    [0, 1, 2, 3],
    false,
    expect.any(Number),
    process.pid,
  ]);
  expect((await jailed("a.py", code)).value[3]).not.toBe(process.pid);
});

/** The folders of the jails that this fork server has started, by process id. */
function listJails(forkServer: number): Map<number, string> {
  const children = fs.readFileSync(`/proc/${forkServer}/task/${forkServer}/children`, "utf8").split(" ");
  const folders = children.map(
    (pid) => [Number(pid), attempt(() => fs.readlinkSync(`/proc/${pid}/cwd`))[1] ?? ""] as const,
  );
  return new Map(folders.filter(([, folder]) => folder.endsWith("/work")));
}

test("a process that is started early serves one run with the same policy, and has nothing of another", async () => {
  const closePool = startWarmPool();
  onTestFinished(closePool);
  const code = `import fs from "node:fs";
export async function main({ other }) {
  const found = fs.readdirSync(".");
  fs.writeFileSync("left.txt", "");
  // This is read by another of Node's threads.
  const refusal = await fs.promises.readFile(other).catch((error) => error.code);
  return { pid: process.pid, server: process.ppid, secrets: [process.env.A, process.env.B].map(Boolean), found, refusal };
}`;
  const run = async (options: Parameters<typeof jailed>[2]) =>
    (await jailed("a.mjs", code, { input: { other: import.meta.filename }, ...options })).value;
  const { server } = await run({ secrets: { A: "the first secret" } });
  await expect.poll(() => listJails(server).size).toBe(1);
  const [spare] = listJails(server).keys();

  // The workspace's guard is another policy.
  expect((await run({ workspace: [] })).pid).not.toBe(spare);
  expect(await run({ secrets: { B: "the second secret" } })).toEqual({
    pid: spare,
    server,
    secrets: [false, true],
    found: [],
    refusal: "EACCES",
  });
  await expect.poll(() => listJails(server).size).toBe(3);
  const spares = listJails(server);
  expect(spares.has(spare!)).toBe(false);

  await closePool();
  expect([...spares.values()].filter((folder) => fs.existsSync(folder))).toEqual([]);
  await expect.poll(() => listJails(server).size).toBe(0);
});

test("no two system calls share a number, on either architecture", () => {
  for (const architecture of ["x64", "arm64"] as const) {
    const numbers = numbersOf({ ...HARMLESS_SYSCALLS, ...GUARDED_SYSCALLS }, architecture).map(
      ([, number]) => number,
    );
    expect(new Set(numbers).size).toBe(numbers.length);
  }
});

test("the macOS command denies by default, sets its limits, and keeps paths out of the profile", () => {
  const odd = '/tmp/a") (allow default) ("';
  const policy = {
    environment: {},
    workFolder: odd,
    readable: ["/usr/lib"],
    writable: [odd],
    maySpawn: false,
  };
  const [shell, ...args] = macosCommand({
    ...policy,
    command: ["/bin/a", "$b"],
    cpuSeconds: 7,
    dataBytes: 0,
    fileBytes: 2048,
  });
  // This machine has no sandbox-exec, so what would be passed to it is printed.
  const printing = args.map((arg) =>
    arg.replace("exec /usr/bin/sandbox-exec", 'printf "%s\\0" "$(ulimit -t)"'),
  );
  const [seconds, ...passed] = execFileSync(shell, printing, { encoding: "utf8" }).split("\0");
  expect([seconds, ...passed]).toEqual([
    "7",
    "-D",
    "PATH_0=/usr/lib",
    "-D",
    `PATH_1=${odd}`,
    "-p",
    expect.stringContaining("(deny default)"),
    "/bin/a",
    "$b",
    "",
  ]);
  expect(passed[5]).not.toMatch(/allow default|network|process-fork/);
});
