import type { Message } from "@/lib/platform/messages/message";

import { invalidSkill, problemIn } from "../invalid-skill";

/** A file of a folder or an archive. It is read on demand, so that an upload is in memory a few skills at a time. */
export interface SourceFile {
  /** Relative, with forward slashes. */
  path: string;
  size: number;
  executable: boolean;
  /** A symbolic link, whose content is its target. */
  link?: boolean;
  /** When the file last changed. Only files from a folder have this. */
  modified?: number;
  /** Why the file can't be read. */
  unreadable?: Message;
  read: () => Promise<Uint8Array>;
}

/** A placeholder for a file that can't be read, so that only its own skill is refused. */
export function unreadableFile(path: string, cause: Message): SourceFile {
  const read = () => Promise.reject(invalidSkill(problemIn(path, cause)));
  return { path, size: 0, executable: false, unreadable: cause, read };
}

const IGNORED_NAMES = new Set([
  ".git",
  ".ds_store",
  ".skillyard-installed.json",
  "__macosx",
  "icon\r",
  "__pycache__",
  "node_modules",
  ".venv",
  "thumbs.db",
  "desktop.ini",
]);

/** Files that tools leave behind, and `.env`, whose keys would be shown to everyone who can see the skill. */
export function isIgnoredPath(path: string): boolean {
  return path
    .toLowerCase()
    .split("/")
    .some(
      (name) => IGNORED_NAMES.has(name) || name.startsWith("._") || /^\.env(\.(.+\.)?local)?$/.test(name),
    );
}
