import path from "node:path";

import { Refusal } from "@/lib/base/errors";

import type { SourceFile } from "./source-file";

export const INSTRUCTIONS_FILE = /^skill\.md$/i;
export const MANIFEST_FILE = /^skill\.(ya?ml|json)$/i;

export interface SkillSource {
  /** The skill's folder within the upload; "." at its top. */
  path: string;
  /** Names a skill that states no name. */
  folderName: string;
  files: SourceFile[];
}

/** Splits an upload into skills. A skill is an outermost folder with a SKILL.md or a manifest, and all below it. */
export function findSkills(files: SourceFile[], uploadName: string): SkillSource[] {
  const marked = new Set(
    files
      .filter((file) =>
        [INSTRUCTIONS_FILE, MANIFEST_FILE].some((name) => name.test(path.posix.basename(file.path))),
      )
      .map((file) => path.posix.dirname(file.path)),
  );
  if (marked.size === 0) {
    throw new Refusal(
      "invalid_skill",
      `${uploadName} has no SKILL.md, skill.yaml or skill.json in any folder.`,
    );
  }

  const skills = new Map<string, SkillSource>();
  for (const file of files) {
    const folder = foldersAbove(file.path).find((candidate) => marked.has(candidate));
    if (folder === undefined) continue;
    const folderName = folder === "." ? path.parse(uploadName).name : path.posix.basename(folder);
    const skill = skills.get(folder) ?? { path: folder, folderName, files: [] };
    skill.files.push(folder === "." ? file : { ...file, path: file.path.slice(folder.length + 1) });
    skills.set(folder, skill);
  }
  return [...skills.values()].toSorted((a, b) => a.path.localeCompare(b.path));
}

/** Outermost first: "a/b/c.txt" gives ".", "a", "a/b". */
export function foldersAbove(filePath: string): string[] {
  const names = filePath.split("/");
  return names.map((_, depth) => names.slice(0, depth).join("/") || ".");
}
