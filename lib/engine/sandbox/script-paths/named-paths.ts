// Finds the relative paths that a script may look for in its working folder, by reading its code.

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { baseName } from "@/lib/engine/bundle/upload/paths";

import type { RunFile } from "../artifacts";

export interface Source {
  path: string;
  text: string;
}

const COMMENT = /^\s*(#|\/\/|\*)/;
const MAX_LINE_LENGTH = 1000;
/** These bound the time that a large or hostile skill can take from the worker. */
const [MAX_CODE_BYTES, MAX_CONTEXT_LENGTH] = [2_000_000, 80];
const WHOLE_STRING = /(["'`])([^"'`]*)\1/g;
const WORD = /(?<=^|[\s"'`=<>(])[\p{L}\p{N}_.][\p{L}\p{N}_./-]*/gu;
/** In a line like this, a string holds a whole command, and each word of it may be a path. */
const SHELL_CALL = /\b(system|popen|getoutput|exec|execSync)\(|shell=True/;
/** A string after this is added to a folder, or is a module's name, and so doesn't depend on the working folder. */
const AFTER_FOLDER =
  /([/+]|\b(join|resolve|Path)\(.+,|\b(joinpath|with_name|endswith|endsWith|require|import|URL)\(|\b(from|import|in)|[=!]=)\s*[fr]?$/;

/** After this, a bare word such as "scripts" is a key or an item of a list, and not a folder. */
const AS_KEY = /(^|[[{,:]|\.get\()\s*$/;

/** The entrypoint, and the other code that it names, directly or through others. */
export function findReachedCode(files: RunFile[], entrypoint: string): Source[] {
  const unreached = new Map<string, RunFile[]>();
  const reached: RunFile[] = [];
  for (const file of files) {
    if (!languageOf(file.path) || file.bytes.length > MAX_CODE_BYTES) continue;
    const name = baseName(file.path.replace(/\/(__init__|index)\.\w+$/, "")).split(".")[0]!;
    if (file.path === entrypoint) reached.push(file);
    else unreached.set(name, [...(unreached.get(name) ?? []), file]);
  }
  const sources: Source[] = [];
  let total = 0;
  for (const { path, bytes } of reached) {
    if ((total += bytes.length) > MAX_CODE_BYTES) break;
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

/** Paths in the code that start with one of `firstParts`. */
export function findPathsInCode({ path, text }: Source, firstParts: Set<string>): string[] {
  const isShell = languageOf(path) === "shell";
  const isKnown = (found: string) => firstParts.has(found.replace(/^\.\//, "").split("/", 1)[0]!);
  return text.split("\n").flatMap((line) => {
    if (line.length > MAX_LINE_LENGTH || COMMENT.test(line)) return [];
    if (isShell || SHELL_CALL.test(line))
      return /usage/i.test(line) ? [] : (line.match(WORD) ?? []).filter(isKnown);
    return [...line.matchAll(WHOLE_STRING)].flatMap(({ 2: content = "", index }) => {
      if (!isKnown(content)) return [];
      const before = line.slice(Math.max(index - MAX_CONTEXT_LENGTH, 0), index);
      return AFTER_FOLDER.test(before) || (!/[./]/.test(content) && AS_KEY.test(before)) ? [] : content;
    });
  });
}

/** Each argument, and the value of one such as `--table=data/a.csv`. */
export function findPathsInArguments(args: string[]): string[] {
  return args.map((arg) => arg.replace(/^-[\w-]+=/, ""));
}
