// Lets a script open its skill's files by relative path, as it could if it ran in the skill's folder.
//
// It runs in the working folder instead, so the files that it names are copied there, and removed afterwards. The rest
// are not, because a script that lists its working folder expects to find only its input.

import fs from "node:fs/promises";
import path from "node:path";

import { memoize, uniq } from "es-toolkit";

import { languageOf } from "@/lib/engine/bundle/manifest/executor";
import { isSnippetFile } from "@/lib/engine/bundle/manifest/snippet";
import { listFolder } from "@/lib/engine/bundle/upload/folder";
import {
  ancestorFolders,
  joinPath,
  parentFolder,
  relativeTo,
  resolveFrom,
} from "@/lib/engine/bundle/upload/paths";

import type { SandboxFile } from "../artifacts";
import { noticeFile } from "../file-notices";
import type { RunLog } from "../run-log";
import { runnableName } from "../typescript";
import { findPathsInArguments, findPathsInCode, findReachedCode, type Source } from "./named-paths";

export interface RunFolders {
  root: string;
  skillFolder: string;
  workFolder: string;
}

interface Script {
  files: SandboxFile[];
  entrypoint: string;
  sources: Source[];
  args: string[];
}

/** A file of the skill, with its place in the working folder. */
type Copy = [place: string, file: SandboxFile];

/** A copy is dated long ago, so that any write to it shows. The jail lets no run set a file's time. */
const COPY_SECONDS = 1_000_000_000;
/** File times come from a clock that ticks only every few milliseconds. */
const CLOCK_TICK_MS = 20;
const MAX_STARTED_SCRIPTS = 20;
/** A whole string, or a folder in a path. */
const MENTIONED_NAME = /(?<=["'])[^"'\n/]{1,100}(?=["'/])|(?<![\w.-])[\w.-]{1,100}(?=\/)/g;

const statOf = (location: string) => fs.lstat(location).catch(() => null);
const isWithin = (folder: string, file: string) => `${file}/`.startsWith(`${folder}/`);

/** Returns a function that removes the copies which the run left unchanged. */
export async function provideOwnFiles(script: Script, folders: RunFolders): Promise<() => Promise<void>> {
  const inArguments = findPathsInArguments(script.args);
  const firstParts = new Set(["..", ...script.files.flatMap((file) => file.path.split("/"))]);
  const inCode = uniq(script.sources.flatMap((source) => findPathsInCode(source, firstParts)));
  await linkParentFolder([...inArguments, ...inCode], script, folders);

  const findFiles = fileFinder(script);
  const given = new Set(inArguments.flatMap((arg) => resolveFrom(".", arg) ?? []));
  const wanted: Copy[][] = [];
  for (const name of given) {
    const found = findFiles(name);
    // An argument that names an input file or folder means that one.
    if (found.length > 0 && !(await statOf(path.join(folders.workFolder, name)))) wanted.push(found);
  }
  // A script that is told to examine "." must not take the skill's README.md for one of the caller's.
  const examinesFolder = inArguments.some((arg) => arg === "." || arg === "./");
  const names = inCode.flatMap((text) => resolveFrom(".", text) ?? []);
  const named = uniq(names.filter((name) => !examinesFolder || name.includes("/")).map(findFiles)).flat();
  named.push(...findSupportOf(named, script.files));
  const isGiven = (place: string) =>
    [...ancestorFolders(place).slice(1), place].some((each) => given.has(each));
  const copies = new Map([...uniq(wanted).flat(), ...named.filter(([place]) => !isGiven(place))]);

  const undoSteps: (() => Promise<unknown>)[] = [];
  for (const [place, file] of copies) await copyIn(place, file, folders, undoSteps);
  return async () => {
    // A step fails where the run has put something else, such as a file in a folder made for a copy.
    for (const undo of undoSteps.toReversed()) await undo().catch(() => {});
  };
}

/**
 * Looks a path up from the skill's folder, and then from the script's. One that doesn't exist, as in `data/{name}.csv`,
 * stands for its nearest folder.
 */
function fileFinder({ files, entrypoint }: Script): (name: string) => Copy[] {
  const existing = new Set(files.flatMap((file) => [...ancestorFolders(file.path), file.path]));
  const bases = uniq([".", parentFolder(entrypoint)]);
  const baseOf = (name: string) => bases.find((base) => existing.has(joinPath(base, name)));
  const filesAt = memoize((name: string): Copy[] => {
    const base = baseOf(name)!;
    const found = files.filter((file) => isWithin(joinPath(base, name), file.path));
    return found.map((file) => [relativeTo(base, file.path), file]);
  });
  return (name) => {
    const nearest = [...ancestorFolders(name), name].findLast((each) => each !== "." && baseOf(each));
    return nearest ? filesAt(nearest) : [];
  };
}

