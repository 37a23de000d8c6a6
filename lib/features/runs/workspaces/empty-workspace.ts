import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { taskId } from "../tasks/shared/task-id";
import { findOwnWorkspaces } from "./internal/workspace-access";
import { isBusy } from "./shared/bind-workspace";
import { applyChange, lockWorkspace, lockWorkspaces, planChange } from "./shared/workspace-files";

export const emptyWorkspace = defineMutation({
  name: "workspaces.empty",
  summary: "Delete every file in the workspace of one of your tasks. Its runs keep their artifacts.",
  route: "DELETE /tasks/{id}/workspace",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({
    id: taskId,
    namespace: z.string().optional().describe("If left out, all of the task's workspaces"),
  }),
  output: z.object({ deleted: z.number() }),
  target: ({ id }) => id,
  async handle({ id, namespace }, context) {
    const { tx } = context;
    const workspaces = await findOwnWorkspaces(tx, context, id, namespace);
    await lockWorkspaces(
      tx,
      workspaces.map((each) => each.id),
    );
    let deleted = 0;
    for (const each of workspaces) {
      const workspace = await lockWorkspace(tx, each.id);
      if (await isBusy(tx, { id: workspace.id }))
        throw new Refusal(
          "conflict",
          msg("workspace_in_use", "A run is using this workspace. Wait for the run to end, or cancel it."),
        );
      const change = await planChange(tx, workspace, [], "all");
      await applyChange(tx, change);
      deleted += change.dropped.length;
    }
    return {
      result: { deleted },
      audit: { after: { namespaces: workspaces.map((each) => each.namespace), deleted } },
    };
  },
});
