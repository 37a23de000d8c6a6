import type { Db, Prisma } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";

import { listWorkspaceFiles, type StoredWorkspace, workspaceDigest } from "./workspace-files";

interface Place {
  requesterId: string;
  taskId?: string | null;
  namespace: string;
  parentId?: string;
}

/** The columns that tie a run to a workspace's present content. */
export function bindingTo({ id, revision, digest }: StoredWorkspace) {
  return { workspaceId: id, workspaceRevision: revision, workspaceDigest: digest };
}

export type WorkspaceBinding = ReturnType<typeof bindingTo>;

/** The workspace for a new run. Null for a step or a fallback from another namespace than its parent's. */
export async function bindNewRun(tx: Db, place: Place): Promise<WorkspaceBinding | null> {
  const found = place.parentId
    ? await findParentsWorkspace(tx, place.parentId)
    : await openTasksWorkspace(tx, place);
  if (found.namespace !== place.namespace) return null;
  // Keeps the present revision from being cleaned up before the run refers to it, without holding up other runs.
  await tx.$executeRaw`SELECT FROM workspaces WHERE id = ${found.id} FOR KEY SHARE`;
  return bindingTo(await tx.workspace.findUniqueOrThrow({ where: { id: found.id } }));
}

/** The caller has locked the task, so only one request creates its workspace. */
async function openTasksWorkspace(tx: Db, { requesterId, taskId, namespace }: Place) {
  const key = { requesterId, taskId: taskId!, namespace, chainId: "" };
  return (
    (await tx.workspace.findFirst({ where: key })) ??
    tx.workspace.create({ data: { ...key, id: newId("wsp"), digest: workspaceDigest([]) } })
  );
}

/** A step works in its chain's copy, and a fallback where its parent did. */
async function findParentsWorkspace(tx: Db, parentId: string) {
  const { kind, workspace } = await tx.run.findUniqueOrThrow({
    where: { id: parentId },
    select: { kind: true, workspace: true },
  });
  if (kind !== "chain") return workspace!;
  return tx.workspace.findFirstOrThrow({ where: { sourceId: workspace!.id, chainId: parentId } });
}

/** Whether a run that has been asked for will change the workspace without further approval. */
export async function isBusy(db: Db, workspace: Prisma.WorkspaceWhereInput): Promise<boolean> {
  return (
    (await db.run.count({ where: { workspace, dryRun: false, status: { in: ["queued", "running"] } } })) > 0
  );
}

/** The files that a request can name in place of sending them. */
export async function listNameableFiles(
  db: Db,
  key: { requesterId: string; taskId: string; namespace: string },
) {
  const workspace = await db.workspace.findFirst({ where: { ...key, chainId: "" } });
  const files = workspace ? await listWorkspaceFiles(db, workspace.id, workspace.revision) : [];
  return files.filter(({ path }) => !path.endsWith("/"));
}
