// Inside the jail: redirects paths under /tmp to the run's private folder. Every Node of such a run loads this first.

import {
  redirectArgument,
  redirectCommand,
  TMP_VARIABLE,
  type TmpRedirect,
} from "../script-paths/tmp-redirect";

type Call = (...args: unknown[]) => unknown;

// oxfmt-ignore
const ONE_PATH = [
  "access", "appendFile", "chmod", "createReadStream", "createWriteStream", "exists", "lstat", "mkdir", "mkdtemp",
  "open", "opendir", "readdir", "readFile", "rm", "rmdir", "stat", "unlink", "utimes", "writeFile",
];
const TWO_PATHS = ["copyFile", "cp", "rename"];

const settings = process.env[TMP_VARIABLE];
if (settings) installPrivateTmp(JSON.parse(settings) as TmpRedirect);

function installPrivateTmp(redirect: TmpRedirect): void {
  const move = (value: unknown) => (typeof value === "string" ? redirectArgument(value, redirect) : value);
  const fs = process.getBuiltinModule("node:fs");
  for (const library of [fs, fs.promises]) {
    patch(library, ONE_PATH, ([file, ...rest]) => [move(file), ...rest]);
    patch(library, TWO_PATHS, ([from, to, ...rest]) => [move(from), move(to), ...rest]);
  }
  const moveInCommand = (value: unknown) => {
    if (typeof value === "string") return redirectCommand(value, redirect);
    if (Array.isArray(value)) return value.map(move);
    return value && typeof value === "object" && "cwd" in value ? { ...value, cwd: move(value.cwd) } : value;
  };
  patch(process.getBuiltinModule("node:child_process"), ["exec", "execFile", "spawn"], (args) =>
    args.map(moveInCommand),
  );
  process.getBuiltinModule("node:module").syncBuiltinESMExports();
}

/** Patches each function and its synchronous form. A proxy keeps properties such as the one that `promisify` reads. */
function patch(library: object, names: string[], change: (args: unknown[]) => unknown[]): void {
  const functions = library as Record<string, Call | undefined>;
  for (const name of names.flatMap((each) => [each, `${each}Sync`])) {
    const original = functions[name];
    if (original)
      functions[name] = new Proxy(original, {
        apply: (target, self, args) => Reflect.apply(target, self, change(args)),
      });
  }
}
