import path from "node:path";

import { isCommandFile, languageOf } from "@/lib/engine/bundle/manifest/executor";

import type { RunFile } from "./artifacts";

const SHELL_SHEBANG = /^#!.*\b(ba|da|k|z)?sh\b/;
const BYTE_ORDER_MARK = /^\xEF\xBB\xBF/;
const SOURCE_COMMAND = /(?:^|[;&|({]|\b(?:then|else|do) )[ \t]*(?:source|\.)[ \t]+([^;\n]*)/gm;

/**
 * Removes Windows line ends from scripts. bash reads a carriage return as part of the last word, and
 * so does the kernel on any script's `#!` line. Data files are not changed.
 */
export function withUnixLineEnds<File extends RunFile>(files: File[]): File[] {
  const scripts = new Set(files.filter(isShellScript));
  const sourced = new Set([...scripts].flatMap(namesSourcedBy));
  return files.map((file) => {
    const isShell = scripts.has(file) || sourced.has(path.posix.basename(file.path));
    // A script with a NUL in it carries a binary payload.
    if ((!isShell && !textOf(file, 256).startsWith("#!")) || file.bytes.includes(0)) return file;
    const text = textOf(file);
    const converted = isShell ? text.replace(/\r(?=\n|$)/g, "") : text.replace(/^(.*)\r\n/, "$1\n");
    return { ...file, bytes: Buffer.from(converted, "latin1") };
  });
}

function isShellScript(file: RunFile): boolean {
  return (
    (languageOf(file.path) === "shell" && !isCommandFile(file.path)) ||
    /\.(bash|env)$/i.test(file.path) ||
    SHELL_SHEBANG.test(textOf(file, 256))
  );
}

/** Settings such as `rates.conf` are shell code too, once a script sources them. */
function namesSourcedBy(script: RunFile): string[] {
  return [...textOf(script).matchAll(SOURCE_COMMAND)].map(([, quoted]) => {
    const command = quoted!.replace(/["']/g, "");
    // A computed folder, as in `$(dirname $0)/`, has spaces in it.
    const [location] = command.slice(command.lastIndexOf(")/") + 1).split(/[\s&|)]/, 1);
    return path.posix.basename(location!);
  });
}

/** One character for each byte, so that any encoding comes back as it was. */
function textOf({ bytes }: RunFile, length = bytes.length): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return buffer.toString("latin1", 0, length).replace(BYTE_ORDER_MARK, "");
}
