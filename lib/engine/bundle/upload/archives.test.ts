import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync, gzipSync } from "node:zlib";

import fc from "fast-check";
import { describe, expect, test } from "vitest";

import { Refusal } from "@/lib/platform/errors/errors";
import { withTempFolder } from "@/lib/platform/temp-folder";
import { newFolder, opened, tarGz, zip } from "@/lib/testing/archives";
import { sourceFiles } from "@/lib/testing/files";

import { readBundle } from "../read-bundle";
import { listArchive } from "./archive";
import { findSkills } from "./find-skills";
import { listFolder } from "./folder";
import { packTar } from "./pack-tar";
import { packZip } from "./pack-zip";
import type { SourceFile } from "./source-file";

const pathsIn = (archive: Uint8Array) => opened(archive, async (files) => files.map((file) => file.path));
const firstSkill = async (files: SourceFile[]) => readBundle((await findSkills(files, "upload"))[0]!);

async function contentsOf(files: SourceFile[]) {
  const contents = [];
  for (const { path, executable, read } of files)
    contents.push({ path, executable, bytes: Buffer.from(await read()) });
  return contents;
}

describe.each([
  ["a zip", zip],
  ["a tar.gz", tarGz],
])("%s", (_, pack) => {
  test("as macOS, Windows or tar makes it loses only what tools leave behind", async () => {
    const archive = await pack({
      "./one/SKILL.md": "",
      "one/.DS_Store": "",
      "one/._SKILL.md": "",
      "one/.env": "KEY=secret",
      "one/cafe\u0301.txt": "",
      "two\\skill.yaml": "",
      "two/desktop.ini": "",
      "__MACOSX/one/._SKILL.md": "",
    });
    expect(await pathsIn(archive)).toEqual(["one/SKILL.md", "one/café.txt", "two/skill.yaml"]);
  });

  test.each(["../escape.txt", "/etc/escape.txt", "a/../../escape.txt", "..\\escape.txt", "C:/escape.txt"])(
    "with the path %s is refused",
    async (name) => {
      await expect(pathsIn(await pack({ "SKILL.md": "", [name]: "" }))).rejects.toThrow("points outside");
    },
  );

  test("that is damaged anywhere is refused, or read as it was", async () => {
    const files = {
      "SKILL.md": "Does a thing. ".repeat(50),
      "data.bin": Buffer.from(Array.from({ length: 900 }, (_, n) => (n * n) % 251)),
    };
    const archive = await pack(files);
    const originals = Object.values(files).map((content) => Buffer.from(content));
    const damage = fc.record({
      at: fc.nat(archive.length - 1),
      flip: fc.integer({ min: 1, max: 255 }),
      cut: fc.boolean(),
    });
    const property = fc.asyncProperty(damage, async ({ at, flip, cut }) => {
      const damaged = cut
        ? archive.subarray(0, at)
        : Buffer.from(archive).fill(archive[at]! ^ flip, at, at + 1);
      const outcome = await opened(damaged, contentsOf).catch((error: unknown) => error);
      return (
        outcome instanceof Refusal ||
        (outcome as { bytes: Buffer }[]).every(({ bytes }) => originals.some((each) => each.equals(bytes)))
      );
    });
    await expect(fc.assert(property, { seed: 1, numRuns: 300 })).resolves.toBeUndefined();
  });
});

