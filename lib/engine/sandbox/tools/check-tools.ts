// Runs the machine's tools in the real jail. That takes seconds, so a worker does it after it has started.

import { INTERPRETER_NAMES } from "../interpreters";
import { PROGRAM_FOLDERS } from "../jail/system-paths";
import type { Machine, ToolCheck } from "../machine";
import { socketObstacle } from "../network/test-sockets";
import {
  describeMissingProgram,
  DOCUMENT_TOOLS,
  type DocumentTool,
  howToInstall,
  toolOf,
} from "./document-tools";
import { listPrograms } from "./list-programs";
import { listFolder, machineTools } from "./locate-tools";
import { FONT_FOLDERS } from "./tool-paths";
import { tryInJail } from "./try-in-jail";

const ADD_PATHS = "If it needs files that skills can't read, add their folder to SKILLYARD_READABLE_PATHS.";
/** A shell's exit codes for a program that can't be executed, or lacks a library. */
const DID_NOT_START = [126, 127];
const LACKS_FILES = /Permission denied|EACCES|ModuleNotFoundError|Cannot find module|Can't locate /;
const MAX_NAMES_SHOWN = 10;

/** Where fontconfig's programs are not installed, the files' names have to do. */
const findFonts = (language: string, names: string) =>
  `if command -v fc-list; then fc-list :lang=${language}; else find ${FONT_FOLDERS.join(" ")} -type f | grep -iE '${names}'; fi | grep -qi font`;

const ABILITIES = [
  {
    name: "Fonts",
    test: findFonts("en", "\\.(ttf|otf|ttc)$"),
    works: "Programs and packages can use this machine's fonts",
    fails: `No font was found, so rendered pages will have no text. ${howToInstall("fontconfig fonts-liberation fonts-dejavu-core")}`,
  },
  {
    name: "Chinese fonts",
    test: findFonts("zh-cn", "cjk|wqy|sourcehan|pingfang"),
    works: "Programs and packages can draw Chinese text",
    fails: `No Chinese font was found. ${howToInstall("fonts-noto-cjk")}`,
  },
  {
    name: "multiprocessing",
    test: "python3 -c 'import multiprocessing as m\nwith m.Pool(1) as pool: pool.map(abs, [m.Value(\"i\").value])'",
    works: "A pool of Python processes ran in the sandbox",
    fails: "A pool of Python processes could not run. It needs Python 3.9 or newer with ctypes.",
  },
  {
    name: "Stopping programs",
    test: "sleep 0.2 & kill $!",
    works: "A skill can send signals to the programs that it started",
    fails:
      "This kernel can't keep signals inside the sandbox, so kill, timeout and subprocess timeouts don't work there. Upgrade to Linux 6.12 or newer.",
  },
];

/** The machine with its document tools, its added programs and the jail's other abilities tested. */
export async function checkTools(machine: Machine, signal: AbortSignal): Promise<Machine> {
  if (machine.sandbox.shell) return machine;
  const obstacles = listPrograms(machine.programs.filter((name) => Object.hasOwn(INTERPRETER_NAMES, name)));
  const tools: ToolCheck[] = [];
  const broken = new Set<string>();
  for (const tool of DOCUMENT_TOOLS) {
    const check = await checkTool(tool, obstacles, signal);
    tools.push(check);
    if (!check.works) for (const name of tool.programs) broken.add(name);
  }
  for (const { name, test, works, fails } of ABILITIES) {
    const { code } = await tryInJail(test, { signal });
    tools.push({ name, works: code === 0, detail: code === 0 ? works : fails });
  }

  const noSockets = await socketObstacle();
  tools.push({
    name: "Any HTTP client",
    works: !noSockets,
    detail: noSockets
      ? `${noSockets.cause} ${noSockets.remedy}`
      : "A test program's sockets led only to the broker",
  });

  const working: string[] = [];
  for (const name of listAddedPrograms().filter((each) => !toolOf(each))) {
    const obstacle = obstacles.get(name) ?? (await findStartObstacle(name, signal));
    if (!obstacle) working.push(name);
    else {
      broken.add(name);
      tools.push({ name, works: false, detail: obstacle });
    }
  }
  if (working.length > 0) {
    const names = working.slice(0, MAX_NAMES_SHOWN).join(", ");
    const detail = working.length > MAX_NAMES_SHOWN ? `${names}, … (${working.length} in all)` : names;
    tools.push({ name: "Added programs", works: true, detail });
  }
  return {
    ...machine,
    programs: machine.programs.filter((name) => !broken.has(name)),
    tools: [...tools, ...machine.tools],
  };
}

async function checkTool(
  { name, programs, packages, test }: DocumentTool,
  obstacles: Map<string, string | null>,
  signal: AbortSignal,
): Promise<ToolCheck> {
  const installed = programs.filter((program) => obstacles.has(program));
  const usable = installed.filter((program) => !obstacles.get(program));
  if (usable.length === 0)
    return {
      name,
      works: false,
      detail: obstacles.get(installed[0]!) ?? `It is not installed. ${howToInstall(packages)}`,
    };
  // An admin may have added only some of a tool's programs, and not the one that the test starts.
  if (!usable.some((program) => test.includes(program))) {
    const obstacle = await findStartObstacle(usable[0]!, signal);
    return { name, works: !obstacle, detail: obstacle ?? `Starts in the sandbox: ${usable.join(", ")}` };
  }
  const { code, detail } = await tryInJail(test, { signal });
  return code === 0
    ? { name, works: true, detail: `Passed a test in the sandbox: ${usable.join(", ")}` }
    : {
        name,
        works: false,
        detail: `It is installed, but failed a test in the sandbox (${detail}). ${ADD_PATHS}`,
      };
}

function listAddedPrograms(): string[] {
  const { links, programFolders } = machineTools();
  const folders = programFolders.filter((folder) => !PROGRAM_FOLDERS.includes(folder));
  return [...new Set([...links.keys(), ...folders.flatMap(listFolder)])];
}

/** Why a program doesn't start in the jail, or null. A program that merely doesn't know `--version` has started. */
export async function findStartObstacle(program: string, signal: AbortSignal): Promise<string | null> {
  const options = { args: { program }, timeoutSeconds: 5, signal };
  const { code, output, detail } = await tryInJail('exec -- "$1" --version', options);
  const hasFailed = code && (DID_NOT_START.includes(code) || LACKS_FILES.test(output));
  return hasFailed ? `It does not start in the sandbox (${detail}). ${ADD_PATHS}` : null;
}

/** Whether skills can start one program, and if not, why. */
export async function checkProgram(machine: Machine, name: string, signal: AbortSignal): Promise<ToolCheck> {
  const obstacle = machine.programs.includes(name)
    ? await findStartObstacle(name, signal)
    : (listPrograms([]).get(name) ??
      machine.tools.find((each) => !each.works && each.name === (toolOf(name)?.name ?? name))?.detail ??
      describeMissingProgram(name));
  return { name, works: !obstacle, detail: obstacle ?? "Starts in the sandbox" };
}
