import { BlobWriter, Uint8ArrayReader, ZipWriter } from "@zip.js/zip.js/index-native.js";

import type { SourceFile } from "./source-file";

export const zipOptionsFor = ({ executable }: { executable?: boolean }) => ({
  unixMode: executable ? 0o100755 : 0o100644,
});

/** For the browser's uploads. */
export async function packZip(files: SourceFile[], onPacked?: (count: number) => void): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"), { useWebWorkers: false });
  for (const [index, file] of files.entries()) {
    await writer.add(file.path, new Uint8ArrayReader(await file.read()), zipOptionsFor(file));
    onPacked?.(index + 1);
  }
  return writer.close();
}