test("any files come out of either kind of archive as they went in", async () => {
  const name = fc
    .string({
      unit: fc.constantFrom(..."abcXYZ09 _-#%门牌é😀".split(/(?:)/u)),
      minLength: 1,
      maxLength: 40,
      size: "medium",
    })
    .map((text) => `f${text}f`);
  const file = fc.record({
    path: fc.array(name, { minLength: 1, maxLength: 4 }).map((names) => names.join("/")),
    executable: fc.boolean(),
    bytes: fc.uint8Array({ maxLength: 1500, size: "max" }).map((bytes) => Buffer.from(bytes)),
  });
  const tarFile = path.join(newFolder(), "skills.tar.gz");
  const property = fc.asyncProperty(
    fc.uniqueArray(file, { selector: (each) => each.path, minLength: 1, maxLength: 6 }),
    async (files) => {
      const sources = files.map((each) => ({
        ...each,
        size: each.bytes.length,
        read: async () => new Uint8Array(each.bytes),
      }));
      await packTar(sources, tarFile);
      const zipped = new Uint8Array(await (await packZip(sources)).arrayBuffer());
      // Node compares bytes at once, and `toEqual` one key at a time.
      for (const archive of [fs.readFileSync(tarFile), zipped])
        assert.deepEqual(
          await opened(archive, contentsOf),
          files.map((each) => ({ ...each })),
        );
    },
  );
  await expect(fc.assert(property, { seed: 2, numRuns: 100 })).resolves.toBeUndefined();
});

test("what the system's tar makes of a folder has the folder's digest, hard links and long names included", async () => {
  const folder = newFolder({
    "SKILL.md": "Does a thing.",
    "run.sh": Uint8Array.of(0, 255, 10),
    [`${"长".repeat(60)}/notes.txt`]: "Text",
  });
  fs.chmodSync(path.join(folder, "run.sh"), 0o755);
  fs.linkSync(path.join(folder, "run.sh"), path.join(folder, "again.sh"));
  const direct = await firstSkill(await listFolder(folder));
  expect(direct.files.filter((file) => file.executable).map((file) => file.path)).toEqual([
    "again.sh",
    "run.sh",
  ]);
  for (const flags of ["-cz", "-c"]) {
    expect(
      (await opened(execFileSync("tar", [flags, "-f", "-", "."], { cwd: folder }), firstSkill)).digest,
    ).toBe(direct.digest);
  }
});

test("a zip's UTF-8 names are read without their flag, and a name in another encoding refuses its skill", async () => {
  const files = { "SKILL.md": "Text.", "门牌.txt": "" };
  expect(await pathsIn(await zip(files, { useUnicodeFileNames: false }))).toEqual(["SKILL.md", "门牌.txt"]);
  const encodeText = (name: string) =>
    name === "门牌.txt" ? Uint8Array.of(0xc3, 0xc5, 0xc5, 0xc6) : undefined;
  await expect(
    opened(await zip(files, { useUnicodeFileNames: false, encodeText }), firstSkill),
  ).rejects.toThrow("The file name is not UTF-8");
});

test("says so when it is no archive, has a password, or has no skill", async () => {
  for (const bytes of [Buffer.from("plain text"), Buffer.alloc(0), gzipSync("plain text")]) {
    await expect(pathsIn(bytes)).rejects.toThrow("upload.zip is damaged, or is not a zip or tar.gz");
  }
  await expect(
    opened(await zip({ "SKILL.md": "Text." }, { password: "made up" }), firstSkill),
  ).rejects.toThrow("is password-protected");
  await expect(firstSkill(sourceFiles({ "README.md": "" }))).rejects.toThrow("upload has no SKILL.md");
});

test("a truncated tar.gz is refused even if its error comes before the disk is ready", async () => {
  const file = path.join(
    newFolder({ "cut.tgz": (await tarGz({ "SKILL.md": "Text." })).subarray(0, 40) }),
    "cut.tgz",
  );
  const listing = withTempFolder(async (scratch) => {
    const slowly: typeof scratch.open = (...args) => sleep(200).then(() => scratch.open(...args));
    return listArchive(await scratch.open(file, "r"), "cut.tgz", { ...scratch, open: slowly });
  });
  await expect(listing).rejects.toThrow("is damaged");
});

