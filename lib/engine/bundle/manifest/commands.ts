// A command is a document tool or an installed module that a skill's instructions tell an agent to run, such as `pandoc`.
// A run chooses it as it would a script, and starts a small generated script that hands over to it.

import { describeMissingProgram } from "@/lib/engine/sandbox/tools/document-tools";
import { LIMITS } from "@/lib/platform/limits";
import { inEnglish } from "@/lib/platform/messages/translator";

import { toSkillPath } from "../skill-path";
import { COMMAND_MODULES, COMMAND_PROGRAMS } from "./command-rules";
import { resolveScript } from "./find-scripts";

interface SkillFile {
  path: string;
  bytes: Uint8Array;
}

const PREFIX = "__command__.";
const NAMES = [...COMMAND_MODULES, ...COMMAND_PROGRAMS].join("|");
const ANY_NAME = new RegExp(NAMES);
/** At the start of a line, of inline code or of a pipeline's part. */
const COMMAND_LINE = new RegExp(
  `(?:^[ \\t]{0,40}(?:\\$ )?|\`|[|&;] )(?:python[\\d.]{0,9} -m )?(${NAMES})( [^\`|&;\\n]{1,1000})`,
  "gm",
);
/** An option or a file's name, which a sentence about the tool doesn't have. */
const ARGUMENT = / --?(?!version|help)[a-z]|\w\.[a-z]\w{1,4}\b/;

function findCommandLines(files: SkillFile[]): { name: string; args: string }[] {
  return files
    .filter(({ path, bytes }) => /\.md$/i.test(path) && bytes.length <= LIMITS.manifestBytes)
    .map(({ bytes }) => new TextDecoder().decode(bytes))
    .filter((text) => ANY_NAME.test(text))
    .flatMap((text) => [...text.replace(/\\\r?\n/g, " ").matchAll(COMMAND_LINE)])
    .map(([, name, args]) => ({ name: name!, args: args! }))
    .filter(({ args }) => ARGUMENT.test(args));
}

/** The commands that the skill's Markdown runs. A script of the same name comes first. */
export function findCommands(files: SkillFile[], scripts: string[], maySpawn: boolean): string[] {
  return [...new Set(findCommandLines(files).map(({ name }) => name))]
    .filter((name) => (maySpawn || COMMAND_MODULES.includes(name)) && !resolveScript(name, scripts))
    .toSorted();
}

export function launcherPathOf(command: string): string {
  return `${PREFIX}${command}.${COMMAND_MODULES.includes(command) ? "py" : "sh"}`;
}

/** The command that a generated script starts. Undefined for any other file. */
export function commandOf(path: string): string | undefined {
  if (!path.startsWith(PREFIX)) return undefined;
  return [...COMMAND_MODULES, ...COMMAND_PROGRAMS].find((command) => launcherPathOf(command) === path);
}

/** The skill's folder is taken off the import path, because a command's arguments can make it write there. */
const moduleLauncher = (module: string) => `import os, runpy, sys
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
import ${module}
runpy.run_module("${module}", run_name="__main__", alter_sys=True)
`;

const programLauncher = (program: string) => `command -v ${program} >/dev/null && exec ${program} "$@"
echo ${JSON.stringify(inEnglish(describeMissingProgram(program)))} >&2
exit 127
`;

/** One of the skill's scripts, or the generated one for a command. */
export function loadScript<File extends SkillFile>(files: File[], path: string) {
  const command = commandOf(path);
  if (!command) return files.find((file) => file.path === path)!;
  const code = (COMMAND_MODULES.includes(command) ? moduleLauncher : programLauncher)(command);
  return { path, bytes: Buffer.from(code), executable: false };
}

/**
 * A command can print any file, and its caller may have no right to read the skill. So it gets only the files that the
 * instructions pass to it, such as a template.
 */
export function filesForCommand<File extends SkillFile>(files: File[], command: string): File[] {
  const words = findCommandLines(files).flatMap(({ name, args }) =>
    name === command ? args.split(/[\s="']+/) : [],
  );
  const named = new Set(words.map(toSkillPath));
  return files.filter(({ path }) => named.has(path) && !path.startsWith(PREFIX));
}
