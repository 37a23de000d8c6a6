// Each reader has a straight line of commits, which gains one when they ask and what they may have has changed.

import { type GitObject, objectId } from "@/lib/engine/bundle/git/objects";
import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import type { Person } from "@/lib/platform/kernel/actor";

import { currentTree } from "./marketplace-tree";

export interface Commit {
  reader: string;
  /** From 1. */
  number: number;
  id: string;
  parent: string | null;
  tree: string;
  at: Date;
}

/** A person's tokens share a history, so that one can replace another, unless they are limited to different namespaces. */
function readerOf({ id, token }: Person): string {
  const namespaces = [...new Set(token?.namespaces)].toSorted();
  return namespaces.length > 0 ? `${id} ${sha256(namespaces.join()).slice(0, 24)}` : id;
}

/** Commits are stored by their parts, so any change to this text would change their ids and break every clone. */
export function encodeCommit({ tree, parent, at }: Pick<Commit, "tree" | "parent" | "at">): GitObject {
  const signature = `Skillyard <marketplace@skillyard.invalid> ${Math.floor(at.getTime() / 1000)} +0000`;
  const headers = [
    `tree ${tree}`,
    parent && `parent ${parent}`,
    `author ${signature}`,
    `committer ${signature}`,
  ];
  return { type: "commit", bytes: Buffer.from(`${headers.filter(Boolean).join("\n")}\n\nUpdate skills\n`) };
}

/** The person's newest commit, which is added first if need be. */
export async function advanceHistory(db: Db, person: Person): Promise<Commit> {
  const reader = readerOf(person);
  for (;;) {
    // In this order, so that a commit never shows an older catalog than its parent does.
    const head = await db.marketplaceCommit.findFirst({ where: { reader }, orderBy: { number: "desc" } });
    const tree = await currentTree(db, person);
    if (head?.tree === tree && !head.isRestored) return head;
    // Servers' clocks differ, and git expects no commit to be older than its parent.
    const at = new Date(Math.max(Date.now(), head?.at.getTime() ?? 0));
    const parts = { tree, parent: head?.id ?? null, at };
    const commit = { ...parts, reader, number: (head?.number ?? 0) + 1, id: objectId(encodeCommit(parts)) };
    const { count } = await db.marketplaceCommit.createMany({ data: commit, skipDuplicates: true });
    // Otherwise another pull was first.
    if (count > 0) return commit;
  }
}