describe("limits", () => {
  test("a zip is refused by its declared size, and a file that is larger than it declares", async () => {
    const archive = await zip({ "SKILL.md": "a".repeat(100_000) });
    const claiming = (size: number) => {
      const bytes = Buffer.from(archive);
      bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02", 0, "latin1") + 24);
      return bytes;
    };
    await expect(pathsIn(claiming(1_000_000_001))).rejects.toThrow("limit of 1 GB");
    await expect(opened(claiming(10), contentsOf)).rejects.toThrow("SKILL.md can't be extracted");
  });

  test("a tar is refused at the header that goes past the limit, before its content", async () => {
    const header = gunzipSync(await tarGz({ "huge.bin": "" })).subarray(0, 512);
    header.write((1_000_000_001).toString(8).padStart(11, "0"), 124);
    const checksum = header.fill(" ", 148, 156).reduce((sum, byte) => sum + byte, 0);
    header.write(checksum.toString(8).padStart(6, "0"), 148);
    await expect(pathsIn(gzipSync(header))).rejects.toThrow("limit of 1 GB");
  });

  test("a file that is too large in a tar refuses its own skill alone", async () => {
    const archive = await tarGz({
      "a/SKILL.md": "Text.",
      "a/big.bin": Buffer.alloc(50_000_001),
      "b/SKILL.md": "Sound.",
    });
    const outcomes = await opened(archive, async (files) =>
      Promise.allSettled((await findSkills(files, "upload")).map(readBundle)),
    );
    expect(outcomes).toMatchObject([{ reason: { code: "too_large" } }, { value: { description: "Sound." } }]);
  });
});

describe("links", () => {
  const link = (linkname: string) => ({ type: "symlink" as const, linkname });

  test("to a file or a folder in the upload become copies", async () => {
    const archive = await tarGz({
      "common/terms.md": "Terms",
      "a/SKILL.md": "Text.",
      "a/AGENTS.md": link("SKILL.md"),
      "a/references": link("../common"),
      "elsewhere/a": link("../a"),
    });
    const skills = await opened(archive, async (files) =>
      Promise.all((await findSkills(files, "upload")).map(readBundle)),
    );
    expect(
      skills.map(({ files }) => files.map(({ path, bytes }) => `${path}: ${Buffer.from(bytes).toString()}`)),
    ).toEqual([["AGENTS.md: Text.", "SKILL.md: Text.", "references/terms.md: Terms"]]);
  });

  test.each(["/etc/hostname", "../../outside", "link", ".", ".env", "missing"])(
    "to %s refuse the skill",
    async (target) => {
      const archive = await tarGz({ "a/SKILL.md": "Text.", "a/.env": "KEY=1", "a/link": link(target) });
      await expect(opened(archive, firstSkill)).rejects.toThrow("link: This symbolic link");
    },
  );

  test("out of a folder are never followed, and a skill that is only linked in gets a refusal", async () => {
    const [outside, tree] = [newFolder({ "SKILL.md": "Canary." }), newFolder({ "a/SKILL.md": "Text." })];
    fs.symlinkSync(path.join(outside, "SKILL.md"), path.join(tree, "a/notes.md"));
    fs.symlinkSync(outside, path.join(tree, "linked"));
    const outcomes = await Promise.allSettled(
      (await findSkills(await listFolder(tree), "tree")).map(readBundle),
    );
    expect(outcomes.map((outcome: any) => outcome.reason?.message.split(" points")[0])).toEqual([
      "notes.md: This symbolic link",
      "linked: This symbolic link",
    ]);
  });

  test("that multiply each other are stopped by the limit on files", async () => {
    const entries: Parameters<typeof tarGz>[0] = {
      "a/SKILL.md": "Text.",
      "a/all": link("../d0"),
      "d6/leaf": "",
    };
    for (let depth = 0; depth < 6; depth++)
      for (let n = 0; n < 30; n++) entries[`d${depth}/${n}`] = link(`../d${depth + 1}`);
    await expect(opened(await tarGz(entries), firstSkill)).rejects.toThrow("limit of 200,000 files");
  });
});
