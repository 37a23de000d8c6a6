import { z } from "zod";

import { invalidInput } from "@/lib/platform/errors/errors";
import { msg } from "@/lib/platform/messages/message";

export const needsTask = () =>
  invalidInput([{ field: "taskId", message: msg("workspace_needs_task", "Required to use a workspace.") }]);

export const workspaceFlag = z
  .boolean()
  .default(false)
  .describe("Start in the task's working folder, as the last such run left it. Needs a taskId.");
