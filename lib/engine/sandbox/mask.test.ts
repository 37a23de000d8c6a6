import { randomBytes } from "node:crypto";
import { deflateSync, gzipSync } from "node:zlib";

import { expect, onTestFinished, test } from "vitest";

import { CHUNK_BYTES, inMemory } from "@/lib/platform/files/content";
import { LIMITS } from "@/lib/platform/limits";
import { tarGz, zip } from "@/lib/testing/archives";

import { Mask } from "./mask";
import { RunLog } from "./run-log";
import { secretObstacle } from "./secret-obstacle";

test.each(["api", "user", "admin"])("a secret is masked inside the Basic login of %s", (user) => {
  const login = Buffer.from(`${user}:made-up-secret-value`).toString("base64");
  expect(new Mask(["made-up-secret-value"]).text(login)).toMatch(/^[\w+/]{1,12}\[secret\][\w+/=]{0,4}$/);
});

function pdf(...streams: [filters: string, content: Buffer | string][]): Buffer {
  const objects = streams.flatMap(([filters, content], index) => [
    `${index + 1} 0 obj\n<< /Filter [${filters}] >>\nstream\n`,
    content,
    "\nendstream\nendobj\n",
  ]);
  return Buffer.concat(["%PDF-1.7\n", ...objects].map((part) => Buffer.from(part)));
}

const compressedPdf = (...streams: string[]) =>
  pdf(...streams.map((text): [string, Buffer] => ["/FlateDecode", deflateSync(text)]));

test.each([
  ["secret", "found"],
  ["public", "none"],
])("a %s word is searched for in UTF-16, nested archives and a PDF's text", async (word, result) => {
  const text = `made-up-${word}-value`;
  const docx = await zip({ "word/document.xml": `<?xml?><t>made-up-</t><t>${word}-value</t>` });
  // The font's code for a character is its place in ASCII, less 31.
  const codes = Array.from(Buffer.from(text), (byte) => (byte - 31).toString(16).padStart(4, "0")).join("");
  const files = {
    utf16: Buffer.from(text, "utf16le"),
    gzip: gzipSync(text),
    nested: await tarGz({ "a.zip": await zip({ "a.docx": docx }) }),
    kerned: compressedPdf(String.raw`BT [(made\055up) 20 (-${word})] TJ T* (-value) Tj ET`),
    font: compressedPdf(`BT <${codes}> Tj ET`, "1 beginbfrange <0001> <005f> <0020> endbfrange"),
    attached: pdf(["", docx]),
  };
  const mask = new Mask(["made-up-secret-value"]);
  for (const [name, file] of Object.entries(files))
    expect([name, await mask.searchFile(inMemory(file))]).toEqual([name, result]);
});

test("a PDF's stream in ASCII85 is read, as reportlab writes it", async () => {
  const file = pdf(["/ASCII85Decode /FlateDecode", "Garg^;:*BY9M*bd/^Q(E9eK$id4J#8.8A>l#g#t`%06I)dL&D~>"]);
  expect(await new Mask(["made-up-secret-value"]).searchFile(inMemory(file))).toBe("found");
});

test("an archive whose format can't be searched is not kept, also inside another", async () => {
  const xz = Buffer.from("fd377a585a000004", "hex");
  const log = new RunLog(new Mask(["made-up-secret-value"]));
  for (const file of [xz, await zip({ "a.xz": xz })])
    expect(await secretObstacle("a", inMemory(file), log)).toBe("unsupported");
  expect(await secretObstacle("a", inMemory(xz), new RunLog(new Mask()))).toBeNull();
});

test("a file past the limits is not kept, and one that can't be opened is kept with a notice", async () => {
  const { unpackedFileBytes, unpackedRunBytes } = LIMITS;
  Object.assign(LIMITS, { unpackedFileBytes: 100_000, unpackedRunBytes: 250_000 });
  onTestFinished(() => void Object.assign(LIMITS, { unpackedFileBytes, unpackedRunBytes }));
  const log = new RunLog(new Mask(["made-up-secret-value"]));
  const isKept = async (file: Buffer) => (await secretObstacle("a", inMemory(file), log)) === null;
  const nest = (depth: number): Buffer => (depth ? gzipSync(nest(depth - 1)) : Buffer.from("a"));
  const zeros = (size: number) => gzipSync(Buffer.alloc(size));

  expect([await isKept(nest(5)), await isKept(nest(6)), await isKept(zeros(100_001))]).toEqual([
    true,
    false,
    false,
  ]);
  expect(log.notices).toEqual([]);
  expect(await isKept(await zip({ a: "a" }, { password: "made-up", zipCrypto: true }))).toBe(true);
  expect(log.notices).toMatchObject([{ key: "file_not_fully_checked" }]);
  // The second of these passes the run's limit.
  expect([await isKept(zeros(80_000)), await isKept(zeros(80_001))]).toEqual([true, false]);
  expect(await new Mask().searchFile(inMemory(nest(6)))).toBe("none");
});

test("a file is searched in chunks, whose edges neither hide a secret nor make a word of part of one", async () => {
  const mask = new Mask(["made-up-密钥-value", "pin4321"]);
  const search = (before: number, text: string, encoding?: BufferEncoding) =>
    mask.searchFile(
      inMemory(
        Buffer.concat([Buffer.alloc(before, " "), Buffer.from(text, encoding), Buffer.alloc(20_000, " ")]),
      ),
    );
  // The places where a chunk ends, and where the text that is carried into the next one starts.
  for (const edge of [CHUNK_BYTES, CHUNK_BYTES - 8000, CHUNK_BYTES - 16_000])
    for (const before of [0, 1, 7, 8, 9].map((back) => edge - back)) {
      expect(await search(before, "made-up-密钥-value")).toBe("found");
      expect(await search(before, "pin4321", "utf16le")).toBe("found");
      expect([await search(before, "pin43210"), await search(before, "spin4321")]).toEqual(["none", "none"]);
    }
  const last = Buffer.concat([randomBytes(3 * CHUNK_BYTES), Buffer.from(" pin4321")]);
  expect(await mask.searchFile(inMemory(await tarGz({ "a.zip": await zip({ last }) })))).toBe("found");
});

test.each(["made-up-secret-value", "虚构的密码-made-up"])(
  "%s is found among bytes that are no text",
  async (secret) => {
    const around = (text: string) =>
      inMemory(Buffer.concat([Buffer.of(0xff, 0xe4), Buffer.from(text), Buffer.of(0x80)]));
    const mask = new Mask([secret]);
    expect([await mask.searchFile(around(secret)), await mask.searchFile(around(secret.slice(1)))]).toEqual([
      "found",
      "none",
    ]);
  },
);
