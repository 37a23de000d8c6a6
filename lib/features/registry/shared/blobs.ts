// Files' bytes, each stored once by its hash. Postgres and its driver hold several copies of every value that passes
// between them, so a large file goes in parts.

import { partition, uniqBy } from "es-toolkit";

import { Prisma, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Chunks, chunksOf, type Content, inMemory, joinChunks } from "@/lib/platform/files/content";
import { streamOf } from "@/lib/platform/files/download";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

/** A file up to this size is in `blobs.bytes`, so SQL can join a SKILL.md or a manifest. */
export const SMALL_BLOB_BYTES = LIMITS.manifestBytes;
/** Small blobs are read and written in statements of about this size. Each row also counts a fixed cost. */
const [STATEMENT_BYTES, ROW_BYTES] = [2_000_000, 2000];
/** For a large blob from 0.1.0, which is one value. Postgres decompresses it from the start for each slice. */
const SLICE_BYTES = 2_000_000;

const justDeleted = () =>
  new Refusal(
    "not_found",
    msg("file_just_deleted", "This file was just deleted under the retention settings."),
  );

/** Stops existing blobs from being pruned before this transaction refers to them. */
export async function lockBlobs(tx: Db, hashes: string[]): Promise<void> {
  if (hashes.length > 0) await tx.$executeRaw`SELECT FROM blobs WHERE hash = ANY(${hashes}) FOR KEY SHARE`;
}

export async function storeBlobs(tx: Db, contents: Map<string, Content | Uint8Array>): Promise<void> {
  // Sorted, so that two transactions that share files can't deadlock.
  const blobs = [...contents.keys()].toSorted().map((hash) => {
    const given = contents.get(hash)!;
    const content = "read" in given ? given : inMemory(given);
    return { hash, content, size: content.size };
  });
  await lockBlobs(tx, [...contents.keys()]);
  for (const batch of inStatements(blobs)) {
    const rows = batch.map(({ hash, content, size }) =>
      size > SMALL_BLOB_BYTES
        ? Prisma.sql`(${hash}, NULL, ${size})`
        : Prisma.sql`(${hash}, ${content.read()}, NULL)`,
    );
    const added = await tx.$queryRaw<{ hash: string; size: number | null }[]>`
      INSERT INTO blobs (hash, bytes, size) VALUES ${Prisma.join(rows)} ON CONFLICT DO NOTHING RETURNING hash, size`;
    for (const { hash } of added.filter(({ size }) => size !== null))
      await storeParts(tx, hash, batch.find((blob) => blob.hash === hash)!.content);
  }
}

async function storeParts(tx: Db, hash: string, content: Content): Promise<void> {
  let start = 0;
  for (const bytes of chunksOf(content)) {
    await tx.$executeRaw`INSERT INTO blob_parts (hash, start, bytes) VALUES (${hash}, ${start}, ${bytes})`;
    start += bytes.length;
  }
}

function* inStatements<Blob extends { size: number }>(blobs: Blob[]): Generator<Blob[]> {
  let [batch, bytes] = [new Array<Blob>(), 0];
  for (const blob of blobs) {
    batch.push(blob);
    if ((bytes += blob.size + ROW_BYTES) < STATEMENT_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** No connection is held between chunks, so a slow reader keeps none from others. */
export async function openBlob(db: Db, hash: string): Promise<{ size: number; chunks: Chunks }> {
  const [blob] = await db.$queryRaw<{ size: number; isInParts: boolean; bytes: Uint8Array | null }[]>`
    SELECT coalesce(size, octet_length(bytes)) AS size, bytes IS NULL AS "isInParts",
      CASE WHEN octet_length(bytes) <= ${SMALL_BLOB_BYTES} THEN bytes END AS bytes
    FROM blobs WHERE hash = ${hash}`;
  if (!blob) throw justDeleted();
  return blob.bytes ? streamOf(blob.bytes) : { size: blob.size, chunks: readParts(db, hash, blob) };
}

async function* readParts(db: Db, hash: string, { size, isInParts }: { size: number; isInParts: boolean }) {
  for (let start = 0; start < size;) {
    const [part] = await db.$queryRaw<{ bytes: Uint8Array }[]>(
      isInParts
        ? Prisma.sql`SELECT bytes FROM blob_parts WHERE hash = ${hash} AND start = ${start}`
        : Prisma.sql`SELECT substring(bytes FROM ${start + 1}::int FOR ${SLICE_BYTES}::int) AS bytes FROM blobs WHERE hash = ${hash}`,
    );
    if (!part?.bytes?.length) throw justDeleted();
    start += part.bytes.length;
    yield part.bytes;
  }
}

export async function* streamBlob(db: Db, hash: string): AsyncGenerator<Uint8Array> {
  yield* (await openBlob(db, hash)).chunks;
}

export function readBlob(db: Db, hash: string): Promise<Uint8Array> {
  return joinChunks(streamBlob(db, hash));
}

/** Each of these files once, in any order. Small ones share a statement, and are left out if they have been deleted. */
export async function* openBlobs(
  db: Db,
  files: { hash: string; size: number }[],
): AsyncGenerator<{ hash: string; chunks: Chunks }> {
  const distinct = uniqBy(files, ({ hash }) => hash);
  const [large, small] = partition(distinct, ({ size }) => size > SMALL_BLOB_BYTES);
  for (const { hash } of large) yield { hash, chunks: streamBlob(db, hash) };
  for (const batch of inStatements(small)) {
    const rows = await db.$queryRaw<{ hash: string; bytes: Uint8Array }[]>`
      SELECT hash, bytes FROM blobs WHERE hash = ANY(${batch.map(({ hash }) => hash)})`;
    for (const { hash, bytes } of rows) yield { hash, chunks: [bytes] };
  }
}
