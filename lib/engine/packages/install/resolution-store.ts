import fs from "node:fs/promises";

import { z } from "zod";

import { readStored } from "@/lib/platform/json/stored-json";

import { packagesFolder, resolutionSchema, withDraft } from "./installer";

const recorded = z.object({ runtime: z.string(), resolution: resolutionSchema, resolvedAt: z.coerce.date() });
type RecordedResolution = z.output<typeof recorded>;

/** Where a version's resolutions are recorded. A key is the digest of a request. */
export interface ResolutionStore {
  /** Oldest first. */
  list(key: string): Promise<RecordedResolution[]>;
  /** Adds to a list that has `length` entries. False if someone else has added to it meanwhile. */
  add(key: string, length: number, entry: RecordedResolution): Promise<boolean>;
}

/** A package that was left out is tried again after this long, and then four times as long each time. */
const FIRST_RETRY_MS = 5 * 60_000;

/** Takes what one runtime has recorded for one request, oldest first. */
export function isRetryDue(entries: RecordedResolution[]): boolean {
  const last = entries.at(-1);
  if (!last?.resolution.leftOut.length) return false;
  return Date.now() >= last.resolvedAt.getTime() + FIRST_RETRY_MS * 4 ** (entries.length - 1);
}

const fileOf = (key: string) => packagesFolder(`resolved-${key.slice(-32)}.json`);

/** For runs with no server. */
export const localResolutions: ResolutionStore = {
  list: async (key) =>
    readStored(z.array(recorded), await fs.readFile(fileOf(key), "utf8").catch(() => "[]")),
  async add(key, length, entry) {
    const entries = await localResolutions.list(key);
    if (entries.length !== length) return false;
    await withDraft(async (draft) => {
      await fs.writeFile(`${draft}/list`, JSON.stringify([...entries, entry]));
      await fs.rename(`${draft}/list`, fileOf(key));
    });
    return true;
  },
};
