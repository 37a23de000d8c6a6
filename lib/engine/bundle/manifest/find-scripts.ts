// Which of a skill's files a run can start, and how a caller may name one.

import { toSkillPath } from "../skill-path";
import { baseName } from "../upload/paths";
import { languageOf } from "./executor";
import { dropLauncher } from "./launcher";

interface SkillFile {
  path: string;
  bytes: Uint8Array;
}

const USUAL_PLACE = /^((scripts|bin)\/.+|[^/]+)$/;
/** Tests, private modules and type declarations. */
const NOT_A_SCRIPT = /(^|\/)(_(?!_main__\.py$)|\.|(__)?tests?(__)?\/|test_)|[._](test|spec|d)\.\w+$/;
/** Code in these folders is usually for an agent to read or copy. */
const MATERIAL =
  /(^|\/)(assets?|templates?|examples?|samples?|references?|resources|fixtures|evals|docs?|vendor)\//i;
const STARTS_BY_ITSELF = /^#!|^if __name__ ?== ?["']__main__["']/m;
const COMMAND = /\b(?:python3?|node|bash|sh|bun|tsx|uv run) +["']?([^\s"'`]{0,500}\w)/g;

const textOf = ({ bytes }: SkillFile) => new TextDecoder().decode(bytes);

/** A script in the top folder, scripts/ or bin/. */
export function isInUsualPlace(script: string): boolean {
  return USUAL_PLACE.test(script) && !NOT_A_SCRIPT.test(script) && /(?<!__main__)\.\w+$/.test(script);
}

/** The skill's scripts, those in the usual places first. Any file that the instructions run in a command is one. */
export function findScripts(files: SkillFile[]): string[] {
  const code = files.filter(
    (file) => languageOf(file.path) && (baseName(file.path).includes(".") || hasShebang(file)),
  );
  const paths = code.map((file) => file.path);
  const unusual = code.filter((file) => !isInUsualPlace(file.path));
  if (unusual.length === 0) return paths;

  const commands = files
    .filter((file) => /\.md$/i.test(file.path))
    .flatMap((file) => Array.from(textOf(file).matchAll(COMMAND), ([, script]) => script!));
  const commanded = new Set([...new Set(commands)].slice(0, 1000).map((each) => resolveScript(each, paths)));
  const isScript = (file: SkillFile) =>
    commanded.has(file.path) ||
    (!NOT_A_SCRIPT.test(file.path) && (!MATERIAL.test(file.path) || STARTS_BY_ITSELF.test(textOf(file))));
  return [...paths.filter(isInUsualPlace), ...unusual.filter(isScript).map((file) => file.path)];
}

function hasShebang({ bytes }: SkillFile): boolean {
  return new TextDecoder().decode(bytes.subarray(0, 2)) === "#!";
}

/** Agents copy a script's name from the instructions, which write it in many ways. Undefined if none or several fit. */
export function resolveScript(written: string, scripts: string[]): string | undefined {
  // Instructions for Windows write `scripts\check.py`.
  const words = written.trim().replaceAll("\\", "/").split(/ +/);
  const name = toSkillPath(dropLauncher(words).join(" ").replace(/^-m /, ""));
  if (name.split("/").includes("..")) return undefined;
  const modulePath = name.replaceAll(".", "/");
  const moduleFiles = [`${modulePath}.py`, `${modulePath}/__main__.py`];
  const ways: ((script: string) => boolean)[] = [
    (script) => script === name,
    (script) => moduleFiles.includes(script),
    (script) => moduleFiles.includes(script.replace(/^src\//, "")),
    (script) => script.replace(/\.\w+$/, "") === name,
    // From inside its folder, as in `check.py`.
    (script) => script.endsWith(`/${name}`),
    // From where the skill is installed, as in `~/.claude/skills/pdf/scripts/check.py` or `<path>/scripts/check.py`.
    (script) => script === name.replace(/^.*skills\/[^/]+\//i, ""),
    (script) => name.endsWith(`/${script}`) && (script.includes("/") || /skill[^/]*\/[^/]+$/i.test(name)),
  ];
  const [only, other] = ways.map((fits) => scripts.filter(fits)).find((found) => found.length > 0) ?? [];
  return other ? undefined : only;
}
