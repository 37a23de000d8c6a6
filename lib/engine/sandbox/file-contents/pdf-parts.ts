// Finds a PDF's streams by scanning, without its table of objects. A search needs no pages, positions or order.

import { buffer } from "node:stream/consumers";
import { constants, createInflate } from "node:zlib";

import { decodeWithFont, readFontTable, readStrings } from "./pdf-text";
import { PART_BYTES, type UnpackBudget, UnpackLimitError } from "./unpack-budget";

const IMAGE = /\/Subtype\s*\/Image\b/;
/** Fonts, colour profiles, attachments and the table of objects. Their bytes are not PDF syntax. */
const BINARY = /\/(Length1|Type1C|CIDFontType0C|OpenType|Alternate|EmbeddedFile|XRef)\b/;

/** Each decoded stream, and then the text of all strings. Null stands for a part that can't be read. */
export async function* listPdfParts(file: Buffer, budget: UnpackBudget): AsyncGenerator<Buffer | null> {
  const source = file.toString("latin1");
  if (/\/Encrypt\s*(\d+\s+\d+\s+R|<<)/.test(source)) return yield null;
  const strings: string[][] = [];
  const fontTables = new Set<string>();
  const streamStart = />>\s*stream\r?\n?/g;
  let at = 0;
  while (streamStart.test(source)) {
    budget.spend(PART_BYTES);
    const before = source.slice(at, streamStart.lastIndex);
    const dictionary = before.slice(Math.max(before.lastIndexOf("endobj"), 0));
    const end = source.indexOf("endstream", streamStart.lastIndex);
    at = end < 0 ? source.length : end;
    // The line end before "endstream" is not part of the stream.
    const lineEnd = /\r?\n$/.exec(source.slice(at - 2, at))?.[0] ?? "";
    const encoded = file.subarray(streamStart.lastIndex, at - lineEnd.length);
    streamStart.lastIndex = at;
    strings.push(readStrings(before, budget));
    if (IMAGE.test(dictionary)) continue;

    const stream = await decodeStream(encoded, dictionary, budget);
    yield stream;
    if (!stream || BINARY.test(dictionary)) continue;
    const text = stream.toString("latin1");
    if (/beginbf(char|range)/.test(text)) fontTables.add(text);
    else strings.push(readStrings(text, budget));
  }
  const all = [...strings, readStrings(source.slice(at), budget)].flat();

  yield joinStrings(all, "latin1");
  // An embedded font has codes of its own. Trying every font on all the text spares finding out which is used where.
  for (const table of fontTables)
    yield joinStrings(decodeWithFont(all, readFontTable(table, budget), budget), "utf8");
}

/** Once apart, for a short secret that counts only as a whole word, and once together, for one that wraps to the next line. */
function joinStrings(strings: string[], encoding: BufferEncoding): Buffer {
  // The first line keeps the text from being taken for a file, if it starts like one.
  return Buffer.from(`text\n${strings.join("\n")}\n${strings.join("")}`, encoding);
}

async function decodeStream(
  encoded: Buffer,
  dictionary: string,
  budget: UnpackBudget,
): Promise<Buffer | null> {
  let bytes = encoded;
  try {
    for (const [, filter] of dictionary.matchAll(/\/(\w+)Decode\b/g)) {
      if (filter !== "Flate") budget.spend(bytes.length);
      if (filter === "Flate")
        bytes = await buffer(budget.count(createInflate({ finishFlush: constants.Z_SYNC_FLUSH }).end(bytes)));
      else if (filter === "ASCII85") bytes = fromAscii85(bytes, budget);
      else if (filter === "ASCIIHex") bytes = Buffer.from(bytes.toString("latin1").replace(/\s/g, ""), "hex");
      else return null;
    }
    return bytes;
  } catch (error) {
    if (error instanceof UnpackLimitError) throw error;
    return null;
  }
}

/** Five characters stand for four bytes, and "z" for four zeros. reportlab writes its streams like this. */
function fromAscii85(encoded: Buffer, budget: UnpackBudget): Buffer {
  budget.spend(encoded.length * 4);
  const text = encoded.toString("latin1").split("~", 1)[0]!.replace(/\s/g, "").replaceAll("z", "!!!!!");
  const bytes = Buffer.alloc(Math.ceil(text.length / 5) * 4);
  for (let at = 0; at < text.length; at += 5) {
    let value = 0;
    // The last group is filled up with the highest digit.
    for (let digit = at; digit < at + 5; digit++) value = value * 85 + (text.charCodeAt(digit) || 117) - 33;
    bytes.writeUInt32BE(value >>> 0, (at / 5) * 4);
  }
  return bytes.subarray(0, Math.floor((text.length * 4) / 5));
}
