import { z } from "zod";

import { download } from "@/lib/platform/files/download";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { downloadFile, findStartingContent } from "./internal/workspace-access";
import { inRevision } from "./shared/workspace-files";

export const getRunWorkspaceFile = defineQuery({
  name: "runs.getWorkspaceFile",
  summary: "Download one of the workspace's files that a run starts with.",
  route: "GET /runs/{id}/workspace/files/{number}",
  permission: "runs.readOwn",
  input: z.object({ id, number: z.string() }),
  output: download,
  async handle({ id, number }, context) {
    const { workspaceId, revision } = await findStartingContent(context.db, context, id);
    return downloadFile(context.db, number, inRevision(workspaceId, revision));
  },
});
