import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { taskId } from "../tasks/shared/task-id";
import { findOwnWorkspaces } from "./internal/workspace-access";
import { listWorkspaceFiles } from "./shared/workspace-files";
import { toContentView, workspaceContentView } from "./shared/workspace-view";

const workspaceView = workspaceContentView.extend({
  namespace: z.string(),
  /** When a run last started in it or changed it. */
  usedAt: z.date().nullable(),
  /** When it was emptied for not being used. Null once it has changed again. */
  prunedAt: z.date().nullable(),
  /** All its files as a zip archive. */
  archiveUrl: z.string(),
});

export type WorkspaceView = z.output<typeof workspaceView>;

export const listWorkspaces = defineQuery({
  name: "workspaces.list",
  summary:
    "List the files in the workspace of one of your tasks. It has one for each namespace that it used.",
  route: "GET /tasks/{id}/workspace",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({ id: taskId, namespace: z.string().optional() }),
  output: z.object({ items: z.array(workspaceView) }),
  async handle({ id, namespace }, context) {
    const route = `/tasks/${encodeURIComponent(id)}/workspace`;
    const items = [];
    for (const workspace of await findOwnWorkspaces(context.db, context, id, namespace)) {
      const files = await listWorkspaceFiles(context.db, workspace.id, workspace.revision);
      const archiveUrl = `/api/v1${route}/archive?namespace=${workspace.namespace}`;
      items.push({ ...workspace, ...toContentView(workspace.digest, files, route), archiveUrl });
    }
    return { items };
  },
});
