import { createHash, randomUUID } from "node:crypto";
import { readSync } from "node:fs";
import fs, { type FileHandle } from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import pLimit from "p-limit";

import { type Chunks, type Content, inMemory, joinChunks } from "./content";

export interface ContentStore {
  add(chunks: Chunks): Promise<Content>;
}

export const MEMORY: ContentStore = { add: async (chunks) => inMemory(await joinChunks(chunks)) };

/** The disk failed, and not the source of the chunks. */
export class SpoolError extends Error {}

/** Keeps contents in one temporary file until it is closed. The file has no name, so a crash leaves nothing behind. */
export class Spool implements ContentStore {
  readonly #oneAtATime = pLimit(1);
  #file?: FileHandle;
  #size = 0;

  add(chunks: Chunks): Promise<Content> {
    return this.#oneAtATime(async () => {
      const [offset, hash] = [this.#size, createHash("sha256")];
      for await (const chunk of chunks) {
        hash.update(chunk);
        await this.#append(chunk).catch((cause: unknown) => {
          throw new SpoolError("A temporary file can't be written", { cause });
        });
      }
      const size = this.#size - offset;
      const read = (start = 0, end = size) => this.#read(offset + start, Math.min(end, size) - start);
      return { size, hash: hash.digest("hex"), read };
    });
  }

  close(): Promise<void> {
    return this.#oneAtATime(async () => this.#file?.close());
  }

  async #append(chunk: Uint8Array): Promise<void> {
    this.#file ??= await openNamelessFile();
    for (let done = 0; done < chunk.length;)
      done += (await this.#file.write(chunk, done, chunk.length - done, this.#size + done)).bytesWritten;
    this.#size += chunk.length;
  }

  /** Synchronous, since what was just written is in the system's cache. */
  #read(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(length, 0));
    if (length > 0 && readSync(this.#file!.fd, bytes, 0, length, position) < length)
      throw new SpoolError("A temporary file was cut short");
    return bytes;
  }
}

async function openNamelessFile(): Promise<FileHandle> {
  const location = path.join(/* turbopackIgnore: true */ os.tmpdir(), `skillyard-spool-${randomUUID()}`);
  const file = await fs.open(location, "wx+", 0o600);
  await fs.unlink(location);
  return file;
}

export async function withSpool<Result>(work: (spool: Spool) => Promise<Result>): Promise<Result> {
  const spool = new Spool();
  return work(spool).finally(() => spool.close());
}
