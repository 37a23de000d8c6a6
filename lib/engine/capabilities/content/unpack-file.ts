import { gunzipSync } from "node:zlib";

import { getStreamAsBuffer } from "get-stream";
import yauzl from "yauzl";

import { LIMITS } from "@/lib/platform/limits";

/** The contents of a zip, Office or gzip file. Any other file, and one that can't be unpacked, is given as it is. */
export function unpackFile(file: Uint8Array): ReturnType<typeof unpack> {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length);
  return unpack(bytes).catch(() => [["", bytes]]);
}

async function unpack(bytes: Buffer): Promise<(readonly [name: string, content: Buffer])[]> {
  if (bytes.readUInt16BE() === 0x1f8b)
    return [["gzip", gunzipSync(bytes, { maxOutputLength: LIMITS.runFileBytes })]];
  if (bytes.toString("latin1", 0, 2) !== "PK") return [["", bytes]];
  const zip = await yauzl.fromBufferPromise(bytes);
  const entries: [string, Buffer][] = [];
  let bytesLeft: number = LIMITS.runFileBytes;
  for await (const entry of zip.eachEntry()) {
    const content = await getStreamAsBuffer(await zip.openReadStreamPromise(entry), { maxBuffer: bytesLeft });
    bytesLeft -= content.length;
    entries.push([`zip ${entry.fileName}`, content]);
  }
  return entries;
}
