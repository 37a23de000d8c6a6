import { z } from "zod";

import { download } from "@/lib/platform/files/download";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { taskId } from "../tasks/shared/task-id";
import { downloadFile, findOwnWorkspaces } from "./internal/workspace-access";

export const getWorkspaceFile = defineQuery({
  name: "workspaces.getFile",
  summary: "Download a file from the workspace of one of your tasks.",
  route: "GET /tasks/{id}/workspace/files/{number}",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({ id: taskId, number: z.string() }),
  output: download,
  async handle({ id, number }, context) {
    const own = await findOwnWorkspaces(context.db, context, id);
    return downloadFile(context.db, number, {
      workspaceId: { in: own.map((each) => each.id) },
      removedIn: null,
    });
  },
});
