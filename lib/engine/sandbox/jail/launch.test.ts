import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { expect, test } from "vitest";

import { jailed, python } from "@/lib/testing/sandbox";

import { RunLog } from "../run-log";
import { macosCommand } from "./macos-profile";
import { GUARDED_SYSCALLS, HARMLESS_SYSCALLS, numbersOf } from "./syscalls";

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
