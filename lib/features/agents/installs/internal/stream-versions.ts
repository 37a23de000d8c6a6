import { chunk, pick } from "es-toolkit";

import { toPortableFiles } from "@/lib/engine/bundle/portable";
import { INSTRUCTIONS_FILE } from "@/lib/engine/bundle/upload/listing";
import { openBlobs, SMALL_BLOB_BYTES, streamBlob } from "@/lib/features/registry/shared/blobs";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { type Chunks, joinChunks } from "@/lib/platform/files/content";
import { groupBy } from "@/lib/platform/group-by";
import { stringifyJson } from "@/lib/platform/json/json";

/** Files are read about this many bytes at a time, so that memory doesn't grow with the download. */
const READ_BYTES = 4_000_000;
const PART_BYTES = 750_000;
const VERSIONS_PER_QUERY = 50;

interface FileRow {
  path: string;
  hash: string;
  size: number;
  executable: boolean;
}

/** A version follows its own files, as the mark that they are complete. */
type Item = FileRow | StoredVersion;

export async function* streamVersions(db: Db, versions: StoredVersion[]): AsyncGenerator<string> {
  let instructions: { path: string; bytes: Uint8Array }[] = [];
  for await (const items of listInBatches(db, versions)) {
    const small = items.flatMap((item) => ("hash" in item && item.size <= SMALL_BLOB_BYTES ? item : []));
    const contents = new Map<string, Chunks>();
    for await (const { hash, chunks } of openBlobs(db, small)) contents.set(hash, chunks);
    let text = "";
    for (const item of items) {
      if (!("hash" in item)) {
        text += `${stringifyJson(describe(item, instructions))}\n`;
        instructions = [];
        continue;
      }
      const { path, executable } = item;
      const chunks = contents.get(item.hash) ?? streamBlob(db, item.hash);
      if (INSTRUCTIONS_FILE.test(path) && contents.has(item.hash))
        instructions.push({ path, bytes: await joinChunks(chunks) });
      for await (const bytes of chunks)
        for (let at = 0; at === 0 || at < bytes.length; at += PART_BYTES) {
          const base64 = Buffer.from(bytes.subarray(at, at + PART_BYTES)).toString("base64");
          text += `${JSON.stringify({ path, executable, base64 })}\n`;
          if (text.length < PART_BYTES) continue;
          yield text;
          text = "";
        }
    }
    if (text) yield text;
  }
}

async function* listInBatches(db: Db, versions: StoredVersion[]): AsyncGenerator<Item[]> {
  for (const some of chunk(versions, VERSIONS_PER_QUERY)) {
    const rows = await db.versionFile.findMany({
      where: { versionId: { in: some.map(({ id }) => id) } },
      orderBy: { path: "asc" },
    });
    const filesOf = groupBy(rows, ({ versionId }) => versionId);
    let [batch, bytes] = [new Array<Item>(), 0];
    for (const item of some.flatMap((version) => [...(filesOf.get(version.id) ?? []), version])) {
      batch.push(item);
      // A fixed cost for each file limits their number too.
      if ("hash" in item) bytes += item.size + 1000;
      if (bytes < READ_BYTES) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    yield batch;
  }
}

/** `rewrite` has what the receiver needs to write a SKILL.md that agents accept, where the author's is not one. */
function describe(version: StoredVersion, instructions: { path: string; bytes: Uint8Array }[]) {
  const manifest = pick(manifestOf(version), ["inputSchema", "executor", "prompt", "chain"]);
  const portable = { ...pick(version, ["skillId", "name", "description"]), manifest };
  const { isRewritten } = toPortableFiles(portable, instructions);
  return { skill: version.skillId, version: version.number, rewrite: isRewritten ? portable : null };
}
