import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { readBlob, SMALL_BLOB_BYTES } from "./blobs";
import { findingsOf, type StoredVersion } from "./versions";

export async function listStoredFiles(db: Db, versionId: string): Promise<(SourceFile & { hash: string })[]> {
  const files = await db.versionFile.findMany({ where: { versionId }, orderBy: { path: "asc" } });
  return files.map((file) => ({ ...file, read: () => readBlob(db, file.hash) }));
}

/** Whether the checks found a secret key in a version that no reviewer has approved. */
export async function mayContainKey(db: Db, { id, state }: StoredVersion): Promise<boolean> {
  if (state === "ready") return false;
  const version = await db.version.findUniqueOrThrow({ where: { id }, select: { findings: true } });
  return findingsOf(version).some(({ rule }) => rule === "committed-key");
}

/** Why this person may not read this version's files; null if they may. */
export async function contentObstacle(
  db: Db,
  person: Person,
  version: StoredVersion,
): Promise<Refusal | null> {
  if (can(person, "skills.inspect", version.skill.namespace)) return null;
  const name = `${version.skillId}@${version.number}`;
  const reason = version.skill.serverOnly
    ? msg(
        "files_server_only",
        "{version} is server-only, so only publishers, approvers and auditors can read its files.",
        { version: name },
      )
    : (await mayContainKey(db, version)) &&
      msg(
        "files_may_contain_key",
        "{version} may contain a key, so only publishers, approvers and auditors can read its files.",
        { version: name },
      );
  return reason ? new Refusal("forbidden", reason) : null;
}

/** Every file of a version, with its bytes. */
export async function loadVersionFiles(db: Db, versionId: string) {
  const rows = await db.$queryRaw<
    { path: string; executable: boolean; hash: string; bytes: Uint8Array | null }[]
  >`
    SELECT f.path, f.executable, hash, CASE WHEN f.size <= ${SMALL_BLOB_BYTES} THEN b.bytes END AS bytes
    FROM version_files f JOIN blobs b USING (hash) WHERE f.version_id = ${versionId}`;
  const files = [];
  for (const { hash, bytes, ...file } of rows)
    files.push({ ...file, bytes: bytes ?? (await readBlob(db, hash)) });
  return files;
}
