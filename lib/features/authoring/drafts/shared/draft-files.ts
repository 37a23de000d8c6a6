import type { SkillSource } from "@/lib/engine/bundle/upload/skill-source";
import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { readBlob } from "@/lib/features/registry/shared/blobs";
import type { Db } from "@/lib/platform/database/database";

/** Read it with `read`. A file that the draft has changed has no blob. */
export type DraftFile = SourceFile & { hash: string; hasConflict: boolean };

/** The files as they are at one moment, for `readBundle`. Later saves don't change what they read. */
export async function readDraftFiles(
  db: Db,
  draft: { id: string; name: string },
): Promise<Omit<SkillSource, "files"> & { files: DraftFile[] }> {
  const rows = await db.draftFile.findMany({ where: { draftId: draft.id }, orderBy: { path: "asc" } });
  const files = rows.map(({ path, hash, size, executable, hasConflict, bytes }) => ({
    path,
    hash,
    size,
    executable,
    hasConflict,
    read: async () => bytes ?? readBlob(db, hash),
  }));
  return { path: ".", folderName: draft.name, files };
}
