import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { memoize } from "es-toolkit/function";

import { isCommandFile, type Language } from "@/lib/engine/bundle/manifest/executor";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

/** The programs that run inside the jail, as built from ./runtime. */
export const RUNTIME_FOLDER = path.join(PACKAGE_ROOT, "dist/sandbox/runtime");

export interface Interpreter {
  program: string;
  version: string;
  /** The paths that the interpreter must read in order to start. */
  readable: string[];
  /** For Python: the names of the standard library's modules. */
  standardModules?: string[];
  environment: Record<string, string>;
  /** Address space that the interpreter reserves without using. It is added to the run's memory limit. */
  reservedMb: number;
  /** Whether the command starts a runner, which waits for its `Assignment`. Otherwise it starts the script itself. */
  hasRunner: boolean;
  command: (run: { script: string; args: string[]; memoryMb: number }) => [string, ...string[]];
}

/** The command names by which a skill with `process.spawn` can start an interpreter. */
export const INTERPRETER_NAMES: Record<string, Language> = {
  python3: "python",
  python: "python",
  node: "javascript",
};

export const locateInterpreter = memoize((language: Language) =>
  ({ python: locatePython, javascript: locateNode, shell: locateBash })[language](),
);

async function locatePython(): Promise<Interpreter> {
  // `python3` may be a version manager's shim, so Python is asked where it is.
  const probe = ["-I", "-S", "-B", path.join(RUNTIME_FOLDER, "locate_python.py")];
  const { stdout } = await promisify(execFile)("python3", probe, { timeout: 30_000 });
  const { program, version, readable, standardModules } = JSON.parse(stdout) as Pick<
    Interpreter,
    "program" | "version" | "readable" | "standardModules"
  >;
  const runner = path.join(RUNTIME_FOLDER, "run_skill.py");
  return {
    program,
    version,
    readable: [program, ...readable],
    standardModules,
    environment: {
      PYTHONUTF8: "1",
      PYTHONUNBUFFERED: "1",
      PYTHONDONTWRITEBYTECODE: "1",
      // A set then has the same order in a preview and in the run, on any worker.
      PYTHONHASHSEED: "0",
      // numpy would start a thread for each core, and reserve memory for each.
      OPENBLAS_NUM_THREADS: "1",
      OMP_NUM_THREADS: "1",
    },
    reservedMb: 512,
    hasRunner: true,
    command: () => [program, "-S", runner],
  };
}

async function locateNode(): Promise<Interpreter> {
  const program = fs.realpathSync(process.execPath);
  const mapped = process.platform === "linux" ? fs.readFileSync("/proc/self/maps", "utf8") : "";
  const libraries = new Set(mapped.match(/\/.*\.so(\.[\d.]+)?$/gm));
  return {
    program,
    version: process.versions.node,
    // Debian's Node keeps some of its built-in modules in /usr/share/nodejs.
    readable: [program, ...libraries, "/usr/share/nodejs"],
    environment: { OPENSSL_CONF: "/dev/null" },
    reservedMb: 1024,
    hasRunner: true,
    command: ({ memoryMb }) => [
      program,
      // Above the run's limit, so that the watchdog ends the run with a plain message before V8 aborts it.
      `--max-old-space-size=${memoryMb + 512}`,
      "--no-warnings",
      `--require=${path.join(RUNTIME_FOLDER, "preload.cjs")}`,
      path.join(RUNTIME_FOLDER, "run-skill.mjs"),
    ],
  };
}

async function locateBash(): Promise<Interpreter> {
  const program = fs.realpathSync("/bin/bash");
  const { stdout: version } = await promisify(execFile)(program, ["-c", 'printf %s "${BASH_VERSION%%(*}"']);
  return {
    program,
    version,
    readable: [program],
    environment: {},
    reservedMb: 0,
    hasRunner: false,
    // Without --norc, bash takes a socket on standard input for a remote login, and reads start-up files.
    command: ({ script, args }) => [
      program,
      "--norc",
      ...(isCommandFile(script) ? ["-c", 'exec "$0" "$@"'] : []),
      script,
      ...args,
    ],
  };
}
