import { createHash } from "node:crypto";
import { ReadableStream as NodeStream } from "node:stream/web";

import { sha256 } from "@/lib/platform/digest";

/** How much of a file is in memory at a time. Handling that much holds up nothing else for long. */
export const CHUNK_BYTES = 256 * 1024;

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A file's bytes, which never change, and need not be in memory. */
export interface Content {
  readonly size: number;
  /** SHA-256, in hex. */
  readonly hash: string;
  /** Without a range, it reads the whole file. */
  read(start?: number, end?: number): Buffer;
}

export function inMemory(bytes: Uint8Array): Content {
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let hash: string | undefined;
  return {
    size: bytes.length,
    get hash() {
      return (hash ??= sha256(bytes));
    },
    read: (start, end) => whole.subarray(start, end),
  };
}

export function* chunksOf(content: Content, start = 0, end = content.size): Generator<Buffer> {
  for (let at = start; at < end; at += CHUNK_BYTES) yield content.read(at, Math.min(at + CHUNK_BYTES, end));
}

export async function joinChunks(chunks: Chunks): Promise<Uint8Array> {
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) all.push(chunk);
  return all.length === 1 ? all[0]! : Buffer.concat(all);
}

export async function hashChunks(chunks: Chunks): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** Reads a chunk only when the stream's reader asks for one. */
export function toWebStream(chunks: Chunks): ReadableStream<Uint8Array> {
  return NodeStream.from(chunks) as ReadableStream<Uint8Array>;
}
