import type { FileHandle } from "node:fs/promises";
import { crc32 } from "node:zlib";

import { getStreamAsBuffer } from "get-stream";
import yauzl from "yauzl";

import { reasonOf } from "@/lib/platform/errors/errors";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { invalidSkill } from "../invalid-skill";
import { entryPath, UploadCounter, tooManyFiles } from "./listing";
import { isIgnoredPath, type SourceFile } from "./source-file";

const NAMES_ARE_UTF8 = 0x800;
const [FILE_TYPE, SYMBOLIC_LINK] = [0o170000, 0o120000];

/** Lists an archive without unpacking it. Declared sizes can be trusted, because reading fails if one is wrong. */
export async function listZip(archive: FileHandle, name: string): Promise<SourceFile[]> {
  const zip = await yauzl.fromFdPromise(archive.fd, { decodeStrings: false });
  if (zip.entryCount > LIMITS.uploadFiles) throw tooManyFiles("upload", LIMITS.uploadFiles, name);
  const files: SourceFile[] = [];
  const counter = new UploadCounter(name);
  for await (const entry of zip.eachEntry()) {
    // macOS and `zip` write UTF-8 names without the flag that says so.
    const written = yauzl.getFileNameLowLevel(NAMES_ARE_UTF8, entry.fileNameRaw, entry.extraFields, false);
    const path = entryPath(name, written);
    const isKept = !written.endsWith("/") && !isIgnoredPath(path);
    counter.add(isKept ? entry.uncompressedSize : 0);
    const mode = entry.externalFileAttributes >>> 16;
    if (!isKept) continue;
    files.push({
      path,
      size: entry.uncompressedSize,
      executable: (mode & 0o100) !== 0,
      link: (mode & FILE_TYPE) === SYMBOLIC_LINK,
      read: () =>
        unpack(zip, entry).catch((error: unknown) => {
          throw invalidSkill(
            msg("file_extraction_failed", "{file} can't be extracted. {cause}", {
              file: path,
              cause: reasonOf(error),
            }),
          );
        }),
    });
  }
  return files;
}

async function unpack(zip: yauzl.ZipFile, entry: yauzl.Entry): Promise<Uint8Array> {
  if (entry.isEncrypted()) throw invalidSkill(msg("archive_encrypted", "The archive is password-protected."));
  const bytes = await getStreamAsBuffer(await zip.openReadStreamPromise(entry));
  if (crc32(bytes) !== entry.crc32) throw invalidSkill(msg("archive_damaged", "The archive is damaged."));
  return bytes;
}
