import type { Message } from "@/lib/platform/messages/message";

import { filesObstacle } from "./files-obstacle";
import { findSkills, sourceLabel, sourceRoot } from "./find-skills";
import { isSkillFile } from "./listing";
import { baseName, joinPath } from "./paths";
import { pluginMetadataFiles } from "./plugins";
import { isIgnoredPath, type SourceFile } from "./source-file";

/** `error` is a message, or its text once it has been worded. */
export interface RefusedSkill<Text = Message> {
  path: string;
  error: Text;
}

/**
 * The files of a folder that a client uploads: those of its skills, and its plugins' metadata. A skill that would be
 * refused anyway is not sent, so that its size can't push the upload over the limit.
 */
export async function selectFiles(
  listed: SourceFile[],
  name: string,
): Promise<{ files: SourceFile[]; refused: RefusedSkill[] }> {
  const files = new Map<string, SourceFile>();
  const refused: RefusedSkill[] = [];
  const add = (folder: string, file: SourceFile) => {
    const path = joinPath(folder, file.path);
    files.set(path, { ...file, path });
  };
  const kept = listed.filter((file) => !isIgnoredPath(file.path));
  for (const source of await findSkills(kept, name)) {
    const obstacle = filesObstacle(source.files);
    if (obstacle) {
      refused.push({ path: sourceLabel(source, name), error: obstacle.reason });
      continue;
    }
    for (const file of source.files) add(sourceRoot(source), file);
    // The server drops these copies too, but learns from them which other plugins have the skill.
    for (const path of source.copies?.filter((copy) => baseName(copy) === source.folderName) ?? [])
      for (const file of source.files) add(sourceRoot({ ...source, path }), file);
    const beside = source.versionFolder?.beside ?? [];
    if (!filesObstacle(beside)) for (const file of beside) add(source.path, file);
  }
  const described = files.size > 0 ? await pluginMetadataFiles(kept) : [];
  // A SKILL.md that is not in `files` belongs to a refused skill.
  for (const file of described)
    if (!files.has(file.path) && !isSkillFile(baseName(file.path))) add(".", file);
  return { files: [...files.values()], refused };
}
