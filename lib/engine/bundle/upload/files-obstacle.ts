import type { Refusal } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import { invalidSkill, problemIn } from "../invalid-skill";
import { isSkillFile, tooManyFiles } from "./listing";
import { ancestorFolders } from "./paths";
import type { SourceFile } from "./source-file";

const MAX_NAME_BYTES = 255;

/** Why these files can't be one skill, or null if they can. Reads no file's content. */
export function filesObstacle(files: Omit<SourceFile, "read">[]): Refusal | null {
  if (files.length > LIMITS.skillFiles) return tooManyFiles("skill", LIMITS.skillFiles);
  const taken = new Set(files.flatMap((file) => ancestorFolders(file.path)));
  for (const file of files) {
    const limit = isSkillFile(file.path) ? LIMITS.manifestBytes : LIMITS.fileBytes;
    if (file.size > limit) return tooLarge("file", limit, file.path);
    const fault = taken.has(file.path)
      ? msg("file_duplicated", "This file appears twice in the archive.")
      : findFileProblem(file);
    if (fault) return invalidSkill(problemIn(file.path.replace(/\p{Cc}/gu, "\uFFFD"), fault));
    taken.add(file.path);
  }
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total > LIMITS.skillBytes ? tooLarge("skill", LIMITS.skillBytes) : null;
}

function findFileProblem({ path, link, unreadable }: Omit<SourceFile, "read">): Message | undefined {
  if (path.includes("\uFFFD")) {
    return msg(
      "file_name_not_utf8",
      "The file name is not UTF-8. Rename the file or, if it is in a zip, extract the zip and publish the folder.",
    );
  }
  if (/[\p{Cc}\\]/u.test(path))
    return msg("file_name_invalid", "The file name contains a control character or a backslash.");
  if (path.split("/").some((name) => new TextEncoder().encode(name).length > MAX_NAME_BYTES)) {
    return msg("file_name_too_long", "The file name is longer than the limit of {max} bytes.", {
      max: MAX_NAME_BYTES,
    });
  }
  if (link) {
    return msg(
      "file_link_broken",
      "This symbolic link points to nothing in the upload. Replace it with a copy, or publish a folder that also contains its target.",
    );
  }
  return unreadable;
}
