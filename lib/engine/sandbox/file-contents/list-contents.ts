// Opens a file that a run left, so that it can be searched for secrets. This runs outside the jail, on untrusted bytes.

import { setImmediate } from "node:timers/promises";
import { constants, createGunzip } from "node:zlib";

import { extract } from "tar-stream";
import yauzl from "yauzl";

import { LIMITS } from "@/lib/platform/limits";

import { listPdfParts } from "./pdf-parts";
import { PART_BYTES, type UnpackBudget, UnpackLimitError } from "./unpack-budget";

/** Null stands for a part that is encrypted or damaged, or a PDF stream with an unknown filter. */
type Parts = AsyncGenerator<Buffer | null>;

/** The first bytes of bzip2, xz, Zstandard, 7z and RAR files, in hex. */
const OTHER_ARCHIVE = /^(425a683\d314159|fd377a585a00|28b52ffd|377abcaf271c|526172211a07)/;

/** Anyone could open such an archive and read a secret in it, but the search can't. */
export class UnsupportedArchiveError extends UnpackLimitError {}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const XML_PIECE_BYTES = 1_000_000;

/** The file, and then everything inside it, one part at a time. Throws an UnpackLimitError past a limit. */
export async function* listContents(file: Buffer, budget: UnpackBudget, depth = 0): Parts {
  yield file;
  if (file.toString("latin1", 0, 5) === "<?xml") yield await textOfXml(file);
  if (OTHER_ARCHIVE.test(file.toString("hex", 0, 8))) throw new UnsupportedArchiveError();
  const listParts = chooseReader(file);
  if (!listParts) return;
  if (depth >= LIMITS.unpackedDepth) throw new UnpackLimitError();
  try {
    for await (const part of listParts(file, budget))
      if (part) yield* listContents(part, budget, depth + 1);
      else yield null;
  } catch (error) {
    yield asUnreadable(error);
  }
}

/** An Office document may split a word over several elements, and escapes some characters. */
async function textOfXml(file: Buffer): Promise<Buffer> {
  const text = file.toString("latin1");
  const pieces: Buffer[] = [];
  // In pieces, because a replacement holds all its matches in memory, and the worker has other things to do.
  for (let start = 0, end = 0; start < text.length; start = end) {
    if (start > 0) await setImmediate();
    const limit = start + XML_PIECE_BYTES;
    end = limit + text.slice(limit, limit + XML_PIECE_BYTES).indexOf(">") + 1;
    const piece = text.slice(start, end).replace(/<[^<>]*>/g, "");
    pieces.push(
      Buffer.from(
        piece.replace(/&(amp|lt|gt|quot|apos);/g, (_, name: string) => ENTITIES[name]!),
        "latin1",
      ),
    );
  }
  return Buffer.concat(pieces);
}

function asUnreadable(error: unknown): null {
  if (error instanceof UnpackLimitError) throw error;
  return null;
}

function chooseReader(file: Buffer): ((file: Buffer, budget: UnpackBudget) => Parts) | null {
  const start = file.toString("latin1", 0, 263);
  if (start.startsWith("\u001F\u008B")) return listGzipParts;
  if (start.startsWith("PK\u0003\u0004")) return listZipParts;
  if (start.startsWith("ustar\0", 257) || start.startsWith("ustar ", 257)) return listTarParts;
  return start.trimStart().startsWith("%PDF-") ? listPdfParts : null;
}

async function* listGzipParts(file: Buffer, budget: UnpackBudget): Parts {
  // With this flag, a file that was cut short gives what it has.
  yield await budget.read(createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }).end(file));
}

async function* listZipParts(file: Buffer, budget: UnpackBudget): Parts {
  // If it decoded the names, yauzl would stop at one such as "../a".
  const zip = await yauzl.fromBufferPromise(file, { decodeStrings: false, validateEntrySizes: false });
  for await (const entry of zip.eachEntry()) {
    // Entries may share their compressed bytes, and unpack to nothing.
    budget.spend(PART_BYTES + entry.compressedSize);
    yield await zip
      .openReadStreamPromise(entry)
      .then((stream) => budget.read(stream))
      .catch(asUnreadable);
  }
}

async function* listTarParts(file: Buffer, budget: UnpackBudget): Parts {
  const entries = extract();
  entries.end(file);
  for await (const entry of entries) yield await budget.read(entry as AsyncIterable<Buffer>);
}
