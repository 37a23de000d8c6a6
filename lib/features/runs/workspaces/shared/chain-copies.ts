// A chain's steps work in a copy of its workspace, so that they see only what the chain started with and each other's
// changes. When the chain ends, however it ends, those changes are laid over the workspace, where a resume finds them.

import { workspaceLimitFailure } from "@/lib/engine/sandbox/workspace/collect-changes";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
import type { Message } from "@/lib/platform/messages/message";

import type { StoredRun } from "../../shared/stored-run";
import { listBoundFiles } from "./run-workspace";
import { mayChange } from "./turns";
import { applyChange, lockWorkspace, planChange } from "./workspace-files";

/** Makes the copy for a chain that is starting. Returns false if its content is no longer what it was bound to. */
export async function openCopy(tx: Db, chain: StoredRun): Promise<boolean> {
  const files = await listBoundFiles(tx, chain);
  if (!files) return false;
  const {
    id: chainId,
    requesterId,
    taskId,
    namespace,
    workspaceId: sourceId,
    workspaceDigest: digest,
  } = chain;
  const id = newId("wsp");
  await tx.workspace.create({
    data: {
      id,
      requesterId,
      taskId: taskId!,
      namespace,
      chainId,
      sourceId,
      digest: digest!,
      usedAt: await databaseNow(tx),
    },
  });
  await tx.workspaceFile.createMany({
    data: files.map(({ path, hash, size, writer }) => ({
      workspaceId: id,
      path,
      hash,
      size,
      writer,
      addedIn: 0,
    })),
  });
  return true;
}

/** For a locked chain that is ending. Returns a notice if its steps' changes could not be kept. */
export async function closeCopy(
  tx: Db,
  chain: Pick<StoredRun, "id" | "workspaceId" | "dryRun">,
): Promise<Message | null> {
  const found = await tx.workspace.findFirst({
    where: { sourceId: chain.workspaceId, chainId: chain.id, isClosed: false },
  });
  if (!found) return null;
  // A chain that is cancelled ends before the chains within it.
  for (const inner of await tx.workspace.findMany({ where: { sourceId: found.id, isClosed: false } }))
    await closeCopy(tx, { id: inner.chainId, workspaceId: found.id, dryRun: chain.dryRun });

  const source = await lockWorkspace(tx, chain.workspaceId!);
  const copy = await lockWorkspace(tx, found.id);
  const rows = await tx.workspaceFile.findMany({ where: { workspaceId: copy.id } });
  await applyChange(tx, await planChange(tx, copy, [], "all"));
  await tx.workspace.update({
    where: { id: copy.id },
    data: { isClosed: true, usedAt: null, needsCleanup: true },
  });
  if (copy.isClosed || source.isClosed || !mayChange(chain, source)) return null;

  const added = rows.filter(({ addedIn, removedIn }) => addedIn > 0 && removedIn === null);
  const removed = rows.filter(({ addedIn, removedIn }) => addedIn === 0 && removedIn !== null);
  const change = await planChange(
    tx,
    source,
    added,
    removed.map(({ path }) => path),
  );
  const tooLarge = workspaceLimitFailure([...change.kept, ...added]);
  if (!tooLarge) await applyChange(tx, change);
  return tooLarge?.message ?? null;
}
