import type { FileHandle } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

import { Refusal } from "@/lib/platform/errors/errors";
import { LIMITS, tooLarge } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import type { TempFolder } from "@/lib/platform/temp-folder";

import { invalidSkill } from "../invalid-skill";
import type { SourceFile } from "./source-file";
import { listTar } from "./tar";
import { listZip } from "./zip";

/** Lists a zip or a tar.gz, detected by content and not by name. The files can be read until the temporary folder is removed. */
export async function listArchive(
  archive: FileHandle,
  name: string,
  scratch: TempFolder,
): Promise<SourceFile[]> {
  if ((await archive.stat()).size > LIMITS.uploadBytes) throw tooLarge("file", LIMITS.uploadBytes, name);
  const start = (await archive.read(Buffer.alloc(512), { position: 0 })).buffer.toString("latin1");
  const isGzip = start.startsWith("\x1F\x8B");
  // Safari decompresses a downloaded tar.gz into a plain tar.
  const isTar = isGzip || start.startsWith("ustar", 257);
  try {
    if (!isTar) return await listZip(archive, name);
    const bytes = archive.createReadStream({ start: 0, autoClose: false });
    // `listTar` gets stream errors while it reads. An error before or after that must not crash the process.
    const unpacked = isGzip ? pipeline(bytes, createGunzip({ chunkSize: 256 * 1024 }), () => {}) : bytes;
    return await listTar(
      unpacked.on("error", () => {}),
      name,
      await scratch.open("spool", "a+"),
    );
  } catch (error) {
    // A system error, such as a full disk, doesn't mean that the archive is damaged.
    if (error instanceof Refusal || (error instanceof Error && "syscall" in error)) throw error;
    throw invalidSkill(
      msg("archive_invalid", "{name} is damaged, or is not a zip or tar.gz archive.", { name }),
    );
  }
}

/** Streams an upload to disk, and stops as soon as it exceeds the limit. */
export async function receiveArchive(
  stream: ReadableStream<Uint8Array>,
  name: string,
  scratch: TempFolder,
): Promise<FileHandle> {
  const file = await scratch.open("upload", "a+");
  const reader = stream.getReader();
  for (let bytes = 0; ;) {
    const { done, value } = await reader.read().catch(() => {
      throw new Refusal(
        "bad_request",
        msg("upload_interrupted", "The upload of {name} was interrupted. Try again.", { name }),
      );
    });
    if (done) return file;
    if ((bytes += value.length) > LIMITS.uploadBytes) throw tooLarge("file", LIMITS.uploadBytes, name);
    await file.appendFile(value);
  }
}
