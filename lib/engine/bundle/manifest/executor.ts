import path from "node:path";

import { toSkillPath } from "../skill-path";
import type { Manifest } from "./manifest";

export type Executor = NonNullable<Manifest["executor"]>;
export type Language = "python" | "javascript" | "shell";

const LANGUAGES: Record<string, Language> = {
  ".py": "python",
  ".js": "javascript",
  ".mjs": "javascript",
  ".cjs": "javascript",
  ".ts": "javascript",
  ".mts": "javascript",
  ".sh": "shell",
  ".bash": "shell",
};

/** A shell starts such a file, which names its interpreter in its first line. */
export function isCommandFile(file: string): boolean {
  return /(^|\/)(scripts|bin)\/(.+\/)?[^./]+$/.test(file);
}

export function languageOf(file: string): Language | undefined {
  return isCommandFile(file) ? "shell" : LANGUAGES[path.posix.extname(file).toLowerCase()];
}

export function parseEntrypoint(entrypoint: string): Pick<Executor, "file" | "function"> {
  const [file = "", name] = entrypoint.split(":").map((part) => part.trim());
  return { file: path.posix.normalize(toSkillPath(file.replaceAll("\\", "/"))), function: name || null };
}

export function defaultEntrypoint(paths: string[]): string | undefined {
  const file = ["executor.py", "entry.py"].find((candidate) => paths.includes(candidate));
  return file && `${file}:main`;
}
