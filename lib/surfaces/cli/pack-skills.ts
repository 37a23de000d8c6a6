import fs from "node:fs/promises";
import path from "node:path";

import { packTar } from "@/lib/engine/bundle/upload/pack-tar";
import { type RefusedSkill, selectFiles } from "@/lib/engine/bundle/upload/select-files";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { inEnglish } from "@/lib/platform/messages/translator";
import type { TempFolder } from "@/lib/platform/temp-folder";

/** Packs the archive to upload. `file` is null if every skill was refused. */
export async function packSkills(
  listed: SourceFile[],
  name: string,
  scratch: TempFolder,
): Promise<{ file: string | null; refused: RefusedSkill<string>[] }> {
  const { files, refused } = await selectFiles(listed, name);
  const file = path.join(scratch.folder, "skills.tar.gz");
  await packTar(files, file);
  if ((await fs.stat(file)).size > LIMITS.uploadBytes) throw tooLarge("packed", LIMITS.uploadBytes, name);
  return {
    file: files.length > 0 ? file : null,
    refused: refused.map(({ path, error }) => ({ path, error: inEnglish(error) })),
  };
}
