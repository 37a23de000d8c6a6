// Opens a file that a run left, so that it can be searched for secrets. This runs outside the jail, on untrusted bytes.

import { pipeline, Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";

import { extract } from "tar-stream";
import yauzl from "yauzl";

import { CHUNK_BYTES, chunksOf, type Content, inMemory } from "@/lib/platform/files/content";
import { type ContentStore, SpoolError } from "@/lib/platform/files/spool";
import { LIMITS } from "@/lib/platform/limits";

import { listPdfParts } from "./pdf-parts";
import { PART_BYTES, type UnpackBudget, UnpackLimitError } from "./unpack-budget";

/** Null stands for a part that is encrypted or damaged, or a PDF stream with an unknown filter. */
type Parts = AsyncGenerator<Content | null>;

interface Unpacking {
  budget: UnpackBudget;
  /** Takes what is unpacked. */
  spool: ContentStore;
}

/** The first bytes of bzip2, xz, Zstandard, 7z and RAR files, in hex. */
const OTHER_ARCHIVE = /^(425a683\d314159|fd377a585a00|28b52ffd|377abcaf271c|526172211a07)/;

/** Anyone could open such an archive and read a secret in it, but the search can't. */
export class UnsupportedArchiveError extends UnpackLimitError {}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
/** How much of a file tells its format. */
const HEAD_BYTES = 263;

/** The file, and then everything inside it, one part at a time. Throws an UnpackLimitError past a limit. */
export async function* listContents(file: Content, unpacking: Unpacking, depth = 0): Parts {
  yield file;
  const head = file.read(0, HEAD_BYTES);
  if (head.toString("latin1", 0, 5) === "<?xml") yield await unpacking.spool.add(textOfXml(file));
  if (OTHER_ARCHIVE.test(head.toString("hex", 0, 8))) throw new UnsupportedArchiveError();
  const listParts = chooseReader(head.toString("latin1"));
  if (!listParts) return;
  if (depth >= LIMITS.unpackedDepth) throw new UnpackLimitError();
  try {
    for await (const part of listParts(file, unpacking))
      if (part) yield* listContents(part, unpacking, depth + 1);
      else yield null;
  } catch (error) {
    yield asUnreadable(error);
  }
}

/** An Office document may split a word over several elements, and escapes some characters. */
function* textOfXml(file: Content): Generator<Buffer> {
  for (let start = 0, end = 0; start < file.size; start = end) {
    // A piece ends with a tag, if there is one nearby.
    const limit = start + CHUNK_BYTES;
    end = limit + file.read(limit, limit + CHUNK_BYTES).indexOf(">") + 1;
    const piece = file
      .read(start, end)
      .toString("latin1")
      .replace(/<[^<>]*>/g, "");
    yield Buffer.from(
      piece.replace(/&(amp|lt|gt|quot|apos);/g, (_, name: string) => ENTITIES[name]!),
      "latin1",
    );
  }
}

function asUnreadable(error: unknown): null {
  if (error instanceof UnpackLimitError || error instanceof SpoolError) throw error;
  return null;
}

function chooseReader(head: string): ((file: Content, unpacking: Unpacking) => Parts) | null {
  if (head.startsWith("\u001F\u008B")) return listGzipParts;
  if (head.startsWith("PK\u0003\u0004")) return listZipParts;
  if (head.startsWith("ustar\0", 257) || head.startsWith("ustar ", 257)) return listTarParts;
  return head.trimStart().startsWith("%PDF-") ? listPdf : null;
}

const toStream = (...range: Parameters<typeof chunksOf>) =>
  Readable.from(chunksOf(...range), { objectMode: false });

async function* listGzipParts(file: Content, { budget, spool }: Unpacking): Parts {
  // With this flag, a file that was cut short gives what it has.
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: CHUNK_BYTES });
  yield await spool.add(budget.count(pipeline(toStream(file), gunzip, () => {})));
}

class ZipSource extends yauzl.RandomAccessReader {
  constructor(private readonly file: Content) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return toStream(this.file, start, Math.min(end, this.file.size));
  }
}

async function* listZipParts(file: Content, { budget, spool }: Unpacking): Parts {
  // If it decoded the names, yauzl would stop at one such as "../a".
  const options = { decodeStrings: false, validateEntrySizes: false };
  const zip = await yauzl.fromRandomAccessReaderPromise(new ZipSource(file), file.size, options);
  for await (const entry of zip.eachEntry()) {
    // Entries may share their compressed bytes, and unpack to nothing.
    budget.spend(PART_BYTES + entry.compressedSize);
    yield await zip
      .openReadStreamPromise(entry)
      .then((stream) => spool.add(budget.count(stream)))
      .catch(asUnreadable);
  }
}

async function* listTarParts(file: Content, { budget, spool }: Unpacking): Parts {
  const entries = extract();
  pipeline(toStream(file), entries, () => {});
  for await (const entry of entries) yield await spool.add(budget.count(entry as AsyncIterable<Buffer>));
}

/** A PDF is read whole, since its objects refer to each other. */
async function* listPdf(file: Content, { budget }: Unpacking): Parts {
  for await (const part of listPdfParts(file.read(), budget)) yield part && inMemory(part);
}
