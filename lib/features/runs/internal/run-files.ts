import { uniqBy } from "es-toolkit";

import {
  type FileReference,
  findFileOrFolder,
  listFileNames,
  mapFiles,
  placeFiles,
} from "@/lib/engine/bundle/input/file-inputs";
import { tooManyFiles } from "@/lib/engine/bundle/upload/listing";
import type { RunFile, WorkFile } from "@/lib/engine/sandbox/artifacts";
import { lockBlobs, openBlobs, storeBlobs } from "@/lib/features/registry/shared/blobs";
import type { Db } from "@/lib/platform/database/database";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { type Content, inMemory } from "@/lib/platform/files/content";
import type { ContentStore } from "@/lib/platform/files/spool";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { findUploads } from "../file-links/shared/uploads";
import { visibleRuns } from "../shared/run-access";
import { isBusy, listNameableFiles } from "../workspaces/shared/bind-workspace";

interface InputFiles {
  placed: Map<string, FileReference>;
  contents: Map<string, Uint8Array>;
}

/** Knowing a hash is not enough to use a stored file. The file must be the requester's upload, or belong to a run that they may see. */
export async function checkInputFiles(
  db: Db,
  requester: Person,
  schema: JsonObject,
  input: JsonObject,
  contents: InputFiles["contents"],
): Promise<InputFiles> {
  const { placed } = placeFiles(schema, input);
  await lockBlobs(
    db,
    Array.from(placed.values(), (file) => file.sha256),
  );
  const stored = [...placed.values()].filter((file) => contents.get(file.sha256)?.length !== file.size);
  if (stored.length === 0) return { placed, contents };
  const visible = await db.runFile.groupBy({
    by: ["hash", "size"],
    where: { hash: { in: stored.map((file) => file.sha256) }, run: visibleRuns(requester) },
  });
  const sizes = new Map(visible.map(({ hash, size }) => [hash, size]));
  const others = stored.filter((file) => sizes.get(file.sha256) !== file.size);
  const uploads = await findUploads(
    db,
    requester,
    others.map((file) => file.sha256),
  );
  const missing = others.find((file) => uploads.get(file.sha256) !== file.size);
  if (!missing) return { placed, contents };
  throw invalidInput([
    {
      field: "",
      message: msg(
        "input_file_unknown",
        "{name} is not a recent upload or a file of a run that you can see. It may have been deleted under the retention policy.",
        { name: missing.name },
      ),
    },
  ]);
}

export async function storeInputFiles(
  tx: Db,
  runId: string,
  { placed, contents }: InputFiles,
): Promise<void> {
  if (placed.size === 0) return;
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

/** The newest artifact of each name, among those of real runs that succeeded. */
export async function findTaskArtifacts(db: Db, requester: Person, taskId: string) {
  const run = {
    ...visibleRuns(requester),
    requesterId: requester.id,
    taskId,
    dryRun: false,
    status: "succeeded",
  } as const;
  // A resumed chain can outlive newer runs that were pruned. Its files must not be taken for the newest.
  const pruned = await db.run.aggregate({
    where: { ...run, prunedAt: { not: null } },
    _max: { finishedAt: true },
  });
  const finishedAt = { gt: pruned._max.finishedAt ?? undefined };
  return db.runFile.findMany({
    where: { kind: "artifact", run: { ...run, finishedAt } },
    distinct: "path",
    orderBy: [{ path: "asc" }, { id: "desc" }],
  });
}

/**
 * Replaces each file name in the input with the task's artifact of that name, or its artifacts in that folder. For a run
 * in a namespace's workspace, the workspace's files come first, since an artifact may be an older version of one.
 */
export async function withTaskFiles(
  db: Db,
  requester: Person,
  taskId: string | null | undefined,
  schema: JsonObject,
  input: JsonObject,
  workspace?: { namespace: string; dryRun: boolean },
): Promise<JsonObject> {
  const names = taskId ? listFileNames(schema, input) : [];
  if (names.length === 0) return input;
  const toReference = ({ path, size, hash }: { path: string; size: number; hash: string }) => ({
    name: path,
    size,
    sha256: hash,
  });
  const artifacts = (await findTaskArtifacts(db, requester, taskId!)).map(toReference);
  const place = workspace && { requesterId: requester.id, taskId: taskId!, namespace: workspace.namespace };
  // Asked first: if a run ended between the two reads, the files would otherwise be from before it.
  const mayChange = place && !workspace.dryRun && (await isBusy(db, { ...place, chainId: "" }));
  const inWorkspace = place ? (await listNameableFiles(db, place)).map(toReference) : [];
  // The run would lay the file's present content over the other run's changes, and so undo them.
  if (mayChange && names.some((name) => findFileOrFolder(inWorkspace, name)))
    throw new Refusal(
      "conflict",
      msg(
        "workspace_file_in_use",
        "The input names a file that another run in this workspace may still change. Wait for that run to end, and try again.",
      ),
    );
  let count = 0;
  return mapFiles(schema, input, (file, field) => {
    if (typeof file !== "string") return file;
    const found = findFileOrFolder(inWorkspace, file) ?? findFileOrFolder(artifacts, file);
    if (!found)
      throw invalidInput([
        {
          field,
          message: msg(
            "task_file_unknown",
            "This is neither a file nor the name of an artifact in this task. The artifact may have been deleted under the retention policy.",
          ),
        },
      ]);
    if ((count += [found].flat().length) > LIMITS.runFiles) throw tooManyFiles("input", LIMITS.runFiles);
    return found;
  }) as JsonObject;
}

/** Copies stored files, by the hash that their bytes have now. So a file that changed after approval is not found. */
export async function loadContents(
  db: Db,
  files: { hash: string; size: number }[],
  store: ContentStore,
): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>();
  for await (const { chunks } of openBlobs(db, files)) {
    const content = await store.add(chunks);
    contents.set(content.hash, content);
  }
  return contents;
}

/** A run that starts again attaches the same files again, and they are kept once. */
export async function storeAttachments(tx: Db, runId: string, attachments: RunFile[]): Promise<void> {
  if (attachments.length === 0) return;
  const stored = await tx.runFile.findMany({ where: { runId, kind: "attachment" }, select: { hash: true } });
  const seen = new Set(stored.map(({ hash }) => hash));
  const all = attachments.map(({ path, bytes }) => ({ path, content: inMemory(bytes) }));
  const files = uniqBy(all, ({ content }) => content.hash).filter(({ content }) => !seen.has(content.hash));
  await storeRunFiles(tx, runId, "attachment", files);
}

export function storeArtifacts(tx: Db, runId: string, artifacts: WorkFile[]): Promise<void> {
  return storeRunFiles(tx, runId, "artifact", artifacts);
}

async function storeRunFiles(
  tx: Db,
  runId: string,
  kind: "artifact" | "attachment",
  files: WorkFile[],
): Promise<void> {
  if (files.length === 0) return;
  await storeBlobs(tx, new Map(files.map(({ content }) => [content.hash, content])));
  await tx.runFile.createMany({
    data: files.map(({ path, content: { hash, size } }) => ({ runId, kind, path, hash, size })),
  });
}
