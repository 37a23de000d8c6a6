import { sha256 } from "@/lib/base/digest";
import { invalidInput } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { placeFiles } from "@/lib/bundle/file-inputs";
import type { Transaction } from "@/lib/infra/database";
import type { Person } from "@/lib/kernel/actor";
import type { RunFile } from "@/lib/sandbox/artifacts";

import { visibleRuns } from "./run-lists";

async function storeBlobs(tx: Transaction, contents: Map<string, Uint8Array>): Promise<void> {
  // In one order, so that two runs that share files can't deadlock.
  for (const hash of [...contents.keys()].toSorted()) {
    await tx.$executeRaw`INSERT INTO blobs (hash, bytes) VALUES (${hash}, ${contents.get(hash)}) ON CONFLICT DO NOTHING`;
  }
}

interface Sent {
  runId: string;
  schema: JsonObject;
  input: JsonObject;
  contents: Map<string, Uint8Array>;
}

/** Knowing a hash is not enough to use a stored file: it must be one of a run that the requester may see. */
export async function storeInputFiles(
  tx: Transaction,
  requester: Person,
  { runId, schema, input, contents }: Sent,
): Promise<void> {
  const { placed } = placeFiles(schema, input);
  if (placed.size === 0) return;
  for (const { name, size, sha256: hash } of placed.values()) {
    if (
      contents.get(hash)?.length === size ||
      (await tx.runFile.count({ where: { hash, size, run: visibleRuns(requester) } }))
    )
      continue;
    throw invalidInput([{ field: "", message: `${name} is not a file of any run that you may see.` }]);
  }
  await storeBlobs(tx, contents);
  await tx.runFile.createMany({
    data: Array.from(placed, ([path, { size, sha256: hash }]) => ({
      runId,
      kind: "input",
      path,
      size,
      hash,
    })),
  });
}

/** By the hash of the bytes as they are now, so that only what was approved can be found. */
export async function loadInputFiles(tx: Transaction, runId: string): Promise<Map<string, Uint8Array>> {
  const blobs = await tx.blob.findMany({ where: { runFiles: { some: { runId, kind: "input" } } } });
  return new Map(blobs.map(({ bytes }) => [sha256(bytes), bytes]));
}

export async function storeArtifacts(tx: Transaction, runId: string, artifacts: RunFile[]): Promise<void> {
  if (artifacts.length === 0) return;
  const files = artifacts.map((file) => ({ ...file, hash: sha256(file.bytes) }));
  await storeBlobs(tx, new Map(files.map(({ hash, bytes }) => [hash, bytes])));
  await tx.runFile.createMany({
    data: files.map(({ path, hash, bytes }) => ({ runId, kind: "artifact", path, hash, size: bytes.length })),
  });
}
