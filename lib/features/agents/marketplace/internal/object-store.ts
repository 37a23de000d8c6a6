// Every tree and file that the marketplace has served, by git's id and shared by all readers. An old commit can
// therefore be sent again byte for byte, however a later release would write its files.

import { chunk, partition } from "es-toolkit";

import {
  decodeTree,
  encodeTree,
  type GitObject,
  MODES,
  objectId,
  type TreeEntry,
} from "@/lib/engine/bundle/git/objects";
import { readBlob, SMALL_BLOB_BYTES } from "@/lib/features/registry/shared/blobs";
import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";

const BATCH = { rows: 2000, bytes: 4_000_000 };

/** A file that Skillyard writes. */
export interface WrittenFile {
  path: string;
  content: string | Uint8Array;
  executable?: boolean;
}

/** A file or a folder whose object has been made. Its name may be a path. */
export type Placed = TreeEntry;

interface ObjectRow {
  id: string;
  isTree: boolean;
  size: number;
  bytes: Uint8Array | null;
  blobHash: string | null;
}

/** Makes objects, and saves those that are new. */
export class ObjectWriter {
  readonly #rows = new Map<string, ObjectRow>();

  addFile({ path, content, executable }: WrittenFile): Placed {
    const id = this.#add({ type: "blob", bytes: Buffer.from(content) });
    return { name: path, mode: executable ? MODES.executable : MODES.file, id };
  }

  /** For a version's file, whose bytes are stored already and never deleted. */
  addStoredBlob(blobHash: string, bytes: Uint8Array): string {
    const id = objectId({ type: "blob", bytes });
    this.#rows.set(id, { id, isTree: false, size: bytes.length, bytes: null, blobHash });
    return id;
  }

  /** Returns the id of the tree that holds these. If a file and a folder have one name, the folder is kept. */
  addTree(placed: Placed[]): string {
    const entries = [...groupBy(placed, ({ name }) => name.split("/", 1)[0]!)].map(([name, group]) => {
      const inside = group
        .filter((each) => each.name !== name)
        .map((each) => ({ ...each, name: each.name.slice(name.length + 1) }));
      return inside.length > 0 ? { name, mode: MODES.folder, id: this.addTree(inside) } : group[0]!;
    });
    return this.#add(encodeTree(entries));
  }

  async save(db: Db): Promise<void> {
    const stored = await db.$queryRaw<{ id: string }[]>`
      SELECT id FROM marketplace_objects WHERE id = ANY(${[...this.#rows.keys()]})`;
    for (const { id } of stored) this.#rows.delete(id);
    // Sorted, so that two servers that save the same objects can't deadlock.
    const rows = [...this.#rows.values()].toSorted((a, b) => (a.id < b.id ? -1 : 1));
    for (const batch of inBatches(rows, ({ bytes }) => bytes?.length ?? 0)) {
      const json = batch.map((row) => ({
        ...row,
        bytes: row.bytes && Buffer.from(row.bytes).toString("base64"),
      }));
      await db.$executeRaw`
        INSERT INTO marketplace_objects (id, is_tree, size, bytes, blob_hash)
        SELECT id, "isTree", size, decode(bytes, 'base64'), "blobHash" FROM json_to_recordset(${JSON.stringify(json)}::json)
          AS given (id text, "isTree" boolean, size int, bytes text, "blobHash" text)
        ON CONFLICT DO NOTHING`;
    }
    this.#rows.clear();
  }

  #add(object: GitObject): string {
    const { type, bytes } = object;
    const id = objectId(object);
    this.#rows.set(id, { id, isTree: type === "tree", size: bytes.length, bytes, blobHash: null });
    return id;
  }
}

/** Splits items so that each batch is quick to send and small in memory. A large item is a batch of its own. */
function* inBatches<Item>(items: Item[], sizeOf: (item: Item) => number): Iterable<Item[]> {
  let [batch, bytes] = [[] as Item[], 0];
  for (const item of items) {
    if (batch.length === BATCH.rows || (batch.length > 0 && bytes + sizeOf(item) > BATCH.bytes)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += sizeOf(item);
  }
  if (batch.length > 0) yield batch;
}

export async function* readObjects(db: Db, ids: string[]): AsyncIterable<GitObject & { id: string }> {
  for (const some of chunk(ids, BATCH.rows)) {
    const sizes = await db.$queryRaw<{ id: string; size: number; hash: string | null }[]>`
      SELECT id, size, blob_hash AS hash FROM marketplace_objects WHERE id = ANY(${some})`;
    const [large, small] = partition(sizes, ({ hash, size }) => hash !== null && size > SMALL_BLOB_BYTES);
    for (const { id, hash } of large) yield { id, type: "blob", bytes: await readBlob(db, hash!) };
    for (const batch of inBatches(small, ({ size }) => size)) {
      yield* await db.$queryRaw<(GitObject & { id: string })[]>`
        SELECT id, CASE WHEN is_tree THEN 'tree' ELSE 'blob' END AS type,
          coalesce(bytes, (SELECT bytes FROM blobs WHERE hash = blob_hash)) AS bytes
        FROM marketplace_objects WHERE id = ANY(${batch.map(({ id }) => id)})`;
    }
  }
}

/**
 * The ids of the objects under `trees` that someone who has the tree `base` lacks, with the trees of `base` from which
 * git can tell that they have the rest. Only folders that differ are read.
 */
export async function listObjects(db: Db, trees: string[], base?: string): Promise<string[]> {
  const listed = new Set<string>();
  const inBase = new Set(base ? [base] : []);
  // Each tree to read at this depth, with the tree that `base` has at the same path.
  let level = new Map(trees.map((id) => [id, base]));
  if (base) listed.add(base);
  while (level.size > 0) {
    const before = new Map<string, Map<string, string>>();
    for await (const { id, entries } of readTrees(db, level.values())) {
      listed.add(id);
      for (const entry of entries) inBase.add(entry.id);
      const folders = entries.filter(({ mode }) => mode === MODES.folder);
      before.set(id, new Map(folders.map((entry) => [entry.name, entry.id])));
    }
    const next = new Map<string, string | undefined>();
    for await (const { id, entries } of readTrees(db, level.keys())) {
      listed.add(id);
      const counterparts = before.get(level.get(id) ?? "");
      for (const entry of entries) {
        if (inBase.has(entry.id) || listed.has(entry.id)) continue;
        listed.add(entry.id);
        if (entry.mode === MODES.folder) next.set(entry.id, counterparts?.get(entry.name));
      }
    }
    level = next;
  }
  return [...listed];
}

export async function* readTrees(db: Db, ids: Iterable<string | undefined>) {
  const wanted = [...new Set(ids)].filter((id) => id !== undefined);
  for await (const { id, bytes } of readObjects(db, wanted))
    yield { id, entries: decodeTree(Buffer.from(bytes)) };
}
