// An accent can be one character or two. A Mac types file names with two, and input files are named with one.

import { ancestorFolders } from "@/lib/engine/bundle/upload/paths";

/** An option such as `--table=`, or `./`, and then what may be a path. */
const ARGUMENT = /^((?:-[\w-]+=)?(?:\.\/)*)(.*)$/s;

/** Spells each argument that names one of these files, or a path in one of their folders, as it is on disk. */
export function matchAccents(args: string[], files: { path: string }[]): string[] {
  if (!args.some((arg) => /\P{ASCII}/u.test(arg))) return args;
  const existing = new Set(files.flatMap(({ path }) => [...ancestorFolders(path), path.replace(/\/$/, "")]));
  const spellings = new Map([...existing].map((path) => [path.normalize(), path]));
  return args.map((arg) => {
    const [, before = "", named = ""] = ARGUMENT.exec(arg)!;
    const parts = named.split("/");
    let found = "";
    let count = 0;
    for (; count < parts.length; count++) {
      const next = count === 0 ? parts[0]! : `${found}/${parts[count]}`;
      const onDisk = existing.has(next) ? next : spellings.get(next.normalize());
      if (onDisk === undefined) break;
      found = onDisk;
    }
    return count === 0 ? arg : before + [found, ...parts.slice(count)].join("/");
  });
}
