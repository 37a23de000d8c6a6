// Compares a skill's folder with its receipt, and updates it one file at a time, so that the user's other files stay.

import fs from "node:fs";
import path from "node:path";

import { attempt } from "es-toolkit";

import { ancestorFolders } from "@/lib/engine/bundle/upload/paths";
import { sha256 } from "@/lib/platform/digest";

import { refuse } from "../wording";
import { type InstallReceipt, RECEIPT, replaceFile, workFolderOf } from "./records";

export interface FileToInstall {
  path: string;
  executable: boolean;
  bytes: Uint8Array;
}

const MAX_FILES_IN_MESSAGE = 5;

export function statOf(file: string): fs.Stats | null {
  const [, stats] = attempt(() => fs.lstatSync(file, { throwIfNoEntry: false }));
  return stats ?? null;
}

/** Git may convert line endings, which doesn't count as an edit. Receipts hash files with Unix line endings. */
function withLineEndings(bytes: Uint8Array, end: "\n" | "\r\n"): Uint8Array {
  if (bytes.includes(0) || (end === "\n" && !bytes.includes(13))) return bytes;
  return Buffer.from(Buffer.from(bytes).toString("latin1").replace(/\r?\n/g, end), "latin1");
}

/** Whether a file has one of these hashes, with either line ending. False for a symlink or a folder. */
function hasHash(file: string, ...hashes: (string | undefined)[]): boolean {
  if (!statOf(file)?.isFile()) return false;
  const bytes = fs.readFileSync(file);
  // Receipts from 0.1.0 have the hash of the file as it was published.
  return (
    hashes.includes(sha256(bytes)) ||
    (["\n", "\r\n"] as const).some((end) => hashes.includes(sha256(withLineEndings(bytes, end))))
  );
}

/** The installed files that have been edited or deleted since. */
export function findChanges(
  folder: string,
  { files }: Pick<InstallReceipt, "files">,
): { edited: string[]; missing: string[] } {
  const at = (file: string) => path.join(folder, file);
  return {
    edited: Object.keys(files).filter((file) => statOf(at(file)) && !hasHash(at(file), files[file])),
    missing: Object.keys(files).filter((file) => !statOf(at(file))),
  };
}

/** Whether a folder has nothing but unedited installed files, so that nothing is lost with it. */
export function isPristine(folder: string, files: InstallReceipt["files"]): boolean {
  const isOurs = (file: string): boolean => {
    const at = path.join(folder, file);
    if (!statOf(at)?.isDirectory()) return file === RECEIPT || hasHash(at, files[file]);
    return fs.readdirSync(at).every((inner) => isOurs(path.posix.join(file, inner)));
  };
  return !statOf(folder) || isOurs(".");
}

/** Each file's hash, for the receipt. */
export function hashFiles(files: FileToInstall[]): InstallReceipt["files"] {
  return Object.fromEntries(files.map((file) => [file.path, sha256(withLineEndings(file.bytes, "\n"))]));
}

/** Without `force`, changes nothing if local changes would be lost. */
export function placeFiles(
  folder: string,
  wanted: FileToInstall[],
  written: InstallReceipt["files"],
  force = false,
): void {
  const hashes = new Map(Object.entries(hashFiles(wanted)));
  const before = new Map(Object.entries(written));
  const at = (file: string) => path.join(folder, file);
  const paths = [...new Set([...hashes.keys(), ...before.keys()])];
  // A symlink or a file where a folder belongs, except an installed file that is about to be removed.
  const inTheWay = [...new Set(paths.flatMap(ancestorFolders))].filter(
    (each) => statOf(at(each))?.isDirectory() === false && !hasHash(at(each), before.get(each)),
  );
  const isSafeToReplace = (file: string): boolean =>
    statOf(at(file))?.isDirectory()
      ? fs.readdirSync(at(file)).every((inner) => isSafeToReplace(`${file}/${inner}`))
      : !statOf(at(file)) || hasHash(at(file), hashes.get(file), before.get(file));
  const edited = paths.filter((file) => !isSafeToReplace(file));
  const atRisk = inTheWay.length > 0 ? inTheWay : edited;
  if (atRisk.length > 0 && !force) {
    const named =
      atRisk.slice(0, MAX_FILES_IN_MESSAGE).map(at).join(", ") +
      (atRisk.length > MAX_FILES_IN_MESSAGE ? " and more" : "");
    throw refuse(
      "conflict",
      `${named} ${inTheWay.length > 0 ? "is a link or a file, where a folder belongs" : "has local changes"}. Nothing was changed. Use --force to overwrite.`,
    );
  }

  for (const each of inTheWay) fs.rmSync(at(each), { force: true });
  for (const file of before.keys())
    if (!hashes.has(file) && statOf(at(file))?.isDirectory() === false) fs.rmSync(at(file));
  // Deepest first, and only those that are now empty.
  for (const each of [...new Set([...before.keys()].flatMap(ancestorFolders))].toSorted().toReversed())
    removeIfEmpty(at(each));
  for (const { path: file, bytes, executable } of wanted) {
    if (statOf(at(file))?.isDirectory()) fs.rmSync(at(file), { recursive: true });
    replaceFile(at(file), bytes, workFolderOf(path.dirname(folder)), modeOf(executable));
  }
}

export const modeOf = (executable: boolean) => (executable ? 0o755 : 0o644);

export function removeIfEmpty(folder: string): void {
  attempt(() => fs.rmdirSync(folder));
}
