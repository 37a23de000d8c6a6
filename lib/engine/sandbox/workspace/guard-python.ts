// Keeps a workspace off the import path of every Python in a run. runtime/skillyard/_workspace.py does the rest.

import fs from "node:fs/promises";
import path from "node:path";

import { INTERPRETER_NAMES, RUNTIME_FOLDER } from "../interpreters";

interface Folders {
  workFolder: string;
  skillFolder: string;
  /** The run's links to interpreters. It has none unless it may start programs. */
  programs: string;
}

const quote = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** Returns the variables that the run needs. */
export async function guardPython({
  workFolder,
  skillFolder,
  programs,
}: Folders): Promise<Record<string, string>> {
  const environment = {
    SKILLYARD_WORKSPACE: workFolder,
    SKILLYARD_SKILL_FOLDER: skillFolder,
    SKILLYARD_PYTHON_LAUNCHER: path.join(programs, "python3"),
    PYTHONSAFEPATH: "1",
  };
  for (const name of Object.keys(INTERPRETER_NAMES).filter((each) => INTERPRETER_NAMES[each] === "python")) {
    const link = path.join(programs, name);
    const python = await fs.readlink(link).catch(() => null);
    if (!python) continue;
    await fs.rm(link);
    await fs.writeFile(link, launcherOf(python, environment), { mode: 0o755 });
  }
  return environment;
}

/**
 * A script may run `PYTHONPATH=. python3`, which would drop the guard and load modules before any guard could. So would
 * the option -E, which is taken out: the launcher ignores the caller's PYTHONPATH and PYTHONHOME in its place.
 */
function launcherOf(python: string, environment: Record<string, string>): string {
  const settings = Object.entries(environment).map(([name, value]) => `${name}=${quote(value)}`);
  return `#!/bin/sh
export ${settings.join(" ")}
state=option
for argument do
  shift
  case $state:$argument in
    value:*) state=option ;;
    option:--check-hash-based-pycs) state=value ;;
    option:-[!-]*)
      flags=\${argument%%[cmWX]*}
      rest=\${argument#"$flags"}
      case $rest in [cm]*) state=program ;; [WX]) state=value ;; esac
      while case $flags in *E*) ;; *) false ;; esac; do
        flags=\${flags%%E*}\${flags#*E}
        unset PYTHONPATH PYTHONHOME
      done
      argument=$flags$rest
      [ "$argument" = - ] && continue ;;
    *) state=program ;;
  esac
  set -- "$@" "$argument"
done
kept=${quote(path.join(RUNTIME_FOLDER, "startup"))}
set -f
IFS=:
for entry in $PYTHONPATH; do
  real=$(CDPATH= cd -- "\${entry:-.}" 2>/dev/null && pwd -P) || continue
  case $real/ in "$SKILLYARD_WORKSPACE"/*) real=$SKILLYARD_SKILL_FOLDER\${real#"$SKILLYARD_WORKSPACE"} ;; esac
  kept=$kept:$real
done
PYTHONPATH=$kept exec ${quote(python)} "$@"
`;
}
