import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";

import { expect, test } from "vitest";

import { streamZip } from "@/lib/engine/bundle/upload/stream-zip";
import { database } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { CHUNK_BYTES, joinChunks } from "@/lib/platform/files/content";
import { sql, withDatabase } from "@/lib/testing/database";

import { openBlob, openBlobs, readBlob, SMALL_BLOB_BYTES, storeBlobs, streamBlob } from "../shared/blobs";

withDatabase("file");

const store = (...files: Buffer[]) =>
  database().$transaction((tx) => storeBlobs(tx, new Map(files.map((bytes) => [sha256(bytes), bytes]))));

test("blobs of every size come back whole, also 0.1.0's, and storing them again changes nothing", async () => {
  const old = Buffer.from(randomBytes(300).toString("hex").repeat(7000));
  await sql("INSERT INTO blobs (hash, bytes) VALUES ($1, $2)", sha256(old), old);
  const files = [
    ...Array.from({ length: 1100 }, (_, at) => Buffer.from(`file ${at}`)),
    ...[0, SMALL_BLOB_BYTES, SMALL_BLOB_BYTES + 1, 6 * CHUNK_BYTES].map((size) => randomBytes(size)),
    old,
  ];
  await store(...files);
  await store(...files);
  expect([await database().blob.count(), await database().blobPart.count()]).toEqual([files.length, 5 + 6]);

  const listed = files.map((bytes) => ({ hash: sha256(bytes), size: bytes.length }));
  const read = new Map<string, string>();
  for await (const { hash, chunks } of openBlobs(database(), listed))
    read.set(hash, sha256(await joinChunks(chunks)));
  expect(read).toEqual(new Map(listed.map(({ hash }) => [hash, hash])));
  for (const { hash, size } of listed.slice(-5))
    expect([(await openBlob(database(), hash)).size, sha256(await readBlob(database(), hash))]).toEqual([
      size,
      hash,
    ]);
});

test("a blob is read only as it is sent, and one that is deleted meanwhile fails, also in a zip", async () => {
  const bytes = randomBytes(24 * CHUNK_BYTES);
  const hash = sha256(bytes);
  await store(bytes);
  const file = streamBlob(database(), hash);
  const zip = streamZip([{ path: "a", size: bytes.length, chunks: streamBlob(database(), hash) }]);
  expect((await file.next()).value).toHaveLength(CHUNK_BYTES);
  await zip.next();
  await database().blob.delete({ where: { hash } });
  for (const rest of [file, zip]) await expect(buffer(rest)).rejects.toThrow("just deleted");
  expect(await database().blobPart.count({ where: { hash } })).toBe(0);
});
