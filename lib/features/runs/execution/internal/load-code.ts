import { sumBy } from "es-toolkit";
import { LRUCache } from "lru-cache";

import { loadVersionFiles } from "@/lib/features/registry/shared/stored-files";
import type { Db } from "@/lib/platform/database/database";

import type { StoredRun } from "../../shared/stored-run";

type Files = Awaited<ReturnType<typeof loadVersionFiles>>;

const BYTES_PER_ENTRY = 200;

export const sizeOf = (files: Files) =>
  sumBy(files, ({ bytes }) => bytes.length + BYTES_PER_ENTRY) + BYTES_PER_ENTRY;

/** A version's files never change. They are kept only while it is in use, so an idle worker holds none. */
const recent = new LRUCache<string, Files>({
  maxSize: 16_000_000,
  sizeCalculation: sizeOf,
  ttl: 60_000,
  ttlAutopurge: true,
});

/** The files of a run's version. An approved run's are always read, so that its digest is checked against what is stored. */
export async function loadCode(db: Db, { versionId, approval }: StoredRun): Promise<Files> {
  const kept = !approval && recent.get(versionId);
  if (kept) return kept;
  const files = await loadVersionFiles(db, versionId);
  if (!approval) recent.set(versionId, files);
  return files;
}
