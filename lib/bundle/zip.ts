import {
  BlobReader,
  BlobWriter,
  type FileEntry,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/index-native.js";

import { messageOf, Refusal } from "@/lib/base/errors";
import { LIMITS, tooLarge } from "@/lib/base/limits";

import { isClutter, type SourceFile } from "./source-file";

const utf8 = new TextDecoder();

/** Lists an archive without unpacking it. Declared sizes can be trusted: reading fails where one is false. */
export async function listZip(archive: Blob, name: string): Promise<SourceFile[]> {
  const reader = new ZipReader(new BlobReader(archive), {
    useWebWorkers: false,
    checkCrc32: true,
    decodeText: (bytes) => utf8.decode(bytes),
    // Windows PowerShell writes backslashes, and `zip` writes "./" when it is given one.
    normalizeFilename: (path) =>
      path
        .replaceAll("\\", "/")
        .replace(/^(\.\/)+(?=.)/, "")
        .normalize(),
    filenameValidation: "tolerant",
  });
  const files: SourceFile[] = [];
  let entries = 0;
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      if (++entries > LIMITS.uploadFiles) break;
      if (!entry.directory && !isClutter(entry.filename)) files.push(toSourceFile(entry));
    }
  } catch {
    throw new Refusal("invalid_skill", `${name} is not a zip archive, or it is damaged.`);
  }
  checkUploadSize(name, files, entries);
  for (const { path } of files) checkPath(name, path);
  return files;
}

/** Zips a folder's files for upload, leaving out clutter. */
export async function packSkills(folderFiles: SourceFile[], name: string): Promise<Blob> {
  const files = folderFiles.filter((file) => !isClutter(file.path));
  checkUploadSize(name, files, files.length);
  const writer = new ZipWriter(new BlobWriter("application/zip"), { useWebWorkers: false });
  for (const file of files) {
    const unixMode = file.link ? 0o120777 : file.executable ? 0o100755 : 0o100644;
    await writer.add(file.path, new Uint8ArrayReader(await file.read()), { unixMode });
  }
  return writer.close();
}

function checkUploadSize(name: string, files: SourceFile[], entries: number): void {
  if (entries > LIMITS.uploadFiles) {
    const limit = LIMITS.uploadFiles.toLocaleString("en");
    throw new Refusal("too_large", `${name} has more than ${limit} files, which is the limit.`);
  }
  if (files.reduce((sum, file) => sum + file.size, 0) > LIMITS.uploadUnpackedBytes) {
    throw tooLarge(`${name}, unpacked,`, LIMITS.uploadUnpackedBytes);
  }
}

function checkPath(name: string, path: string): void {
  const refuse = (cause: string) => new Refusal("invalid_skill", `${name}: ${JSON.stringify(path)} ${cause}`);
  if (path.includes("\uFFFD")) {
    throw refuse("is not a UTF-8 file name. Unpack the archive and publish the folder instead.");
  }
  const parts = path.split("/");
  if (/^[a-z]:/i.test(path) || parts.some((part) => ["", ".", ".."].includes(part))) {
    throw refuse("points outside the archive's own folders.");
  }
  if (/\p{Cc}/u.test(path)) throw refuse("has a control character in its name.");
  const bytesIn = (text: string) => new TextEncoder().encode(text).length;
  if (bytesIn(path) > 1024 || parts.some((part) => bytesIn(part) > 255)) {
    throw refuse("is too long: a name may have 255 bytes, and a path 1,024.");
  }
}

function toSourceFile(entry: FileEntry): SourceFile {
  return {
    path: entry.filename,
    size: entry.uncompressedSize,
    executable: entry.executable,
    link: entry.symlink,
    read: () =>
      entry.getData(new Uint8ArrayWriter()).catch((error: unknown) => {
        const cause = entry.encrypted ? "the archive needs a password" : messageOf(error);
        throw new Refusal("invalid_skill", `${entry.filename} can't be unpacked: ${cause}.`);
      }),
  };
}
