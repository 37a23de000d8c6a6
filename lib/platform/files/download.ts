import { z } from "zod";

import { type Chunks, joinChunks } from "./content";

/** The size is unknown for an archive that is made as it is sent. */
export interface FileStream {
  size?: number;
  chunks: Chunks;
}

export const streamOf = (bytes: Uint8Array) => ({ size: bytes.length, chunks: [bytes] });

/** A file that an operation returns. It is read once, as it is sent. */
export class Download {
  readonly size?: number;
  readonly chunks: Chunks;

  constructor(
    readonly name: string,
    { size, chunks }: FileStream,
    /** The default keeps a browser from showing an HTML file that a skill wrote. */
    readonly type = "application/octet-stream",
  ) {
    this.size = size;
    this.chunks = chunks;
  }

  async bytes(): Promise<Buffer> {
    return Buffer.from(await joinChunks(this.chunks));
  }

  async text(): Promise<string> {
    return String(await this.bytes());
  }
}

export const download = z.instanceof(Download);
