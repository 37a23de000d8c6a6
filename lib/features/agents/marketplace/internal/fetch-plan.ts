// Reads just enough of a git request to know which of the reader's objects git will need to answer it.

import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

import type { Commit } from "./history";
import { listObjects } from "./object-store";

export interface FetchPlan {
  commits: Commit[];
  /** The ids of trees and files. */
  objects: string[];
  /** Whether the client has a commit to build on, so that little is sent. */
  isIncremental: boolean;
}

export const invalidGitRequest = () =>
  new Refusal("bad_request", msg("git_request_invalid", "This is not a valid git request."));

/** The request's lines, without the empty packets that end its sections. */
export function readPacketLines(request: Uint8Array): string[] {
  const text = Buffer.from(request).toString("latin1");
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const digits = text.slice(start, start + 4);
    const length = /^[0-9a-f]{4}$/i.test(digits) ? Number.parseInt(digits, 16) : Infinity;
    if (start + length > text.length) throw invalidGitRequest();
    if (length > 4) lines.push(text.slice(start + 4, start + length).trimEnd());
    start += Math.max(length, 4);
  }
  return lines;
}

/** Null if the request asks for none of this reader's commits. Ids from any other history are as unknown as made-up ones. */
export async function planFetch(db: Db, head: Commit, lines: string[]): Promise<FetchPlan | null> {
  const valuesOf = (word: string) =>
    lines.filter((line) => line.startsWith(`${word} `)).map((line) => line.split(" ")[1]!);
  const numbersOf = async (word: string) => {
    const ids = valuesOf(word).filter((id) => /^[0-9a-f]{40}$/.test(id));
    if (ids.length === 0) return [];
    const found = await db.$queryRaw<{ number: number }[]>`
      SELECT number FROM marketplace_commits WHERE reader = ${head.reader} AND id = ANY(${ids}) ORDER BY number`;
    return found.map(({ number }) => number);
  };
  const wants = await numbersOf("want");
  if (wants.length === 0) return null;
  const [oldestWant, newestWant] = [wants[0]!, wants.at(-1)!];
  const newestHave = (await numbersOf("have")).at(-1) ?? 0;
  const newestShallow = (await numbersOf("shallow")).at(-1) ?? 0;
  const mentions = (pattern: RegExp) => lines.some((line) => pattern.test(line));

  const depth = Number(valuesOf("deepen").at(-1)) || null;
  const hasOtherLimit = mentions(/\bdeepen-relative\b|^deepen-(since|not) /);
  const oldestInDepth = depth && depth > 0 && !hasOtherLimit ? Math.max(oldestWant - depth + 1, 1) : 1;
  // git leaves out what the client has only if it gets to that commit, or cuts a thin pack's history above it.
  const isIncremental =
    newestHave > 0 &&
    newestHave < oldestWant &&
    newestHave >= newestShallow &&
    !hasOtherLimit &&
    (depth === null || (oldestInDepth > newestHave && mentions(/\bthin-pack\b/)));

  const commits = await db.marketplaceCommit.findMany({
    where: {
      reader: head.reader,
      number: { gte: isIncremental ? newestHave : oldestInDepth, lte: head.number },
    },
    orderBy: { number: "asc" },
  });
  // Until the client is done or has a commit in common, git only negotiates.
  if (newestHave === 0 && !lines.includes("done")) return { commits, objects: [], isIncremental: true };
  const base = isIncremental ? commits[0] : undefined;
  const trees = commits
    .filter((commit) => commit !== base && commit.number >= oldestInDepth && commit.number <= newestWant)
    .map(({ tree }) => tree);
  return { commits, objects: await listObjects(db, trees, base?.tree), isIncremental };
}
