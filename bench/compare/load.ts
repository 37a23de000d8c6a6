// What one piece of work costs a server's other users.

import { setTimeout as sleep } from "node:timers/promises";

import { type ByPart, megabytesByPart } from "../parts";
import type { Build } from "./builds";
import { timed } from "./timing";

async function repeatDuring(work: () => Promise<unknown>, step: () => Promise<unknown>): Promise<void> {
  const working = { isOver: false };
  const done = work().finally(() => (working.isOver = true));
  done.catch(() => {});
  while (!working.isOver) await step();
  await done;
}

/** The longest that a second caller, who asks for something small again and again, waits for an answer. */
export async function longestWait(build: Build, work: () => Promise<unknown>): Promise<number> {
  let longest = 0;
  await repeatDuring(work, async () => {
    longest = Math.max(longest, await timed(() => build.rest("GET /me")));
    await sleep(10);
  });
  return longest;
}

/** How many megabytes each part of the server holds at its peak, above what it held before. */
export async function addedMemory(build: Build, work: () => Promise<unknown>): Promise<ByPart> {
  const [before, added] = [megabytesByPart(build), {} as ByPart];
  await repeatDuring(work, async () => {
    for (const [part, now] of Object.entries(megabytesByPart(build)))
      added[part] = Math.max(added[part] ?? 0, now - before[part]!);
    await sleep(150);
  });
  return added;
}
