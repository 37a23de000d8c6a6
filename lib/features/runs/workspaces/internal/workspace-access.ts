import { baseName } from "@/lib/engine/bundle/upload/paths";
import { openBlob } from "@/lib/features/registry/shared/blobs";
import type { Db, Prisma } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { Download } from "@/lib/platform/files/download";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Context } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { isFinal } from "../../lifecycle/status";
import { auditRunRead, findRun } from "../../shared/run-access";
import type { StoredWorkspace } from "../shared/workspace-files";

type Reader = Pick<Context, "authorize" | "person">;

/** The workspaces of the caller's own task, in the namespaces where they may still read their runs. */
export async function findOwnWorkspaces(
  db: Db,
  { authorize, person }: Reader,
  taskId: string,
  namespace?: string,
): Promise<StoredWorkspace[]> {
  const task = await db.task.findUnique({
    where: { requesterId_id: { requesterId: person.id, id: taskId } },
  });
  await authorize(
    task && { namespace: null },
    msg("task_not_found", "The task {id} was not found.", { id: taskId }),
  );
  return db.workspace.findMany({
    where: {
      requesterId: person.id,
      taskId,
      chainId: "",
      namespace: { in: namespacesWhere(person, "runs.readOwn"), equals: namespace },
    },
    orderBy: { namespace: "asc" },
  });
}

/** The content that a run starts with. It outlasts the run only as the record of what was approved. */
export async function findStartingContent(db: Db, { authorize, person }: Reader, id: string) {
  const run = await authorize(findRun(db, id, person));
  if (!run.workspaceId)
    throw new Refusal("not_found", msg("run_has_no_workspace", "This run has no workspace."));
  if (run.prunedAt || (isFinal(run.status) && !run.approval))
    throw new Refusal(
      "not_found",
      msg("run_workspace_deleted", "The workspace content that this run started with is no longer stored."),
    );
  await auditRunRead(db, person, run);
  return { workspaceId: run.workspaceId, revision: run.workspaceRevision!, digest: run.workspaceDigest! };
}

export async function downloadFile(
  db: Db,
  number: string,
  among: Prisma.WorkspaceFileWhereInput,
): Promise<Download> {
  const file =
    /^\d{1,18}$/.test(number) &&
    (await db.workspaceFile.findFirst({ where: { ...among, id: BigInt(number) } }));
  if (!file)
    throw new Refusal(
      "not_found",
      msg(
        "workspace_file_not_found",
        "That file is not in the workspace. It may have changed since it was listed.",
      ),
    );
  return new Download(baseName(file.path), await openBlob(db, file.hash));
}
