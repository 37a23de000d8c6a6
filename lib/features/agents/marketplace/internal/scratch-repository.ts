// git works on a repository that is made for one request, and holds only objects that this request may be sent.

import fs from "node:fs/promises";
import path from "node:path";

import type { Git } from "@/lib/engine/bundle/git/git-program";
import { encodeLoose, encodePack, type GitObject, objectId } from "@/lib/engine/bundle/git/objects";
import type { Db } from "@/lib/platform/database/database";

import { readObjects } from "./object-store";

/** The repository lacks most of what the other side has. git accepts that, if it doesn't look there for deltas. */
export const PARTIAL_PACKING = {
  "pack.window": "0",
  "pack.useSparse": "false",
  "pack.threads": "1",
  "core.fsync": "none",
};

/** An empty repository with no settings or hooks. Quicker than `git init`, which would be most of a pull's time. */
export async function initRepository(folder: string): Promise<void> {
  await fs.mkdir(path.join(folder, "objects/pack"), { recursive: true });
  await fs.mkdir(path.join(folder, "refs/heads"), { recursive: true });
  await fs.writeFile(path.join(folder, "HEAD"), "ref: refs/heads/main\n");
}

export async function setMainBranch(folder: string, commit: GitObject): Promise<void> {
  const id = objectId(commit);
  await fs.mkdir(path.join(folder, "objects", id.slice(0, 2)));
  await fs.writeFile(path.join(folder, "objects", id.slice(0, 2), id.slice(2)), encodeLoose(commit));
  await fs.writeFile(path.join(folder, "refs/heads/main"), `${id}\n`);
}

/** Streams objects from Postgres into the repository, after any that are given whole. */
export async function importObjects(db: Db, git: Git, ids: string[], given: GitObject[] = []): Promise<void> {
  async function* objects() {
    yield* given;
    yield* readObjects(db, ids);
  }
  await git.run(["index-pack", "--stdin"], encodePack(given.length + ids.length, objects()));
}
