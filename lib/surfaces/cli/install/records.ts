// The lockfile says which skills a folder should have. A receipt lists the files that were installed, to tell a local
// edit from an older version. It is stored in the skill's folder, so that both are copied and committed together.

import fs from "node:fs";
import path from "node:path";

// The full Zod would slow the start of every agent session that updates its skills.
import * as z from "zod/mini";

import { resolveFrom } from "@/lib/engine/bundle/upload/paths";
import { SetupError } from "@/lib/platform/errors/errors";
import { decodeText } from "@/lib/platform/text/text";

import { LOCKFILE } from "./folders";

export const RECEIPT = ".skillyard-installed.json";

// Both files are untrusted, so no name or path in them may lead outside the folder.
export const folderName = z.string().check(z.regex(/^[a-z0-9-]{1,64}$/));
export const isInnerPath = (file: string) =>
  file !== "." && resolveFrom(".", file) === file && !file.includes("\\");

const id = z.string().check(z.regex(/^[a-z0-9_-]{1,64}\/[a-z0-9-]{1,200}$/));
const version = z.string().check(z.regex(/^[\w.+-]{1,256}$/));
const digest = z.string().check(z.maxLength(100));

const lockEntry = z.object({
  skill: id,
  /** The version or label that was asked for. Without one, `update` follows the live version. */
  follows: z.optional(version),
  version,
  digest,
  /** False if the skill is here only for a collection, or for a skill that needs it. */
  byName: z.optional(z.literal(false)),
  collections: z.optional(z.array(id)),
  needs: z.optional(z.array(id)),
});
const format = z.literal(1);
const lockfile = z.object({
  format,
  collections: z.optional(z.array(id)),
  skills: z.record(folderName, lockEntry),
});
const receipt = z.object({
  format,
  skill: id,
  version,
  digest,
  /** Tells the server that the copy came from. Receipts from 0.1.0 have none. */
  versionId: z.optional(z.string()),
  files: z.record(z.string().check(z.refine(isInnerPath)), z.string()),
});

export type LockEntry = z.output<typeof lockEntry>;
export type InstallReceipt = z.output<typeof receipt>;
export type ExactVersion = Pick<LockEntry, "skill" | "version" | "digest">;

export const referenceOf = ({ skill, version }: ExactVersion) => `${skill}@${version}`;

export const isSameVersion = (a: ExactVersion | undefined, b: ExactVersion) =>
  a?.skill === b.skill && a.version === b.version && a.digest === b.digest;

function readLockfile(file: string): Omit<z.output<typeof lockfile>, "format"> {
  if (!fs.existsSync(file)) return { skills: {} };
  const text = decodeText(fs.readFileSync(file)) ?? "";
  try {
    return lockfile.parse(JSON.parse(text));
  } catch {
    const cause = /^<{7} /m.test(text)
      ? "has a merge conflict in it"
      : "is damaged, or is from a newer Skillyard";
    throw new SetupError(`${file} ${cause}. Nothing was changed.`);
  }
}

/** A damaged receipt counts as none, so the folder's files count as the user's own. */
function readReceipt(skillFolder: string): InstallReceipt | null {
  try {
    return receipt.parse(JSON.parse(decodeText(fs.readFileSync(path.join(skillFolder, RECEIPT))) ?? ""));
  } catch {
    return null;
  }
}

export const toRecord = (fields: object) => `${JSON.stringify({ format: 1, ...fields }, null, 2)}\n`;

/** A skills folder's records. Both maps are keyed by the name of each skill's folder. */
export class SkillsFolder {
  readonly locked: Map<string, LockEntry>;
  readonly receipts = new Map<string, InstallReceipt>();
  readonly collections: Set<string>;
  #saved: string;

  constructor(readonly folder: string) {
    const { skills, collections } = readLockfile(this.pathOf(LOCKFILE));
    this.locked = new Map(Object.entries(skills));
    this.collections = new Set(collections);
    this.#saved = this.#toLockfile();
    for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
      const found = readReceipt(this.pathOf(name));
      if (found) this.receipts.set(name, found);
    }
  }

  pathOf(name: string): string {
    return path.join(this.folder, name);
  }

  /** Skills that are installed but no longer in the lockfile. */
  findUnlocked(): [string, InstallReceipt][] {
    return [...this.receipts].filter(([name]) => !this.locked.has(name));
  }

  /** The locked skills that were installed by name or are in a collection, and those that they need. */
  findWanted(): Set<string> {
    const entries = [...this.locked.values()];
    const needsOf = new Map(entries.map(({ skill, needs }) => [skill, needs]));
    const roots = entries.filter(({ byName, collections }) => byName !== false || collections?.length);
    const wanted = new Set(roots.map(({ skill }) => skill));
    for (const skill of wanted) for (const need of needsOf.get(skill) ?? []) wanted.add(need);
    return wanted;
  }

  /** Writes the lockfile, if it has changed. */
  save(): void {
    const text = this.#toLockfile();
    if (text !== this.#saved) replaceFile(this.pathOf(LOCKFILE), text, workFolderOf(this.folder));
    this.#saved = text;
  }

  #toLockfile(): string {
    const listed = (ids: Iterable<string> = []) => ([...ids].length > 0 ? [...ids].toSorted() : undefined);
    const skills = [...this.locked]
      .toSorted(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { skill, follows, version, digest, byName, collections, needs }]) => [
        name,
        { skill, follows, version, digest, byName, collections: listed(collections), needs: listed(needs) },
      ]);
    return toRecord({ collections: listed(this.collections), skills: Object.fromEntries(skills) });
  }
}

/** Where files wait until they are complete. Agents skip hidden folders, and the next command clears it. */
export const workFolderOf = (folder: string) => path.join(folder, ".skillyard-work");

/** Writes atomically, and never through a symlink. */
export function replaceFile(file: string, content: string | Uint8Array, work: string, mode = 0o644): void {
  const temporary = path.join(work, ".file");
  for (const each of [work, path.dirname(file)]) fs.mkdirSync(each, { recursive: true });
  fs.writeFileSync(temporary, content, { mode, flag: "wx" });
  fs.renameSync(temporary, file);
}
