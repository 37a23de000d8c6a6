// Keeps a large catalog's index in the data folder, so that a start needn't read every skill's text again. It is only a
// cache: an entry is found by a digest of what was indexed, and a file that another build wrote is ignored.

import fs from "node:fs/promises";
import path from "node:path";
import v8 from "node:v8";

import { sortBy } from "es-toolkit";

import type { SavedIndex } from "@/lib/engine/matching/saved-index";
import { SkillIndex } from "@/lib/engine/matching/skill-index";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { readSettings } from "@/lib/platform/settings/settings";

interface IndexFile {
  build: string;
  /** By slot. */
  digests: string[];
  saved: SavedIndex;
}

const locate = () => path.join(/* turbopackIgnore: true */ readSettings().home, "catalog-index");

/** A digest of this build's source. */
const readBuild = () =>
  fs.readFile(path.join(/* turbopackIgnore: true */ PACKAGE_ROOT, "dist/cli/.built"), "utf8");

/** The stored index, and its slots by their entries' digests. Null if there is no usable file. */
export async function readIndexFile(): Promise<{ index: SkillIndex; slots: Map<string, number> } | null> {
  try {
    const { build, digests, saved } = v8.deserialize(
      await fs.readFile(/* turbopackIgnore: true */ locate()),
    ) as IndexFile;
    if (build === (await readBuild()))
      return {
        index: SkillIndex.restore(saved),
        slots: new Map(digests.map((digest, slot) => [digest, slot])),
      };
  } catch {
    // It is missing or damaged.
  }
  return null;
}

/** Leaves out the index's other entries: earlier versions, and drafts. */
export async function writeIndexFile(
  index: SkillIndex,
  entries: { slot: number; indexed: string }[],
): Promise<void> {
  const [file, kept] = [locate(), sortBy(entries, ["slot"])];
  const contents: IndexFile = {
    build: await readBuild(),
    digests: kept.map(({ indexed }) => indexed),
    saved: await index.save(kept.map(({ slot }) => slot)),
  };
  // A web server and a worker may both write it.
  const draft = `${file}.${process.pid}`;
  try {
    await fs.writeFile(draft, v8.serialize(contents), { mode: 0o600, flush: true });
    await fs.rename(draft, file);
  } finally {
    await fs.rm(draft, { force: true });
  }
}
