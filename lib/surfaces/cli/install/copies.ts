// Writes and removes one skill's folder. A folder with nothing of the user's in it changes in one rename, so that an
// interrupted command leaves no half of a skill.

import fs from "node:fs";
import path from "node:path";

import { attempt } from "es-toolkit";

import { setAsideFolderOf } from "./folders";
import {
  type FileToInstall,
  hashFiles,
  isPristine,
  modeOf,
  placeFiles,
  removeIfEmpty,
  statOf,
} from "./place-files";
import {
  type InstallReceipt,
  RECEIPT,
  replaceFile,
  type SkillsFolder,
  toRecord,
  workFolderOf,
} from "./records";

const writtenIn = (skills: SkillsFolder, name: string) => skills.receipts.get(name)?.files ?? {};

export function writeCopy(
  skills: SkillsFolder,
  name: string,
  { skill, version, digest, versionId }: Omit<InstallReceipt, "format" | "files">,
  files: FileToInstall[],
  force: boolean,
): void {
  const [target, work] = [skills.pathOf(name), workFolderOf(skills.folder)];
  const receipt = { skill, version, digest, versionId, files: hashFiles(files) };
  if (isPristine(target, writtenIn(skills, name))) {
    const staged = path.join(work, name);
    for (const folder of new Set(files.map((file) => path.dirname(file.path))))
      fs.mkdirSync(path.join(staged, folder), { recursive: true });
    for (const file of files)
      fs.writeFileSync(path.join(staged, file.path), file.bytes, { mode: modeOf(file.executable) });
    fs.writeFileSync(path.join(staged, RECEIPT), toRecord(receipt));
    deleteFolder(skills, name);
    fs.renameSync(staged, target);
  } else {
    placeFiles(target, files, writtenIn(skills, name), force);
    replaceFile(path.join(target, RECEIPT), toRecord(receipt), work);
  }
  skills.receipts.set(name, { format: 1, ...receipt });
}

/** Removes a whole copy. If it has anything of the user's, it is moved aside, and this returns where. */
export function discardCopy(skills: SkillsFolder, name: string): string | undefined {
  const isOurs = isPristine(skills.pathOf(name), writtenIn(skills, name));
  const movedTo = isOurs ? undefined : moveAside(skills, name);
  deleteFolder(skills, name);
  skills.receipts.delete(name);
  return movedTo;
}

/** Removes only the installed files. Without `force`, refuses if any was edited. */
export function removeInstalledFiles(skills: SkillsFolder, name: string, force: boolean): void {
  const target = skills.pathOf(name);
  placeFiles(target, [], writtenIn(skills, name), force);
  fs.rmSync(path.join(target, RECEIPT), { force: true });
  removeIfEmpty(target);
  skills.receipts.delete(name);
}

function deleteFolder(skills: SkillsFolder, name: string): void {
  if (!statOf(skills.pathOf(name))) return;
  const trash = path.join(workFolderOf(skills.folder), ".deleted");
  fs.mkdirSync(path.dirname(trash), { recursive: true });
  fs.renameSync(skills.pathOf(name), trash);
  fs.rmSync(trash, { recursive: true });
}

function moveAside(skills: SkillsFolder, name: string): string {
  const aside = setAsideFolderOf(skills.folder);
  fs.mkdirSync(aside, { recursive: true });
  attempt(() => fs.writeFileSync(path.join(aside, ".gitignore"), "*\n", { flag: "wx" }));
  const movedTo = path.join(
    fs.mkdtempSync(path.join(aside, `${new Date().toISOString().slice(0, 10)}-`)),
    name,
  );
  try {
    fs.renameSync(skills.pathOf(name), movedTo);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
    fs.cpSync(skills.pathOf(name), movedTo, { recursive: true, verbatimSymlinks: true });
  }
  return movedTo;
}
