import { ZipWriter } from "@zip.js/zip.js/index-native.js";

import { type Chunks, toWebStream } from "@/lib/platform/files/content";

import { zipOptionsFor } from "./pack-zip";

interface StreamedFile {
  path: string;
  size: number;
  executable?: boolean;
  chunks: Chunks;
}

/** A zip that is made only as fast as it is read. */
export async function* streamZip(files: StreamedFile[]): AsyncGenerator<Uint8Array> {
  let output: TransformStreamDefaultController<Uint8Array>;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => void (output = controller),
  });
  async function addFiles(): Promise<void> {
    const writer = new ZipWriter(writable, { useWebWorkers: false });
    for (const file of files) {
      // Given no size, the library would write Zip64, which some programs can't open.
      const reader = { readable: toWebStream(file.chunks), size: file.size };
      await writer.add(file.path, reader, zipOptionsFor(file));
    }
    await writer.close();
  }
  addFiles().catch((error: unknown) => output.error(error));
  yield* readable;
}
