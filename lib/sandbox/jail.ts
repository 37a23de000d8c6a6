// A program of its own: `node jail.cjs POLICY` confines this process, then becomes the policy's command.
// Any step that fails ends it, so nothing ever runs half-confined.
import fs from "node:fs";
import os from "node:os";
import { getSystemErrorName } from "node:util";

import koffi from "koffi";

import type { JailPolicy } from "./policy";
import { buildFilter } from "./seccomp";
import { GUARDED_SYSCALLS, JAIL_SYSCALLS } from "./syscalls";

const SYSCALLS = { ...JAIL_SYSCALLS, prctl: GUARDED_SYSCALLS.prctl, fcntl: GUARDED_SYSCALLS.fcntl };

const libc = koffi.load("libc.so.6");
const rawSyscall = libc.func("long syscall(long, long, long, long, long, long)");
const execve = libc.func("int execve(const char *, const char **, const char **)");

function fail(step: string): never {
  fs.writeSync(2, `${step} failed with ${getSystemErrorName(-koffi.errno())}\n`);
  process.exit(126);
}

function syscall(name: keyof typeof SYSCALLS, ...args: (number | bigint)[]): number {
  const result = Number(rawSyscall(SYSCALLS[name], ...[0, 1, 2, 3, 4].map((index) => args[index] ?? 0)));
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

// oxfmt-ignore
const ACCESS = {
  execute: 1 << 0, writeFile: 1 << 1, readFile: 1 << 2, readDir: 1 << 3, removeDir: 1 << 4, removeFile: 1 << 5,
  makeDir: 1 << 7, makeFile: 1 << 8, refer: 1 << 13, truncate: 1 << 14,
};
const READ = ACCESS.readFile | ACCESS.readDir | ACCESS.execute;
const WRITE = Object.values(ACCESS).reduce((all, right) => all | right) & ~ACCESS.execute;
const FILE_RIGHTS = ACCESS.execute | ACCESS.writeFile | ACCESS.readFile | ACCESS.truncate;
const SCOPE_SOCKETS_AND_SIGNALS = 0b11;
const O_PATH = 0x200000;

function restrictFiles({ readable, writable }: JailPolicy, abi: number): void {
  // A kernel refuses rights that are newer than itself.
  const knownRights = 2 ** (abi >= 5 ? 16 : abi >= 3 ? 15 : abi >= 2 ? 14 : 13) - 1;
  const attributes = struct(knownRights, 0, abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0);
  const ruleset = syscall("landlock_create_ruleset", attributes, 24, 0);
  const grant = (path: string, rights: number) => {
    if (!fs.existsSync(path)) return;
    const descriptor = fs.openSync(path, O_PATH);
    const applicable = fs.fstatSync(descriptor).isDirectory() ? knownRights : knownRights & FILE_RIGHTS;
    const LANDLOCK_RULE_PATH_BENEATH = 1;
    syscall(
      "landlock_add_rule",
      ruleset,
      LANDLOCK_RULE_PATH_BENEATH,
      struct(rights & applicable, descriptor),
    );
    fs.closeSync(descriptor);
  };
  for (const path of readable) grant(path, READ);
  for (const path of writable) grant(path, WRITE);
  syscall("landlock_restrict_self", ruleset);
}

function limitResources({ cpuSeconds, fileBytes, dataBytes, maySpawn }: JailPolicy): void {
  const RLIMIT = { cpu: 0, fileSize: 1, data: 2, core: 4, openFiles: 7 };
  const limit = (resource: number, value: number) => syscall("setrlimit", resource, struct(value, value));
  // The watchdog must keep its turn on the CPU while a skill starts processes as fast as it can.
  if (maySpawn) os.setPriority(Math.max(os.getPriority(), 10));
  limit(RLIMIT.cpu, cpuSeconds);
  limit(RLIMIT.fileSize, fileBytes);
  limit(RLIMIT.core, 0);
  limit(RLIMIT.openFiles, 256);
  limit(RLIMIT.data, dataBytes);
}

function dropPrivileges(): void {
  const [PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION_3] = [1, 38, 0x20080522];
  syscall("prctl", PR_SET_NO_NEW_PRIVS, 1);
  syscall("capset", struct(CAPABILITY_VERSION_3), struct(0));
  syscall("prctl", PR_SET_PDEATHSIG, os.constants.signals.SIGKILL);
}

/** Node makes what it inherits close on exec, and programs expect their streams to block. */
function handOverStreams(): void {
  const [F_SETFD, F_SETFL] = [2, 4];
  for (const descriptor of [0, 1, 2, 3]) {
    syscall("fcntl", descriptor, F_SETFD, 0);
    syscall("fcntl", descriptor, F_SETFL, 0);
  }
}

function restrictSyscalls({ maySpawn }: JailPolicy, abi: number): void {
  const SECCOMP_SET_MODE_FILTER = 1;
  const filter = buildFilter({ maySpawn, signalsAreScoped: abi >= 6 });
  syscall("seccomp", SECCOMP_SET_MODE_FILTER, 0, struct(filter.length / 8, addressOf(filter)));
}

const policy = JSON.parse(process.argv[2] ?? "") as JailPolicy;
const LANDLOCK_CREATE_RULESET_VERSION = 1;
const landlockAbi = syscall("landlock_create_ruleset", 0, 0, LANDLOCK_CREATE_RULESET_VERSION);
const environment = Object.entries(policy.environment).map(([name, value]) => `${name}=${value}`);

handOverStreams();
dropPrivileges();
restrictFiles(policy, landlockAbi);
limitResources(policy);
restrictSyscalls(policy, landlockAbi);
execve(policy.command[0], [...policy.command, null], [...environment, null]);
fail("execve");
