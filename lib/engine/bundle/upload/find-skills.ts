import { sortBy } from "es-toolkit";

import { addToGroup } from "@/lib/platform/group-by";
import { LIMITS } from "@/lib/platform/limits";
import { msg, sentences } from "@/lib/platform/messages/message";
import { decodeText } from "@/lib/platform/text/text";

import { invalidSkill } from "../invalid-skill";
import { PRERELEASE_WORD } from "../naming/prerelease-word";
import { followLinks, restoreTextLinks, linkTarget } from "./links";
import { INSTRUCTIONS_FILE, isSkillFile, UploadCounter } from "./listing";
import { isInAgentFolder, withoutMirrors } from "./mirrors";
import {
  ARCHIVE_NAME,
  parentFolder,
  ancestorFolders,
  baseName,
  joinPath,
  nearestFolder,
  relativeTo,
} from "./paths";
import { withPlugins } from "./plugins";
import type { SkillSource } from "./skill-source";
import type { SourceFile } from "./source-file";

/** A SKILL.md in one of a skill's own folders is a sample or a template, not another skill. */
const RESOURCE_FOLDER =
  /^(assets|references?|resources|templates?|examples?|samples?|tests?|fixtures|evals|scripts|docs)$/i;
const RELEASE = /v\d{1,9}(\.\d{1,9}){0,2}|\d{1,9}(\.\d{1,9}){2}/;
const VERSION_FOLDER = new RegExp(`^(${RELEASE.source})(-(${PRERELEASE_WORD.source})\\.?\\d{0,9})?$`, "i");

/** Splits an upload into skills, drops mirrors, and sorts the rest with `sortSources`. */
export async function findSkills(given: SourceFile[], uploadName: string): Promise<SkillSource[]> {
  const roots = findRoots(given);
  const rootsAbove = (file: SourceFile) => ancestorFolders(file.path).filter((folder) => roots.has(folder));
  const counter = new UploadCounter(uploadName);
  const owned = new Map([...roots].map((root) => [root, [] as SourceFile[]]));
  const loose: SourceFile[] = [];
  const isInSkill = (file: SourceFile) => rootsAbove(file).length > 0;
  const listed = await restoreTextLinks(given, (file) => isInSkill(file) || isInAgentFolder(file.path));
  const targets = new Map<SourceFile, string | null>();
  for (const file of listed) if (file.link) targets.set(file, await linkTarget(file));
  const mirrorLinks = findMirrorLinks(targets, roots);
  const isWanted = (link: SourceFile) => isInSkill(link) && !mirrorLinks.has(link);
  const embedded = await findEmbeddedSkills(listed, roots);

  for (const file of await followLinks(listed, isWanted, new UploadCounter(uploadName))) {
    if (mirrorLinks.has(file)) continue;
    const above = rootsAbove(file);
    if (above.length === 0) loose.push(file);
    // A file belongs to its innermost skill, and also to each outer skill that embeds that one.
    for (const root of above.toReversed()) {
      counter.add(file.size > LIMITS.fileBytes ? 0 : file.size);
      owned.get(root)!.push({ ...file, path: relativeTo(root, file.path) });
      if (!embedded.has(root)) break;
    }
  }

  const topName = uploadName.replace(ARCHIVE_NAME, "");
  // GitHub wraps a download in a folder such as "my-skill-main".
  const folderNameOf = (path: string) =>
    path === "." || path === topName ? topName.replace(/-(main|master)$/, "") : baseName(path);
  const beside = filesBesideVersions(loose, roots);
  const skills = [...owned].map(([root, files]): SkillSource => {
    if (!VERSION_FOLDER.test(baseName(root))) return { path: root, folderName: folderNameOf(root), files };
    const path = parentFolder(root);
    return {
      path,
      folderName: folderNameOf(path),
      files,
      versionFolder: { name: baseName(root), beside: beside.get(path) ?? [] },
    };
  });
  const linkedTo = findLinkedRoots(targets, roots);
  const realFirst = sortBy(sortSources(skills), [({ path }) => linkedTo.has(path)]);
  const externalLinks = loose.filter((file) => targets.get(file) === null);
  const found = [...(await withoutMirrors(realFirst, linkedTo)), ...toLinkedSources(externalLinks, roots)];
  addLinkedCopies(found, targets);
  const { sources, otherNotes } = await withPlugins(sortSources(found), listed, loose);
  const last = sources.pop();
  if (!last) {
    const cause = msg(
      "upload_has_no_skill",
      "{name} has no SKILL.md, skill.yaml or skill.json in any folder.",
      { name: uploadName },
    );
    throw invalidSkill(sentences(cause, ...otherNotes));
  }
  return [...sources, { ...last, notes: [...(last.notes ?? []), ...otherNotes] }];
}

