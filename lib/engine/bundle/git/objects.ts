// Git's object and pack formats, which never change. Objects are made in memory, so that they can be kept in Postgres.

import { createHash } from "node:crypto";
import { promisify } from "node:util";
import zlib from "node:zlib";

import { createYielder } from "@/lib/platform/yielder";

export interface GitObject {
  type: "commit" | "tree" | "blob";
  bytes: Uint8Array;
}

export const MODES = { file: "100644", executable: "100755", folder: "40000" } as const;

export interface TreeEntry {
  name: string;
  mode: string;
  id: string;
}

const headerOf = ({ type, bytes }: GitObject) => Buffer.from(`${type} ${bytes.length}\0`);

export function objectId(object: GitObject): string {
  return createHash("sha1").update(headerOf(object)).update(object.bytes).digest("hex");
}

/** The contents of an object's file under `objects/`. */
export function encodeLoose(object: GitObject): Buffer {
  return zlib.deflateSync(Buffer.concat([headerOf(object), object.bytes]));
}

export function encodeTree(entries: TreeEntry[]): GitObject {
  // git sorts by bytes, and a folder as if its name ended in a slash.
  const sorted = entries
    .map((entry) => ({
      entry,
      key: Buffer.from(entry.mode === MODES.folder ? `${entry.name}/` : entry.name),
    }))
    .toSorted((a, b) => Buffer.compare(a.key, b.key));
  const parts = sorted.flatMap(({ entry: { mode, name, id } }) => [
    Buffer.from(`${mode} ${name}\0`),
    Buffer.from(id, "hex"),
  ]);
  return { type: "tree", bytes: Buffer.concat(parts) };
}

export function decodeTree(bytes: Buffer): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let start = 0; start < bytes.length;) {
    const [space, end] = [bytes.indexOf(" ", start), bytes.indexOf(0, start)];
    entries.push({
      mode: bytes.toString("latin1", start, space),
      name: bytes.toString("utf8", space + 1, end),
      id: bytes.toString("hex", end + 1, end + 21),
    });
    start = end + 21;
  }
  return entries;
}

const PACK_TYPES = { commit: 1, tree: 2, blob: 3 };
/** Above this, an object is compressed on another thread. Below it, the handover would cost more than the work. */
const LARGE_OBJECT_BYTES = 100_000;
const FAST = { level: zlib.constants.Z_BEST_SPEED };
const deflate = promisify(zlib.deflate);

/** A pack without deltas, written as its objects arrive. */
export async function* encodePack(count: number, objects: AsyncIterable<GitObject>): AsyncIterable<Buffer> {
  const checksum = createHash("sha1");
  const header = Buffer.from("PACK\0\0\0\x02\0\0\0\0");
  header.writeUInt32BE(count, 8);
  checksum.update(header);
  yield header;
  const yieldIfDue = createYielder();
  for await (const { type, bytes } of objects) {
    const packed =
      bytes.length > LARGE_OBJECT_BYTES ? await deflate(bytes, FAST) : zlib.deflateSync(bytes, FAST);
    for (const part of [packEntryHeader(PACK_TYPES[type], bytes.length), packed]) {
      checksum.update(part);
      yield part;
    }
    await yieldIfDue();
  }
  yield checksum.digest();
}

/** The type and four bits of the size, then seven more bits a byte. A set top bit means that another byte follows. */
function packEntryHeader(type: number, size: number): Buffer {
  const bytes = [(type << 4) | (size & 0xf)];
  for (let rest = size >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f);
  return Buffer.from(bytes.map((byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte)));
}
