// Computes and stores a vector for each live skill. A version whose wording is unchanged reuses the one before it.

import { chunk, keyBy } from "es-toolkit";
import { limitFunction } from "p-limit";

import { passagesOf } from "@/lib/engine/matching/meaning";
import { REFERENCE_SKILLS } from "@/lib/engine/matching/reference-skills";
import { type CatalogEntry, currentCatalog, withInstructions } from "@/lib/features/registry/shared/catalog";
import { database, databaseNow, databasePool } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";

import { currentEmbedder } from "../shared/embedder";
import { loadVectors, REFERENCES_KEY, type SkillVectors } from "../shared/skill-vectors";

/** Skills are stored this many at a time, so that progress shows and survives a restart. */
const BATCH_SIZE = 10;

/** The model and the state of the skills when none last lacked a vector. Until those change, this process needs no index. */
const lastComplete = new WeakMap<object, string>();

export async function findSkillsToEmbed(): Promise<CatalogEntry[]> {
  const embedder = await currentEmbedder();
  if (!embedder?.isInstalled) return [];
  const [{ stamps }] = await database().$queryRaw<
    [{ stamps: string }]
  >`SELECT sum(changed_in)::text AS stamps FROM skills`;
  const state = `${embedder.key} ${stamps}`;
  if (lastComplete.get(databasePool()) === state) return [];
  const view = (await currentCatalog()).live();
  const missing = (await loadVectors(view))?.missingIn(view);
  if (missing?.length === 0) lastComplete.set(databasePool(), state);
  return missing ?? [];
}

/** Two jobs call this. They take turns, so that no text is paid for twice. */
export const embedNewSkills = limitFunction(embedMissing, { concurrency: 1 });

async function embedMissing(signal: AbortSignal): Promise<void> {
  if ((await findSkillsToEmbed()).length === 0) return;
  const view = (await currentCatalog()).live();
  const vectors = await loadVectors(view);
  if (!vectors) return;
  const model = vectors.embedder.key;
  if (!vectors.space) {
    const references = await vectors.embedder.embed(REFERENCE_SKILLS, signal);
    const row = { model, key: REFERENCES_KEY, hash: REFERENCES_KEY, vector: toBytes(...references) };
    await database().embedding.createMany({ data: row, skipDuplicates: true });
  }
  await vectors.catchUp(view, true);
  for (const entries of chunk(vectors.missingIn(view), BATCH_SIZE)) {
    // An admin may switch the model off during a long run.
    if ((await currentEmbedder())?.key !== model) return;
    await embedBatch(vectors, entries, signal);
  }
  await vectors.catchUp(view, true);
  await removeOutdated();
}

const toBytes = (...vectors: Float32Array[]) =>
  new Uint8Array(Buffer.concat(vectors.map((vector) => new Uint8Array(vector.slice().buffer))));

async function embedBatch(
  vectors: SkillVectors,
  entries: CatalogEntry[],
  signal: AbortSignal,
): Promise<void> {
  const [db, model] = [database(), vectors.embedder.key];
  const skills = (await withInstructions(entries)).map((skill) => {
    const passages = passagesOf(skill);
    return { key: skill.indexed, passages, hash: digestOf(passages) };
  });
  const stored = await db.embedding.findMany({
    where: { model, hash: { in: skills.map(({ hash }) => hash) } },
  });
  const known = keyBy(stored, ({ hash }) => hash);
  const texts = skills.flatMap(({ hash, passages }) => (known[hash] ? [] : passages));
  const embedded = await vectors.embedder.embed(texts, signal);
  const data = skills.map(({ key, hash, passages }) => {
    const vector = known[hash]?.vector ?? toBytes(vectors.combine(embedded.splice(0, passages.length)));
    return { model, key, hash, vector };
  });
  await db.embedding.createMany({ data, skipDuplicates: true });
}

/** A skill that is not live keeps its vector, and so does a model that is not in use: either may come back. */
async function removeOutdated(): Promise<void> {
  // Another worker may store the vector of a version that is newer than this catalog.
  const before = await databaseNow(database());
  const keys = Array.from((await currentCatalog()).entries.values(), ({ indexed }) => indexed);
  await database().$executeRaw`
    DELETE FROM embeddings WHERE at <= ${before}
      AND NOT EXISTS (SELECT FROM unnest(${[...keys, REFERENCES_KEY]}::text[]) AS used WHERE used = key)`;
}
