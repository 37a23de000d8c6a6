/** A file of a folder or an archive. It is read on demand, so that an upload is in memory one skill at a time. */
export interface SourceFile {
  /** Relative, with forward slashes. */
  path: string;
  size: number;
  executable: boolean;
  /** A symbolic link, which is never followed. */
  link?: boolean;
  read: () => Promise<Uint8Array>;
}

const CLUTTER = new Set([
  ".git",
  ".ds_store",
  "__macosx",
  "__pycache__",
  "node_modules",
  ".venv",
  "thumbs.db",
]);

/** What tools leave in a folder, and `.env`, whose keys would be shown to everyone who can see the skill. */
export function isClutter(path: string): boolean {
  return path
    .toLowerCase()
    .split("/")
    .some((name) => CLUTTER.has(name) || name.startsWith("._") || /^\.env(\.(.+\.)?local)?$/.test(name));
}
