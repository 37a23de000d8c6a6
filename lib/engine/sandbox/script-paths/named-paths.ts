// Finds the relative paths that a script may look for in its working folder, by reading its code.

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { baseName } from "@/lib/engine/bundle/upload/paths";
import { LIMITS } from "@/lib/platform/limits";

import type { RunFile } from "../artifacts";

export interface Source {
  path: string;
  text: string;
}

const COMMENT = /^\s*(#|\/\/|\*)/;
const MAX_LINE_LENGTH = 1000;
const WHOLE_STRING = /(["'`])([^"'`]*)\1/g;
const WORD = /(?<=^|[\s"'`=<>(])[\p{L}\p{N}_.][\p{L}\p{N}_./-]*/gu;
/** In a line like this, a string holds a whole command, and each word of it may be a path. */
const SHELL_CALL = /\b(system|popen|getoutput|exec|execSync)\(|shell=True/;
/** A string after this is added to a folder, or is a module's name, and so doesn't depend on the working folder. */
const AFTER_FOLDER =
  /([/+]|\b(join|resolve|Path)\(.+,|\b(joinpath|with_name|endswith|endsWith|require|import|URL)\(|\b(from|import|in)|[=!]=)\s*[fr]?$/;

/** The entrypoint, and the other code that it names, directly or through others. */
export function findReachedCode(files: RunFile[], entrypoint: string): Source[] {
  const unreached = new Map<string, RunFile[]>();
  const reached: RunFile[] = [];
  for (const file of files) {
    if (!languageOf(file.path) || file.bytes.length > LIMITS.manifestBytes) continue;
    const name = baseName(file.path.replace(/\/(__init__|index)\.\w+$/, "")).split(".")[0]!;
    if (file.path === entrypoint) reached.push(file);
    else unreached.set(name, [...(unreached.get(name) ?? []), file]);
  }
  const sources: Source[] = [];
  for (const { path, bytes } of reached) {
    const text = new TextDecoder().decode(bytes);
    sources.push({ path, text });
    if (unreached.size === 0) continue;
    for (const [word] of text.matchAll(/[\w-]+/g)) {
      reached.push(...(unreached.get(word) ?? []));
      unreached.delete(word);
    }
  }
  return sources;
}

/** Text in the code that could be a path. Most of it isn't one. */
export function findPathsInCode({ path, text }: Source): string[] {
  const isShell = languageOf(path) === "shell";
  return text.split("\n").flatMap((line) => {
    if (line.length > MAX_LINE_LENGTH || COMMENT.test(line)) return [];
    if (isShell || SHELL_CALL.test(line)) return /usage/i.test(line) ? [] : (line.match(WORD) ?? []);
    return [...line.matchAll(WHOLE_STRING)]
      .filter(({ index }) => !AFTER_FOLDER.test(line.slice(0, index)))
      .map(([, , content]) => content!);
  });
}

/** Each argument, and the value of one such as `--table=data/a.csv`. */
export function findPathsInArguments(args: string[]): string[] {
  return args.map((arg) => arg.replace(/^-[\w-]+=/, ""));
}
