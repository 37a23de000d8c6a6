import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { findStartingContent } from "./internal/workspace-access";
import { listWorkspaceFiles } from "./shared/workspace-files";
import { toContentView, workspaceContentView } from "./shared/workspace-view";

export const getRunWorkspace = defineQuery({
  name: "runs.getWorkspace",
  summary: "List the workspace's files that a run starts with. An approval binds them.",
  route: "GET /runs/{id}/workspace",
  permission: "runs.readOwn",
  input: z.object({ id }),
  output: workspaceContentView,
  async handle({ id }, context) {
    const { workspaceId, revision, digest } = await findStartingContent(context.db, context, id);
    return toContentView(
      digest,
      await listWorkspaceFiles(context.db, workspaceId, revision),
      `/runs/${id}/workspace`,
    );
  },
});
