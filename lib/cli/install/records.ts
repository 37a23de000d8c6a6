// A skills folder has two records. The lockfile is for sharing, and says what should be there. The receipts say what
// was written on this machine, which is how an edit is told from a version that a colleague has since moved past.
import fs from "node:fs";
import path from "node:path";

import { z } from "zod";

import { SetupError } from "@/lib/base/errors";
import { decodeText } from "@/lib/base/text";
import { resolveFrom } from "@/lib/bundle/upload/paths";
import { skillId, versionNumber } from "@/lib/registry/skill-id";

import { LOCKFILE } from "./folders";

const RECEIPTS = ".skillyard-installed.json";

// Either file may have come from anyone, and must lead to nothing outside the folder.
const name = z.string().regex(/^[a-z0-9-]{1,64}$/);
const filePath = z.string().refine((file) => resolveFrom(".", file) === file && !file.includes("\\"));

const locked = z.object({
  skill: skillId,
  /** The version or label that was asked for. Without one, `update` follows the live version. */
  follows: z.string().optional(),
  version: versionNumber,
  digest: z.string(),
});
const receipt = z.object({ digest: z.string(), files: z.record(filePath, z.string()) });

export type Locked = z.output<typeof locked>;
export type Receipt = z.output<typeof receipt>;

class Records<Entry> {
  readonly entries: Map<string, Entry>;

  constructor(
    private readonly file: string,
    entry: z.ZodType<Entry>,
  ) {
    this.entries = new Map(fs.existsSync(file) ? this.#read(entry) : []);
  }

  #read(entry: z.ZodType<Entry>): [string, Entry][] {
    const text = decodeText(fs.readFileSync(this.file)) ?? "";
    try {
      return Object.entries(
        z.object({ format: z.literal(1), skills: z.record(name, entry) }).parse(JSON.parse(text)).skills,
      );
    } catch {
      const cause = /^<{7} /m.test(text)
        ? "has a merge conflict in it"
        : "is damaged, or is from a newer Skillyard";
      throw new SetupError(`${this.file} ${cause}. Nothing was changed.`);
    }
  }

  /** Null removes the entry. */
  set(key: string, entry: Entry | null): void {
    if (JSON.stringify(this.entries.get(key) ?? null) === JSON.stringify(entry)) return;
    if (entry) this.entries.set(key, entry);
    else this.entries.delete(key);
    const skills = Object.fromEntries([...this.entries].toSorted(([a], [b]) => (a < b ? -1 : 1)));
    replaceFile(this.file, `${JSON.stringify({ format: 1, skills }, null, 2)}\n`);
  }
}

/** Whole or not at all, and never through a link. */
export function replaceFile(file: string, content: string | Uint8Array, mode = 0o644): void {
  const draft = path.join(path.dirname(file), `.skillyard-${process.pid}.tmp`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, content, { mode, flag: "wx" });
  fs.renameSync(draft, file);
}

export function openRecords(folder: string) {
  return {
    folder,
    lock: new Records(path.join(folder, LOCKFILE), locked),
    receipts: new Records(path.join(folder, RECEIPTS), receipt),
  };
}

export type SkillsFolder = ReturnType<typeof openRecords>;
