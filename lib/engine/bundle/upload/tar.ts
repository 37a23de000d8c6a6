import type { FileHandle } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

import { extract, type Header } from "tar-stream";

import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { entryPath, UploadCounter } from "./listing";
import { isIgnoredPath, type SourceFile, unreadableFile } from "./source-file";

/** Limits the bytes that are not file content: an allowance for each entry's headers, and one for the whole stream. */
const MAX_OVERHEAD_BYTES = { each: 4096, inAll: 64_000_000 };

/**
 * A tar has no index, so its contents are copied end to end into `spool` as they pass. No entry's name ever
 * becomes a path on the disk.
 */
export async function listTar(
  stream: AsyncIterable<Uint8Array>,
  name: string,
  spool: FileHandle,
): Promise<SourceFile[]> {
  // If two entries have the same name the later one wins, as it does in tar.
  const files = new Map<string, SourceFile>();
  const counter = new UploadCounter(name);
  let spooled = 0;
  let allowance = MAX_OVERHEAD_BYTES.inAll;

  async function store(path: string, header: Header, content: AsyncIterable<unknown>): Promise<SourceFile> {
    const file = { path, size: header.size, executable: (header.mode & 0o100) !== 0 };
    if (header.type === "symlink")
      return { ...file, link: true, read: async () => Buffer.from(header.linkname ?? "") };
    if (header.type === "link") {
      const original = files.get(entryPath(name, header.linkname ?? ""));
      counter.add(original?.size ?? 0);
      return original
        ? { ...original, path }
        : unreadableFile(
            path,
            msg("file_hard_link_broken", "This is a link to a file that isn't in the archive."),
          );
    }
    const isSparse = Object.keys(header.pax ?? {}).some((key) => key.startsWith("GNU.sparse"));
    if (header.type !== "file" || isSparse)
      return unreadableFile(path, msg("file_not_regular", "This is not a regular file."));

    const position = spooled;
    // A larger file is not stored, because its skill will be refused.
    if (file.size <= LIMITS.fileBytes) {
      for await (const chunk of content as AsyncIterable<Uint8Array>) {
        await spool.appendFile(chunk);
        spooled += chunk.length;
      }
    }
    return { ...file, read: async () => (await spool.read(Buffer.alloc(file.size), { position })).buffer };
  }

  const entries = extract();
  async function readEntries(): Promise<void> {
    for await (const entry of entries) {
      const path = entryPath(name, entry.header.name);
      counter.add(entry.header.size);
      allowance += entry.header.size + MAX_OVERHEAD_BYTES.each;
      if (entry.header.type !== "directory" && !isIgnoredPath(path))
        files.set(path, await store(path, entry.header, entry));
      entry.resume();
    }
  }

  // Padding belongs to no entry but is still decompressed, so it needs its own limit.
  async function* capped(): AsyncIterable<Uint8Array> {
    for await (const chunk of stream) {
      if ((allowance -= chunk.length) < 0) throw new Error("It is mostly padding");
      yield chunk;
    }
  }

  const [reading, feeding] = await Promise.allSettled([
    readEntries(),
    pipeline(capped, entries as unknown as NodeJS.WritableStream),
  ]);
  for (const outcome of [reading, feeding]) if (outcome.status === "rejected") throw outcome.reason;
  return [...files.values()];
}