/** By path, with skills in agents' folders last, and a skill's version folders oldest first. */
function sortSources(sources: SkillSource[]): SkillSource[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  // "w" sorts after digits and "v", so files outside the version folders count as the newest version.
  const orderOf = ({ versionFolder }: SkillSource) => versionFolder?.name ?? "w";
  return sources.toSorted(
    (a, b) =>
      Number(isInAgentFolder(a.path)) - Number(isInAgentFolder(b.path)) ||
      compare(a.path, b.path) ||
      compare(orderOf(a), orderOf(b)),
  );
}

/** Links such as `.claude/skills/NAME` that only point an agent at a skill in the upload. They belong to no skill. */
function findMirrorLinks(targets: Map<SourceFile, string | null>, roots: Set<string>): Set<SourceFile> {
  const places = new Set([...roots].flatMap((root) => [root, parentFolder(root)]));
  const mirrors = new Set<SourceFile>();
  for (const [link, target] of targets) {
    if (!target || !places.has(target) || !/(^|\/)skills(\/[^/]+)?$/.test(link.path)) continue;
    if (isInAgentFolder(link.path) || ancestorFolders(link.path).includes(target)) mirrors.add(link);
  }
  return mirrors;
}

/** Plugins often share a skill by linking to its folder. */
function addLinkedCopies(sources: SkillSource[], targets: Map<SourceFile, string | null>): void {
  const byPath = new Map(sources.map((source) => [source.path, source]));
  for (const [link, target] of targets) {
    const source = byPath.get(target ?? "");
    if (source) (source.copies ??= []).push(link.path);
  }
}

/** The skills whose SKILL.md or manifest is a link, with the folder that it leads to. */
function findLinkedRoots(targets: Map<SourceFile, string | null>, roots: Set<string>): Map<string, string> {
  const linked = new Map<string, string>();
  for (const [{ path }, target] of targets)
    if (target && isSkillFile(baseName(path)) && roots.has(parentFolder(path)))
      linked.set(parentFolder(path), parentFolder(target));
  return linked;
}

/** The folder in the upload that holds the skill's files. */
export function sourceRoot({ path, versionFolder }: SkillSource): string {
  return versionFolder ? joinPath(path, versionFolder.name) : path;
}

/** The name of a source in error messages. */
export function sourceLabel(source: SkillSource, uploadName: string): string {
  return sourceRoot(source) === "." ? uploadName : sourceRoot(source);
}

function findRoots(files: SourceFile[]): Set<string> {
  const marked = new Set(
    files.filter((file) => isSkillFile(baseName(file.path))).map((file) => parentFolder(file.path)),
  );
  const roots = new Set<string>();
  for (const folder of [...marked].toSorted(
    (a, b) => Number(b === ".") - Number(a === ".") || a.length - b.length,
  )) {
    const outer = nearestFolder(folder, roots);
    if (outer === undefined || !RESOURCE_FOLDER.test(relativeTo(outer, folder).split("/")[0]!))
      roots.add(folder);
  }
  return roots;
}

/** Nested skills that the outer SKILL.md refers to by path. Their files are also stored with the outer skill. */
async function findEmbeddedSkills(files: SourceFile[], roots: Set<string>): Promise<Set<string>> {
  const nested = new Map<string, string[]>();
  for (const root of roots) {
    const outer = root === "." ? undefined : nearestFolder(root, roots);
    if (outer && !VERSION_FOLDER.test(baseName(root))) addToGroup(nested, outer, root);
  }
  const parts = new Set<string>();
  for (const { path, size, read } of files) {
    const inner = nested.get(parentFolder(path));
    if (!inner || !INSTRUCTIONS_FILE.test(baseName(path)) || size > LIMITS.manifestBytes) continue;
    const text = decodeText(await read().catch(() => new Uint8Array())) ?? "";
    for (const root of inner) if (text.includes(`${relativeTo(parentFolder(path), root)}/`)) parts.add(root);
  }
  return parts;
}

function filesBesideVersions(loose: SourceFile[], roots: Set<string>): Map<string, SourceFile[]> {
  const versioned = [...roots].filter((root) => VERSION_FOLDER.test(baseName(root)));
  const beside = new Map(versioned.map((root) => [parentFolder(root), [] as SourceFile[]]));
  for (const file of loose) {
    const folder = nearestFolder(file.path, beside);
    if (folder) beside.get(folder)!.push({ ...file, path: relativeTo(folder, file.path) });
  }
  return beside;
}

/** Links to skills outside the upload, as installers make them. Each is refused, so that none is silently skipped. */
function toLinkedSources(links: SourceFile[], roots: Set<string>): SkillSource[] {
  const skillParents = new Set([...roots].map(parentFolder));
  return links.flatMap((link) => {
    const name = baseName(link.path);
    const isAmongSkills = roots.size === 0 || skillParents.has(parentFolder(link.path));
    if (!isAmongSkills || name.includes(".")) return [];
    return [{ path: link.path, folderName: name, files: [{ ...link, path: name }] }];
  });
}
