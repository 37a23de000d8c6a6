import { z } from "zod";

import { invalidInput } from "@/lib/platform/errors/errors";

export const needsTask = () => invalidInput([{ field: "taskId", message: "is needed to use a workspace" }]);

export const workspaceFlag = z
  .boolean()
  .default(false)
  .describe("Start in the task's working folder, as the last such run left it. Needs a taskId.");
