// A separate program: `node jail.cjs` reads a plan from descriptor 4, confines itself, then execs the plan's command. It
// exits if any step fails, so nothing ever runs half-confined. With `--abi`, it prints Landlock's version.

import fs from "node:fs";
import os from "node:os";
import { getSystemErrorName } from "node:util";

import koffi from "koffi";

import type { JailPlan } from "./jail-plan";
import { type Architecture, JAIL_SYSCALLS, numbersOf } from "./syscalls";

const SYSCALLS = new Map(numbersOf(JAIL_SYSCALLS, process.arch as Architecture));

const libc = koffi.load("libc.so.6");
const rawSyscall = libc.func("long syscall(long, long, long, long, long, long)");
const execve = libc.func("int execve(const char *, const char **, const char **)");

function fail(step: string): never {
  fs.writeSync(2, `${step} failed with ${getSystemErrorName(-koffi.errno())}\n`);
  process.exit(126);
}

function syscall(name: keyof typeof JAIL_SYSCALLS, ...args: (number | bigint)[]): number {
  const result = Number(rawSyscall(SYSCALLS.get(name), ...[0, 1, 2, 3, 4].map((index) => args[index] ?? 0)));
  return result < 0 ? fail(name) : result;
}

const pinned: Buffer[] = [];

/** The address of a copy that the garbage collector neither moves nor frees. */
function addressOf(bytes: Uint8Array): bigint {
  const copy = Buffer.allocUnsafeSlow(Math.max(bytes.length, 128)).fill(0);
  copy.set(bytes);
  pinned.push(copy);
  return koffi.address(copy);
}

/** A C struct of 64-bit fields. */
function struct(...fields: (number | bigint)[]): bigint {
  return addressOf(new Uint8Array(BigUint64Array.from(fields, BigInt).buffer));
}

/** Clears close-on-exec, which Node sets on inherited descriptors, and makes them blocking, as programs expect. */
function prepareStreams(): void {
  const [F_SETFD, F_SETFL, CLOSE_RANGE_CLOEXEC] = [2, 4, 4];
  for (const descriptor of [0, 1, 2, 3]) {
    syscall("fcntl", descriptor, F_SETFD, 0);
    syscall("fcntl", descriptor, F_SETFL, 0);
  }
  // Other descriptors may be inherited from whatever started the server, and Landlock doesn't restrict those.
  syscall("close_range", 4, 0xffffffff, CLOSE_RANGE_CLOEXEC);
}

function dropPrivileges(): void {
  const [PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION_3] = [1, 38, 0x20080522];
  syscall("prctl", PR_SET_NO_NEW_PRIVS, 1);
  syscall("capset", struct(CAPABILITY_VERSION_3), struct(0));
  syscall("prctl", PR_SET_PDEATHSIG, os.constants.signals.SIGKILL);
}

function restrictFiles(plan: JailPlan): void {
  const [O_PATH, LANDLOCK_RULE_PATH_BENEATH] = [0x200000, 1];
  const ruleset = syscall("landlock_create_ruleset", struct(...plan.ruleset), 24, 0);
  for (const [path, rightsOfFolder, rightsOfFile] of plan.rules) {
    if (!fs.existsSync(path)) continue;
    const descriptor = fs.openSync(path, O_PATH);
    const rights = fs.fstatSync(descriptor).isDirectory() ? rightsOfFolder : rightsOfFile;
    syscall("landlock_add_rule", ruleset, LANDLOCK_RULE_PATH_BENEATH, struct(rights, descriptor));
    fs.closeSync(descriptor);
  }
  syscall("landlock_restrict_self", ruleset);
}

function execJailed(plan: JailPlan): never {
  const SECCOMP_SET_MODE_FILTER = 1;
  const filter = Buffer.from(plan.filter, "base64");
  const environment = Object.entries(plan.environment).map(([name, value]) => `${name}=${value}`);
  prepareStreams();
  dropPrivileges();
  restrictFiles(plan);
  os.setPriority(Math.max(os.getPriority(), plan.niceness));
  const cpus = plan.cpus && Buffer.from(plan.cpus, "base64");
  if (cpus) syscall("sched_setaffinity", 0, cpus.length, addressOf(cpus));
  for (const [resource, value] of plan.limits) syscall("setrlimit", resource, struct(value, value));
  syscall("seccomp", SECCOMP_SET_MODE_FILTER, 0, struct(filter.length / 8, addressOf(filter)));
  execve(plan.command[0], [...plan.command, null], [...environment, null]);
  fail("execve");
}

if (process.argv[2] === "--abi") {
  const LANDLOCK_CREATE_RULESET_VERSION = 1;
  fs.writeSync(1, String(syscall("landlock_create_ruleset", 0, 0, LANDLOCK_CREATE_RULESET_VERSION)));
} else {
  // The plan holds the run's secrets, so it is not passed as an argument, which other users could read.
  const plan = JSON.parse(fs.readFileSync(4, "utf8")) as JailPlan;
  fs.closeSync(4);
  execJailed(plan);
}
