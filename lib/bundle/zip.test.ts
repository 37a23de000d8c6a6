import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js/index-native.js";
import { expect, onTestFinished, test } from "vitest";

import { findSkills } from "./find-skills";
import { listFolder } from "./folder";
import { readBundle } from "./read-bundle";
import { listZip, packSkills } from "./zip";

async function zip(files: Record<string, string>, options = {}): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter(), { useWebWorkers: false, ...options });
  for (const [name, content] of Object.entries(files)) await writer.add(name, new TextReader(content));
  return writer.close();
}

async function layoutOf(archive: Blob) {
  const skills = findSkills(await listZip(archive, "upload.zip"), "upload.zip");
  return Object.fromEntries(skills.map((skill) => [skill.folderName, skill.files.map((file) => file.path)]));
}

/** Overwrites the first entry's unpacked size in the central directory. */
async function claimingSize(archive: Blob, size: number): Promise<Blob> {
  const bytes = Buffer.from(await archive.arrayBuffer());
  bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02", 0, "latin1") + 24);
  return new Blob([bytes]);
}

test("finds skills at the top, in a wrapping folder and side by side, without what tools leave behind", async () => {
  expect(await layoutOf(await zip({ "SKILL.md": "", "a/b.txt": "" }))).toEqual({
    upload: ["SKILL.md", "a/b.txt"],
  });
  const archive = await zip({
    "repo/README.md": "",
    "repo/one/SKILL.md": "",
    "repo/one/.DS_Store": "",
    "repo/one/.env": "KEY=secret",
    "repo/one/templates/SKILL.md": "",
    "repo\\two\\skill.yaml": "",
    "__MACOSX/repo/one/._SKILL.md": "",
  });
  expect(await layoutOf(archive)).toEqual({ one: ["SKILL.md", "templates/SKILL.md"], two: ["skill.yaml"] });
});

test("reads UTF-8 names that the archive doesn't flag, and refuses others rather than garble them", async () => {
  const files = { "SKILL.md": "", "门牌.txt": "" };
  expect(await layoutOf(await zip(files, { useUnicodeFileNames: false }))).toEqual({
    upload: ["SKILL.md", "门牌.txt"],
  });
  const encodeText = (name: string) =>
    name === "门牌.txt" ? Uint8Array.of(0xc3, 0xc5, 0xc5, 0xc6) : undefined;
  await expect(layoutOf(await zip(files, { useUnicodeFileNames: false, encodeText }))).rejects.toThrow(
    "is not a UTF-8 file name",
  );
});

test.each(["../escape.txt", "/etc/escape.txt", "a/../../escape.txt", "C:/escape.txt"])(
  "refuses the path %s",
  async (name) => {
    await expect(layoutOf(await zip({ "SKILL.md": "", [name]: "" }))).rejects.toThrow("points outside");
  },
);

test("says so when it is no zip, or has no skill", async () => {
  await expect(layoutOf(new Blob(["plain text"]))).rejects.toThrow("upload.zip is not a zip archive");
  await expect(layoutOf(await zip({ "README.md": "" }))).rejects.toThrow("upload.zip has no SKILL.md");
});

test("refuses an archive by its declared size, and a file that is larger than it declares", async () => {
  const archive = await zip({ "SKILL.md": "a".repeat(100_000) });
  await expect(listZip(await claimingSize(archive, 1_000_000_001), "upload.zip")).rejects.toThrow(
    "larger than 1 GB",
  );
  const [understated] = await listZip(await claimingSize(archive, 10), "upload.zip");
  await expect(understated!.read()).rejects.toThrow("SKILL.md can't be unpacked");
});

test("a packed folder keeps its bytes and executable bits, and a link in it is refused, not followed", async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-folder-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, "SKILL.md"), "Does a thing.");
  fs.writeFileSync(path.join(folder, "run.sh"), Uint8Array.of(0, 255, 10), { mode: 0o755 });
  const roundTrip = async () => {
    const packed = await packSkills(await listFolder(folder), "folder");
    return readBundle(findSkills(await listZip(packed, "folder"), "folder")[0]!);
  };

  const { files } = await roundTrip();
  expect(files.map((file) => [file.path, file.executable])).toEqual([
    ["SKILL.md", false],
    ["run.sh", true],
  ]);
  expect([...files[1]!.bytes]).toEqual([0, 255, 10]);
  fs.symlinkSync(import.meta.filename, path.join(folder, "outside"));
  await expect(roundTrip()).rejects.toThrow("outside is a symbolic link");
});
