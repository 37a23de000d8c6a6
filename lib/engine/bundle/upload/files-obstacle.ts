import type { Refusal } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";

import { invalidSkill } from "../invalid-skill";
import { isSkillFile, tooManyFiles } from "./listing";
import { ancestorFolders } from "./paths";
import type { SourceFile } from "./source-file";

const MAX_NAME_BYTES = 255;

/** Why these files can't be one skill, or null if they can. Reads no file's content. */
export function filesObstacle(files: SourceFile[]): Refusal | null {
  if (files.length > LIMITS.skillFiles) return tooManyFiles("The skill", LIMITS.skillFiles);
  const taken = new Set(files.flatMap((file) => ancestorFolders(file.path)));
  for (const file of files) {
    const limit = isSkillFile(file.path) ? LIMITS.manifestBytes : LIMITS.fileBytes;
    if (file.size > limit) return tooLarge("file", limit, file.path);
    const fault = taken.has(file.path) ? "is in the archive twice." : findFileProblem(file);
    if (fault) return invalidSkill(`${file.path.replace(/\p{Cc}/gu, "\uFFFD")} ${fault}`);
    taken.add(file.path);
  }
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total > LIMITS.skillBytes ? tooLarge("skill", LIMITS.skillBytes) : null;
}

function findFileProblem({ path, link, unreadable }: SourceFile): string | undefined {
  if (path.includes("\uFFFD")) {
    return "is not a UTF-8 file name. Rename it or, if it is in a zip, unpack that and publish the folder.";
  }
  if (/[\p{Cc}\\]/u.test(path)) return "has a control character or a backslash in its name.";
  if (path.split("/").some((name) => new TextEncoder().encode(name).length > MAX_NAME_BYTES)) {
    return `is too long: a name may have ${MAX_NAME_BYTES} bytes.`;
  }
  if (link) {
    return "is a symbolic link that leads to nothing within what was given, so it was not followed. Put a copy in its place, or give a folder that holds its target too.";
  }
  return unreadable;
}
