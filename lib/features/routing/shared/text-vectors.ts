// Stores the model's vectors for texts that are compared again and again: golden cases, draft wording, and requests
// that found no skill. It is a cache, and holds only a digest of each text.

import { sortBy } from "es-toolkit";

import { toPassage } from "@/lib/engine/matching/meaning";
import { database, type Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";

const UNUSED_DAYS = 30;

const hashOf = (text: string) => digestOf(toPassage(text));

export async function readTextVectors(model: string, texts: string[]): Promise<Map<string, Float32Array>> {
  const hashes = texts.map(hashOf);
  const rows = await database().$queryRaw<{ hash: string; vector: Uint8Array }[]>`
    WITH touched AS (
      UPDATE text_vectors SET used_at = now() WHERE (hash, model) IN (
        SELECT hash, model FROM text_vectors
        WHERE model = ${model} AND hash = ANY(${hashes}) AND used_at < now() - interval '1 day' FOR UPDATE SKIP LOCKED)
    )
    SELECT hash, vector FROM text_vectors WHERE model = ${model} AND hash = ANY(${hashes})`;
  const byHash = new Map(rows.map(({ hash, vector }) => [hash, vector]));
  return new Map(
    texts.flatMap((text, at) => {
      const bytes = byHash.get(hashes[at]!);
      return bytes ? [[text, new Float32Array(new Uint8Array(bytes).buffer)]] : [];
    }),
  );
}

/** Also makes room, by deleting the vectors that have not been read for a while. */
export async function storeTextVectors(model: string, vectors: [text: string, vector: Float32Array][]) {
  const rows = vectors.map(([text, vector]) => ({
    model,
    hash: hashOf(text),
    vector: new Uint8Array(vector.slice().buffer),
  }));
  // In order, so that two writers can't deadlock.
  await database().textVector.createMany({ data: sortBy(rows, ["hash"]), skipDuplicates: true });
  await database().$executeRaw`
    DELETE FROM text_vectors WHERE (hash, model) IN (
      SELECT hash, model FROM text_vectors WHERE used_at < now() - make_interval(days => ${UNUSED_DAYS})
      LIMIT 1000 FOR UPDATE SKIP LOCKED)`;
}

/** A vector says much about its text, so it must not outlive a request that retention has deleted. */
export async function deleteTextVectors(db: Db, texts: string[]): Promise<void> {
  await db.textVector.deleteMany({ where: { hash: { in: texts.map(hashOf) } } });
}
