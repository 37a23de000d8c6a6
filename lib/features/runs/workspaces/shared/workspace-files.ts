// A workspace's content. Each change makes a revision, and adds rows only for the files that differ.

import { leftUncovered } from "@/lib/engine/sandbox/workspace/lay-over";
import { databaseNow, type Db, type Prisma } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";

export type StoredWorkspace = Prisma.WorkspaceGetPayload<object>;
export type StoredWorkspaceFile = Prisma.WorkspaceFileGetPayload<object>;
export type NewWorkspaceFile = Pick<StoredWorkspaceFile, "path" | "hash" | "size" | "writer">;

export const inRevision = (workspaceId: string, revision: number): Prisma.WorkspaceFileWhereInput => ({
  workspaceId,
  addedIn: { lte: revision },
  OR: [{ removedIn: null }, { removedIn: { gt: revision } }],
});

export function listWorkspaceFiles(
  db: Db,
  workspaceId: string,
  revision: number,
): Promise<StoredWorkspaceFile[]> {
  return db.workspaceFile.findMany({ where: inRevision(workspaceId, revision), orderBy: { path: "asc" } });
}

/** Includes each file's writer, since that decides which runs are given the file. */
export function workspaceDigest(files: NewWorkspaceFile[]): string {
  const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  return digestOf(sorted.map(({ path, hash, writer }) => [path, hash, writer]));
}

/** Take this, after the run's own lock, before changing a workspace or deciding whose turn it is. */
export async function lockWorkspace(tx: Db, id: string): Promise<StoredWorkspace> {
  await tx.$executeRaw`SELECT FROM workspaces WHERE id = ${id} FOR NO KEY UPDATE`;
  return tx.workspace.findUniqueOrThrow({ where: { id } });
}

/** Take this first if the transaction will lock the workspaces of several tasks or namespaces, so that all use one order. */
export async function lockWorkspaces(tx: Db, ids: string[]): Promise<void> {
  if (ids.length > 1)
    await tx.$executeRaw`SELECT FROM workspaces WHERE id = ANY(${ids}) ORDER BY source_id IS NOT NULL, id FOR NO KEY UPDATE`;
}

export interface PlannedChange {
  workspace: StoredWorkspace;
  kept: StoredWorkspaceFile[];
  dropped: StoredWorkspaceFile[];
  added: NewWorkspaceFile[];
}

/** Lays changes over a locked workspace's present content, which may be newer than what they were made to. */
export async function planChange(
  tx: Db,
  workspace: StoredWorkspace,
  added: NewWorkspaceFile[],
  removed: string[] | "all",
): Promise<PlannedChange> {
  const present = await listWorkspaceFiles(tx, workspace.id, workspace.revision);
  const gone = new Set(removed === "all" ? present.map(({ path }) => path) : removed);
  const kept = new Set(leftUncovered(present, added).filter(({ path }) => !gone.has(path)));
  return { workspace, kept: [...kept], dropped: present.filter((file) => !kept.has(file)), added };
}

/** The added files' blobs must exist already. */
export async function applyChange(tx: Db, { workspace, kept, dropped, added }: PlannedChange): Promise<void> {
  if (dropped.length + added.length === 0) return;
  const { id } = workspace;
  const revision = workspace.revision + 1;
  await tx.$executeRaw`
    UPDATE workspace_files SET removed_in = ${revision} WHERE id = ANY(${dropped.map((file) => file.id)}::bigint[])`;
  await tx.workspaceFile.createMany({
    data: added.map(({ path, hash, size, writer }) => ({
      workspaceId: id,
      path,
      hash,
      size,
      writer,
      addedIn: revision,
    })),
  });
  await tx.workspace.update({
    where: { id },
    data: {
      revision,
      digest: workspaceDigest([...kept, ...added]),
      usedAt: await databaseNow(tx),
      prunedAt: null,
      ...(dropped.length > 0 && { needsCleanup: true }),
    },
  });
}
