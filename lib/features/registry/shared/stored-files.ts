import type { SourceFile } from "@/lib/engine/bundle/upload/source-file";
import { Prisma, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { findingsOf, type StoredVersion } from "./versions";

/** Blobs are inserted in statements of about this size. Each row also counts a fixed cost, which limits their number. */
const [STATEMENT_BYTES, ROW_BYTES] = [4_000_000, 10_000];

export async function listStoredFiles(db: Db, versionId: string): Promise<(SourceFile & { hash: string })[]> {
  const files = await db.versionFile.findMany({ where: { versionId }, orderBy: { path: "asc" } });
  return files.map((file) => ({ ...file, read: () => readBlob(db, file.hash) }));
}

export async function readBlob(db: Db, hash: string): Promise<Uint8Array> {
  const blob = await db.blob.findUnique({ where: { hash } });
  if (!blob)
    throw new Refusal(
      "not_found",
      msg("file_just_deleted", "This file was just deleted under the retention settings."),
    );
  return blob.bytes;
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
export function loadVersionFiles(db: Db, versionId: string) {
  return db.$queryRaw<{ path: string; executable: boolean; bytes: Uint8Array }[]>`
    SELECT f.path, f.executable, b.bytes FROM version_files f JOIN blobs b USING (hash) WHERE f.version_id = ${versionId}`;
}

/** Stops existing blobs from being pruned before this transaction refers to them. */
export async function lockBlobs(tx: Db, hashes: string[]): Promise<void> {
  if (hashes.length > 0) await tx.$executeRaw`SELECT FROM blobs WHERE hash = ANY(${hashes}) FOR KEY SHARE`;
}

export async function storeBlobs(tx: Db, contents: Map<string, Uint8Array>): Promise<void> {
  // Sorted, so that two transactions that share files can't deadlock.
  const hashes = [...contents.keys()].toSorted();
  await lockBlobs(tx, hashes);
  const rows: Prisma.Sql[] = [];
  let size = 0;
  for (const hash of hashes) {
    rows.push(Prisma.sql`(${hash}, ${contents.get(hash)})`);
    size += contents.get(hash)!.length + ROW_BYTES;
    if (size < STATEMENT_BYTES && hash !== hashes.at(-1)) continue;
    await tx.$executeRaw`INSERT INTO blobs (hash, bytes) VALUES ${Prisma.join(rows.splice(0))} ON CONFLICT DO NOTHING`;
    size = 0;
  }
}
