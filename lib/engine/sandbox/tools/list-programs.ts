// Judges each program on a run's PATH by its files alone, which is quick. check-tools.ts runs those that matter.

import fs from "node:fs";
import path from "node:path";

import { memoize } from "es-toolkit/function";

import { type Message, msg } from "@/lib/platform/messages/message";

import { SYSTEM_READABLE } from "../jail/system-paths";
import { listFolder, machineTools, realPathOf } from "./locate-tools";

const SET_USER_OR_GROUP_ID = 0o6000;
const MAX_INTERPRETER_DEPTH = 4;
/** These start, and then fail for want of /proc, /etc/passwd or a session of their own. */
const NEEDS_THE_MACHINE =
  /^(ps|top|htop|free|uptime|vmstat|pgrep|pkill|pidof|killall|lsof|whoami|setsid|strace|gdb)$/;

/** Each program by name, with why it can't run in the jail, or null. `interpreters` are those that a run is given. */
export function listPrograms(interpreters: string[]): Map<string, Message | null> {
  const { links, programFolders, programPaths, addedPaths } = machineTools();
  const granted = [
    ...programPaths,
    ...addedPaths,
    ...SYSTEM_READABLE.flatMap((each) => realPathOf(each) ?? []),
  ];
  const isGranted = (real: string) => granted.some((each) => real === each || real.startsWith(`${each}/`));
  const closed = (real: string) =>
    msg("program_file_unreadable", "Skills can't read {path}. Add its folder to SKILLYARD_READABLE_PATHS.", {
      path: real,
    });

  const files = new Map(links);
  for (const folder of programFolders)
    for (const name of listFolder(folder)) if (!files.has(name)) files.set(name, `${folder}/${name}`);
  const ownFolders = new Map(
    ["/usr/lib", "/usr/libexec"].flatMap((parent) =>
      listFolder(parent).map((name) => [name, `${parent}/${name}`]),
    ),
  );

  const judge = (file: string, depth: number): Message | null => {
    const real = realPathOf(file);
    const header = real && headerOf(real);
    if (!real || !header || depth > MAX_INTERPRETER_DEPTH)
      return msg("program_not_executable", "{path} is not a program that Skillyard can run.", { path: file });
    if (!isGranted(real)) return closed(real);
    const name = path.basename(file);
    if (header.changesUser || NEEDS_THE_MACHINE.test(name))
      return msg("program_needs_machine", "{name} needs system access that the sandbox never allows.", {
        name,
      });
    // A program such as gcc or chromium keeps most of itself in a folder with its name.
    const own = file.startsWith("/usr/bin/") && ownFolders.has(name) && realPathOf(ownFolders.get(name)!);
    if (own && !isGranted(own) && !headerOf(own))
      return msg(
        "program_folder_unreadable",
        "Skills can't read {path}. Add it to SKILLYARD_READABLE_PATHS.",
        { path: own },
      );

    const [interpreter, ...args] = header.shebang;
    if (!interpreter) return null;
    if (path.basename(interpreter) !== "env") return judge(interpreter, depth + 1);
    const wanted = args.find((arg) => !/^-|=/.test(arg)) ?? "";
    return interpreters.includes(wanted) ? null : judge(files.get(wanted) ?? `/usr/bin/${wanted}`, depth + 1);
  };
  const headerOf = memoize(readHeader);
  return new Map([
    ...[...files].map(([name, file]) => [name, judge(file, 0)] as const),
    ...interpreters.map((name) => [name, null] as const),
  ]);
}

/** Null unless the file is one that this user may execute. */
function readHeader(file: string): { changesUser: boolean; shebang: string[] } | null {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    const stats = fs.statSync(file);
    if (!stats.isFile()) return null;
    const start = Buffer.alloc(256);
    const descriptor = fs.openSync(file, "r");
    fs.readSync(descriptor, start);
    fs.closeSync(descriptor);
    const line = /^#![ \t]*([^\n\0]*)/.exec(start.toString("latin1"))?.[1];
    return { changesUser: (stats.mode & SET_USER_OR_GROUP_ID) !== 0, shebang: line?.split(/[ \t]+/) ?? [] };
  } catch {
    return null;
  }
}
