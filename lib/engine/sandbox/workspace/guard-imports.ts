// Keeps a workspace off the import path of every Python and Node in a run. The guards themselves are
// runtime/skillyard/_workspace.py and runtime/guard-workspace.ts.

import fs from "node:fs/promises";
import path from "node:path";

import { type Interpreter, locateInterpreter, RUNTIME_FOLDER } from "../interpreters";

interface GuardedRun {
  workFolder: string;
  skillFolder: string;
  homeFolder: string;
  maySpawn: boolean;
  pythonPackages?: string;
}

/** Returns the run's environment, with what the guards need. */
export async function guardImports(
  run: GuardedRun,
  environment: Record<string, string>,
): Promise<Record<string, string>> {
  const prefix = path.join(run.homeFolder, ".local");
  const python = run.maySpawn && (await locateInterpreter("python").catch(() => null));
  const settings = {
    SKILLYARD_WORKSPACE: run.workFolder,
    SKILLYARD_SKILL_FOLDER: run.skillFolder,
    ...(python && { SKILLYARD_PYTHON: path.join(prefix, "bin/python3") }),
  };
  if (python) await createVirtualEnvironment(prefix, python, startupLines(run, settings));
  const nodeGuard = `--require=${JSON.stringify(path.join(RUNTIME_FOLDER, "guard-workspace.cjs"))}`;
  return {
    ...environment,
    ...settings,
    ...(python && { PATH: `${prefix}/bin:${environment.PATH}` }),
    PYTHONSAFEPATH: "1",
    NODE_OPTIONS: `${nodeGuard} ${environment.NODE_OPTIONS ?? ""}`.trim(),
  };
}

/**
 * Python runs the .pth files of its virtual environment whatever its variables are, and also with -E, -I or -s. In
 * ~/.local, the same folder is the user's site-packages, which a Python that is started by its full path loads.
 */
async function createVirtualEnvironment(prefix: string, { program, version }: Interpreter, lines: string[]) {
  const sitePackages = path.join(prefix, "lib", `python${version.split(".", 2).join(".")}`, "site-packages");
  // A link to the skill's packages, if it has any.
  await fs.rm(sitePackages, { force: true });
  await fs.mkdir(sitePackages, { recursive: true });
  await fs.writeFile(path.join(sitePackages, "workspace.pth"), lines.join("\n"));
  await fs.writeFile(
    path.join(prefix, "pyvenv.cfg"),
    `home = ${path.dirname(program)}\ninclude-system-site-packages = true\n`,
  );
  await fs.mkdir(path.join(prefix, "bin"));
  for (const name of ["python", "python3"]) await fs.symlink(program, path.join(prefix, "bin", name));
}

function startupLines({ workFolder, pythonPackages }: GuardedRun, settings: object): string[] {
  const literal = JSON.stringify;
  const startup = literal(path.join(RUNTIME_FOLDER, "startup"));
  const loadGuard = [
    "import os, sys",
    `os.environ.update(${literal(settings)})`,
    "given = sys.path[:]",
    // PYTHONPATH may lead into the workspace, and the guard has imports of its own.
    `sys.path[:] = [${literal(RUNTIME_FOLDER)}, *(each for each in given if not (each + "/").startswith(${literal(`${workFolder}/`)}))]`,
    "from skillyard import _workspace",
    `sys.path[:] = given if ${startup} in given else [${startup}, *given]`,
    "_workspace.guard_started_python()",
  ];
  const addPackages = pythonPackages ? [`import site; site.addsitedir(${literal(pythonPackages)})`] : [];
  return [loadGuard.join("; "), ...addPackages];
}
