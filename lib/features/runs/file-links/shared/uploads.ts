import { database, type Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import type { Person } from "@/lib/platform/kernel/actor";

import { linkEnded, loadLinkHolder } from "../internal/link-holder";

export const UPLOAD_PATH = "/api/v1/uploads/";

/** Returns whom the link acts as, and the upload's id for `receiveUpload`. */
export async function openUploadLink(secret: string): Promise<{ holder: Person; id: string }> {
  const db = database();
  const upload = await db.upload.findUnique({
    where: { linkHash: sha256(secret), expiresAt: { gt: new Date() } },
    select: { id: true, tokenId: true },
  });
  if (!upload) throw linkEnded();
  return { holder: await loadLinkHolder(db, upload.tokenId), id: upload.id };
}

/** The sizes, by hash, of those of these files that the requester's token has uploaded. A schedule outlasts an upload, so it gets none. */
export async function findUploads(
  db: Db,
  { token, client }: Person,
  hashes: string[],
  kind: "file" | "folder" = "file",
): Promise<Map<string, number>> {
  if (!token || client === "schedule" || hashes.length === 0) return new Map();
  const uploads = await db.$queryRaw<{ hash: string; size: number }[]>`
    SELECT DISTINCT ON (hash) hash, size FROM uploads
    WHERE token_id = ${token.id} AND hash = ANY(${hashes}) AND expires_at > now()
      AND (name LIKE '%/') = ${kind === "folder"}`;
  return new Map(uploads.map(({ hash, size }) => [hash, size]));
}
