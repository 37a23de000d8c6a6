import { uniqBy } from "es-toolkit";
import { z } from "zod";

import { streamZip } from "@/lib/engine/bundle/upload/stream-zip";
import { isFolderEntry } from "@/lib/engine/sandbox/workspace/lay-over";
import { streamBlob } from "@/lib/features/registry/shared/blobs";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { Download, download } from "@/lib/platform/files/download";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { taskId } from "../tasks/shared/task-id";
import { findOwnWorkspaces } from "./internal/workspace-access";
import { listWorkspaceFiles } from "./shared/workspace-files";

export const getWorkspaceArchive = defineQuery({
  name: "workspaces.getArchive",
  summary: "Download the workspace of one of your tasks as a zip archive.",
  route: "GET /tasks/{id}/workspace/archive",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({
    id: taskId,
    namespace: z.string().optional().describe("Needed if the task has several workspaces"),
  }),
  output: download,
  async handle({ id, namespace }, context) {
    const { db } = context;
    const [workspace, other] = await findOwnWorkspaces(db, context, id, namespace);
    if (!workspace)
      throw new Refusal("not_found", msg("task_workspace_not_found", "This task has no such workspace."));
    if (other)
      throw invalidInput([
        {
          field: "namespace",
          message: msg(
            "workspace_namespace_required",
            "Required, because this task has workspaces in several namespaces.",
          ),
        },
      ]);
    const files = (await listWorkspaceFiles(db, workspace.id, workspace.revision))
      .filter((file) => !isFolderEntry(file))
      // Windows would take a backslash for a separator, and `..\` for a way out of the folder.
      .map(({ path, size, hash }) => ({
        path: path.replaceAll("\\", "_"),
        size,
        chunks: streamBlob(db, hash),
      }));
    const chunks = streamZip(uniqBy(files, ({ path }) => path));
    return new Download("workspace.zip", { chunks }, "application/zip");
  },
});
