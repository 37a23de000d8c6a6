import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { TASK_STATUSES, taskView } from "./shared/task-view";

export const listTasks = defineQuery({
  name: "tasks.list",
  summary: "List your own tasks, most recently active first.",
  route: "GET /tasks",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({ status: z.enum(TASK_STATUSES).optional(), ...byOffset }),
  output: pageOf(taskView),
  async handle({ status, limit, cursor }, { db, person }) {
    const tasks = await db.task.findMany({
      where: { requesterId: person.id, status },
      orderBy: [{ updatedAt: "desc" }, { id: "asc" }],
      skip: cursor,
      take: limit + 1,
    });
    return toPage(tasks, limit, () => cursor + limit);
  },
});
