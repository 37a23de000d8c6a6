// A version's folder in a plugin. It is made once, and every plugin and reader then shares it.

import { chunk, uniqBy } from "es-toolkit";
import pLimit from "p-limit";

import { MODES } from "@/lib/engine/bundle/git/objects";
import { portableSkillMd } from "@/lib/engine/bundle/portable";
import { INSTRUCTIONS_FILE } from "@/lib/engine/bundle/upload/listing";
import { openBlobs } from "@/lib/features/registry/shared/blobs";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { joinChunks } from "@/lib/platform/files/content";
import { groupBy } from "@/lib/platform/group-by";
import { createYielder } from "@/lib/platform/yielder";

import { isSafePath } from "./names";
import { ObjectWriter } from "./object-store";

/** Raise this after changing how a skill's folder is written, and readers get the new form at their next pull. */
const FORMAT = 1;
const VERSIONS_PER_BATCH = 100;

export interface SkillFolder {
  versionId: string;
  folder: string;
}

const keyOf = ({ versionId, folder }: SkillFolder) => `${FORMAT} ${versionId} ${folder}`;

/** So that readers who arrive together don't each do the same work. */
const oneAtATime = pLimit(1);

/** Makes those of the folders that are new, and returns a function that gives a folder's tree. */
export async function ensureSkillTrees(db: Db, folders: SkillFolder[]) {
  const trees = new Map<string, string>();
  const findMissing = async (wanted: SkillFolder[]) => {
    const rows = await db.$queryRaw<{ key: string; tree: string }[]>`
      SELECT key, tree FROM marketplace_folders WHERE key = ANY(${wanted.map(keyOf)})`;
    for (const { key, tree } of rows) trees.set(key, tree);
    return wanted.filter((each) => !trees.has(keyOf(each)));
  };
  for (const batch of chunk(await findMissing(uniqBy(folders, keyOf)), VERSIONS_PER_BATCH)) {
    await oneAtATime(async () => {
      const data = await writeFolders(db, await findMissing(batch));
      await db.marketplaceFolder.createMany({ data, skipDuplicates: true });
      for (const { key, tree } of data) trees.set(key, tree);
    });
  }
  return (folder: SkillFolder) => trees.get(keyOf(folder))!;
}

async function writeFolders(db: Db, folders: SkillFolder[]) {
  const ids = folders.map(({ versionId }) => versionId);
  const versions = await db.version.findMany({
    where: { id: { in: ids } },
    select: {
      id: true,
      skillId: true,
      number: true,
      digest: true,
      name: true,
      description: true,
      manifest: true,
    },
  });
  const everyFile = await db.$queryRaw<VersionFile[]>`
    SELECT version_id AS "versionId", path, hash, size, executable FROM version_files
    WHERE version_id = ANY(${ids}) ORDER BY path COLLATE "C"`;
  const writer = new ObjectWriter();
  const blobs = await addBlobs(db, writer, everyFile);
  const filesOf = groupBy(everyFile, ({ versionId }) => versionId);
  const yieldIfDue = createYielder();
  const written = [];
  for (const { versionId, folder } of folders.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1))) {
    const version = versions.find(({ id }) => id === versionId)!;
    const files = filesOf.get(versionId) ?? [];
    const own = files.find(({ path }) => INSTRUCTIONS_FILE.test(path));
    const ownBytes = own && blobs.instructions.get(own.hash);
    const skillMd = portableSkillMd({ ...version, folder, manifest: manifestOf(version) }, ownBytes);
    const others = files.filter(({ path }) => !INSTRUCTIONS_FILE.test(path.split("/")[0]!));
    const kept = others.filter(({ path }) => isSafePath(path));
    // The same receipt as `skillyard install` leaves, so that a hook can tell which version a folder holds.
    const receipt = {
      format: 1,
      skill: version.skillId,
      version: version.number,
      digest: version.digest,
      files: Object.fromEntries([
        ["SKILL.md", sha256(skillMd)],
        ...kept.map(({ path, hash }) => [path, hash]),
      ]),
      ...(kept.length < others.length && {
        omitted: others.map(({ path }) => path).filter((path) => !isSafePath(path)),
      }),
    };
    const tree = writer.addTree([
      skillMd === ownBytes
        ? { name: "SKILL.md", mode: modeOf(own!), id: blobs.ids.get(own!.hash)! }
        : writer.addFile({ path: "SKILL.md", content: skillMd }),
      writer.addFile({ path: ".skillyard-installed.json", content: `${JSON.stringify(receipt, null, 2)}\n` }),
      ...kept.map((file) => ({ name: file.path, mode: modeOf(file), id: blobs.ids.get(file.hash)! })),
    ]);
    written.push({ key: keyOf({ versionId, folder }), tree });
    await yieldIfDue();
  }
  await writer.save(db);
  return written;
}

type VersionFile = { versionId: string; path: string; hash: string; size: number; executable: boolean };

const modeOf = ({ executable }: VersionFile) => (executable ? MODES.executable : MODES.file);

/** Reads each file once to work out git's id for it. Only the instructions stay in memory. */
async function addBlobs(db: Db, writer: ObjectWriter, files: VersionFile[]) {
  const wanted = new Set(files.filter(({ path }) => INSTRUCTIONS_FILE.test(path)).map(({ hash }) => hash));
  const ids = new Map<string, string>();
  const instructions = new Map<string, Uint8Array>();
  for await (const { hash, chunks } of openBlobs(db, files)) {
    const bytes = await joinChunks(chunks);
    ids.set(hash, writer.addStoredBlob(hash, bytes));
    if (wanted.has(hash)) instructions.set(hash, bytes);
  }
  return { ids, instructions };
}
