import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";

import { pack } from "tar-stream";

import type { SourceFile } from "./source-file";

/** Writes a tar.gz, which for many small files is several times quicker to make and to read than a zip. */
export async function packTar(files: SourceFile[], destination: string): Promise<void> {
  const tar = pack();
  async function addFiles(): Promise<void> {
    for (const { path, executable, read } of files) {
      const bytes = await read();
      await new Promise((written) =>
        tar.entry({ name: path, mode: executable ? 0o755 : 0o644 }, bytes, written),
      );
    }
    tar.finalize();
  }
  await Promise.all([
    addFiles(),
    pipeline(tar as AsyncIterable<unknown>, createGzip({ level: 3 }), createWriteStream(destination)),
  ]);
}
