import { filesObstacle } from "./files-rule";
import { findSkills, labelOf, rootOf } from "./find-skills";
import { under } from "./paths";
import { isClutter, type SourceFile } from "./source-file";

export interface Refused {
  path: string;
  error: string;
}

/**
 * What a client sends of a folder: the skills' files and nothing else. A skill that could only be refused stays
 * behind, so that its size can't take the others past the limit on an upload.
 */
export async function selectFiles(
  listed: SourceFile[],
  name: string,
): Promise<{ files: SourceFile[]; refused: Refused[] }> {
  const files = new Map<string, SourceFile>();
  const refused: Refused[] = [];
  const add = (folder: string, file: SourceFile) => {
    const path = under(folder, file.path);
    files.set(path, { ...file, path });
  };
  for (const source of await findSkills(
    listed.filter((file) => !isClutter(file.path)),
    name,
  )) {
    const obstacle = filesObstacle(source.files);
    if (obstacle) {
      refused.push({ path: labelOf(source, name), error: obstacle.message });
      continue;
    }
    for (const file of source.files) add(rootOf(source), file);
    const beside = source.versionFolder?.beside ?? [];
    if (!filesObstacle(beside)) for (const file of beside) add(source.path, file);
  }
  return { files: [...files.values()], refused };
}
