// Runs the machine's tools in the real jail. That takes seconds, so a worker does it after it has started.

import { listOf, type Message, msg, phrase, sentences, verbatim } from "@/lib/platform/messages/message";

import { INTERPRETER_NAMES } from "../interpreters";
import { PROGRAM_FOLDERS } from "../jail/system-paths";
import { findFailedCheck, type Machine, type ToolCheck } from "../machine";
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

const ADD_PATHS = msg(
  "program_remedy_paths",
  "If the program needs files that skills can't read, add their folder to SKILLYARD_READABLE_PATHS.",
);
/** A shell's exit codes for a program that can't be executed, or lacks a library. */
const DID_NOT_START = [126, 127];
const LACKS_FILES = /Permission denied|EACCES|ModuleNotFoundError|Cannot find module|Can't locate /;
const MAX_NAMES_SHOWN = 10;

/** Where fontconfig's programs are not installed, the files' names have to do. */
const findFonts = (language: string, names: string) =>
  `if command -v fc-list; then fc-list :lang=${language}; else find ${FONT_FOLDERS.join(" ")} -type f | grep -iE '${names}'; fi | grep -qi font`;

const ABILITIES = [
  {
    name: phrase("Fonts"),
    test: findFonts("en", "\\.(ttf|otf|ttc)$"),
    works: msg("fonts_work", "Programs and packages can use this machine's fonts"),
    fails: msg("fonts_missing", "No font was found, so rendered pages will have no text. {remedy}", {
      remedy: howToInstall("fontconfig fonts-liberation fonts-dejavu-core"),
    }),
  },
  {
    name: phrase("Chinese fonts"),
    test: findFonts("zh-cn", "cjk|wqy|sourcehan|pingfang"),
    works: msg("chinese_fonts_work", "Programs and packages can draw Chinese text"),
    fails: msg("chinese_fonts_missing", "No Chinese font was found. {remedy}", {
      remedy: howToInstall("fonts-noto-cjk"),
    }),
  },
  {
    name: verbatim("multiprocessing"),
    test: "python3 -c 'import multiprocessing as m\nwith m.Pool(1) as pool: pool.map(abs, [m.Value(\"i\").value])'",
    works: msg("multiprocessing_works", "A pool of Python processes ran in the sandbox"),
    fails: msg(
      "multiprocessing_fails",
      "A pool of Python processes could not run. This needs Python 3.9 or newer with ctypes.",
    ),
  },
  {
    name: phrase("Stopping programs"),
    test: "sleep 0.2 & kill $!",
    works: msg("signals_work", "A skill can send signals to the programs that it started"),
    fails: msg(
      "signals_fail",
      "This kernel can't keep signals inside the sandbox, so kill, timeout and subprocess timeouts don't work there. Upgrade to Linux 6.12 or newer.",
    ),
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
    name: phrase("Any HTTP client"),
    works: !noSockets,
    detail: noSockets
      ? sentences(noSockets.cause, noSockets.remedy)
      : msg("sockets_work", "A test program's sockets could reach only the broker"),
  });

  const working: string[] = [];
  for (const name of listAddedPrograms().filter((each) => !toolOf(each))) {
    const obstacle = obstacles.get(name) ?? (await findStartObstacle(name, signal));
    if (!obstacle) working.push(name);
    else {
      broken.add(name);
      tools.push({ name: verbatim(name), works: false, detail: obstacle });
    }
  }
  if (working.length > 0) {
    const names = listOf(working.slice(0, MAX_NAMES_SHOWN));
    const detail =
      working.length > MAX_NAMES_SHOWN
        ? msg("programs_partly_listed", "{names}, … ({count, number} in all)", {
            names,
            count: working.length,
          })
        : msg("programs_listed", "{names}", { names });
    tools.push({ name: phrase("Added programs"), works: true, detail });
  }
  return {
    ...machine,
    programs: machine.programs.filter((name) => !broken.has(name)),
    tools: [...tools, ...machine.tools],
  };
}

async function checkTool(
  tool: DocumentTool,
  obstacles: Map<string, Message | null>,
  signal: AbortSignal,
): Promise<ToolCheck> {
  const { programs, packages, test } = tool;
  const name = verbatim(tool.name);
  const installed = programs.filter((program) => obstacles.has(program));
  const usable = installed.filter((program) => !obstacles.get(program));
  if (usable.length === 0)
    return {
      name,
      works: false,
      detail:
        obstacles.get(installed[0]!) ??
        msg("tool_not_installed", "Not installed. {remedy}", { remedy: howToInstall(packages) }),
    };
  // An admin may have added only some of a tool's programs, and not the one that the test starts.
  if (!usable.some((program) => test.includes(program))) {
    const obstacle = await findStartObstacle(usable[0]!, signal);
    return {
      name,
      works: !obstacle,
      detail:
        obstacle ?? msg("tool_starts", "Starts in the sandbox: {programs}", { programs: listOf(usable) }),
    };
  }
  const { code, detail } = await tryInJail(test, { signal });
  return code === 0
    ? {
        name,
        works: true,
        detail: msg("tool_passed_test", "Passed a test in the sandbox: {programs}", {
          programs: listOf(usable),
        }),
      }
    : {
        name,
        works: false,
        detail: msg("tool_failed_test", "Installed, but failed a test in the sandbox ({detail}). {remedy}", {
          detail,
          remedy: ADD_PATHS,
        }),
      };
}

function listAddedPrograms(): string[] {
  const { links, programFolders } = machineTools();
  const folders = programFolders.filter((folder) => !PROGRAM_FOLDERS.includes(folder));
  return [...new Set([...links.keys(), ...folders.flatMap(listFolder)])];
}

/** Why a program doesn't start in the jail, or null. A program that merely doesn't know `--version` has started. */
export async function findStartObstacle(program: string, signal: AbortSignal): Promise<Message | null> {
  const options = { args: { program }, timeoutSeconds: 5, signal };
  const { code, output, detail } = await tryInJail('exec -- "$1" --version', options);
  const hasFailed = code && (DID_NOT_START.includes(code) || LACKS_FILES.test(output));
  return hasFailed
    ? msg("program_does_not_start", "The program does not start in the sandbox ({detail}). {remedy}", {
        detail,
        remedy: ADD_PATHS,
      })
    : null;
}

/** Whether skills can start one program, and if not, why. */
export async function checkProgram(machine: Machine, name: string, signal: AbortSignal): Promise<ToolCheck> {
  const obstacle = machine.programs.includes(name)
    ? await findStartObstacle(name, signal)
    : (listPrograms([]).get(name) ?? findFailedCheck(machine, name)?.detail ?? describeMissingProgram(name));
  return {
    name: verbatim(name),
    works: !obstacle,
    detail: obstacle ?? msg("program_starts", "Starts in the sandbox"),
  };
}