/**
 * A script or a snippet may start another script with `python scripts/a.py`. That runs the copy, which
 * looks beside itself for its modules and data. So it gets its top folder, and any other that its code mentions.
 */
function findSupportOf(copies: Copy[], files: SandboxFile[]): Copy[] {
  const topOf = (file: { path: string }) => file.path.split("/")[0]!;
  const reached = new Map<string, Source>();
  const scripts = uniq(copies.filter(([place]) => languageOf(place)).map(([, file]) => file.path));
  for (const script of scripts.slice(0, MAX_STARTED_SCRIPTS))
    if (!reached.has(script))
      for (const source of findReachedCode(files, script)) reached.set(source.path, source);
  if (reached.size === 0) return [];
  const sources = [...reached.values()];
  const tops = new Set(sources.map(topOf));
  const mentioned = new Set(sources.flatMap(({ text }) => text.match(MENTIONED_NAME) ?? []));
  for (const top of files.map(topOf)) if (mentioned.has(top)) tops.add(top);
  for (const top of tops) tops.add(runnableName(top));
  return files
    .filter((file) => tops.has(topOf(file)) && !isSnippetFile(file.path))
    .map((file) => [file.path, file]);
}

async function copyIn(
  place: string,
  file: SandboxFile,
  { root, workFolder }: RunFolders,
  undoSteps: (() => Promise<unknown>)[],
): Promise<void> {
  for (const folder of ancestorFolders(place).map((each) => path.join(workFolder, each))) {
    const found = await statOf(folder);
    if (found && !found.isDirectory()) return;
    if (found) continue;
    await fs.mkdir(folder);
    undoSteps.push(() => fs.rmdir(folder));
  }

  const location = path.join(workFolder, place);
  if (await statOf(location)) {
    // The caller's data wins. But a script that starts `scripts/step.py` must get its own, whoever left another there.
    if (!languageOf(file.path) && !file.executable) return;
    const aside = path.join(root, `.set-aside-${undoSteps.length}`);
    await fs.rename(location, aside);
    undoSteps.push(async () => (await statOf(location)) ?? fs.rename(aside, location));
  }
  await fs.writeFile(location, file.bytes, { mode: file.executable ? 0o755 : 0o644 });
  await fs.utimes(location, COPY_SECONDS, COPY_SECONDS);
  undoSteps.push(async () => (await fs.lstat(location)).mtimeMs === COPY_SECONDS * 1000 && fs.rm(location));
}

/** Makes `../references` lead where it would from the script's folder. */
async function linkParentFolder(names: string[], script: Script, folders: RunFolders): Promise<void> {
  const parent = parentFolder(parentFolder(script.entrypoint));
  const named = new Set(names.flatMap((each) => /^\.\.\/([^/]+)/.exec(each)?.[1] ?? []));
  const below = script.files.filter((file) => parent === "." || isWithin(parent, file.path));
  for (const name of uniq(below.map((file) => relativeTo(parent, file.path).split("/")[0]!))) {
    const link = path.join(folders.root, name);
    if (named.has(name) && !(await statOf(link)))
      await fs.symlink(path.join(folders.skillFolder, parent, name), link);
  }
}

/** Moves what a run wrote in its copy of the skill's folder to the working folder, so that the caller gets it. */
export async function moveWrittenFiles(
  files: SandboxFile[],
  startedAt: number,
  { skillFolder, workFolder }: RunFolders,
  log: RunLog,
): Promise<void> {
  const originals = new Map(files.map((file) => [file.path, file.bytes]));
  for (const { path: name, size, modified, read } of await listFolder(skillFolder).catch(() => [])) {
    const [original, destination] = [originals.get(name), path.join(workFolder, name)];
    try {
      if (original?.length === size && modified! < startedAt - CLOCK_TICK_MS) continue;
      if (original?.length === size && Buffer.compare(original, await read()) === 0) continue;
      await fs.mkdir(path.dirname(destination), { recursive: true });
      // Unlike a rename, this never replaces a file.
      await fs.link(path.join(skillFolder, name), destination);
    } catch {
      noticeFile(log, name, "notMoved");
    }
  }
}
