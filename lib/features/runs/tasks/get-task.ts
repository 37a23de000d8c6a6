import { z } from "zod";

import { recordedRoute, toRecordedRoute, withRuns } from "@/lib/features/routing/shared/routes";
import { databaseNow } from "@/lib/platform/database/database";
import { jsonObjectView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { findTaskArtifacts } from "../internal/run-files";
import { visibleRuns } from "../shared/run-access";
import { toRunSummary, withoutPayloads } from "../shared/run-lists";
import { fileView, runSummary, toFileView } from "../shared/run-view";
import { readState, taskStateId } from "./shared/stored-state";
import { taskId } from "./shared/task-id";
import { taskView } from "./shared/task-view";

const taskTrace = taskView.extend({
  state: jsonObjectView,
  /** The newest of each name. */
  artifacts: z.array(fileView),
  routes: z.array(recordedRoute),
  /** Oldest first, steps and fallbacks included. */
  runs: z.array(runSummary),
  /** The task has more routes or runs than are listed. Only the newest are. */
  isCut: z.boolean(),
});

export type TaskTrace = z.output<typeof taskTrace>;

export const getTask = defineQuery({
  name: "tasks.get",
  summary:
    "Read one of your tasks: its state and artifacts, its requests with their candidates, and its runs.",
  route: "GET /tasks/{id}",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({ id: taskId }),
  output: taskTrace,
  async handle({ id }, { db, authorize, person }) {
    const now = await databaseNow(db);
    const found = await db.task.findUnique({ where: { requesterId_id: { requesterId: person.id, id } } });
    const task = await authorize(
      found && { ...found, namespace: null },
      msg("task_not_found", "The task {id} was not found.", { id }),
    );
    const own = { requesterId: person.id, taskId: id };
    const newest = { orderBy: { number: "desc" }, take: LIMITS.pageSize } as const;
    const runs = await db.run.findMany({
      where: { ...visibleRuns(person), ...own },
      ...withoutPayloads,
      ...newest,
    });
    const followed = runs.flatMap(({ routeId }) => routeId ?? []);
    const routes = await db.route.findMany({
      where: { OR: [own, { id: { in: followed } }] },
      ...withRuns,
      ...newest,
    });
    return {
      ...task,
      state: await readState(db, { id: taskStateId(person.id, id) }),
      artifacts: (await findTaskArtifacts(db, person, id)).map(toFileView),
      routes: routes.toReversed().map((route) => toRecordedRoute(route, person)),
      runs: runs.toReversed().map((run) => toRunSummary(run, now)),
      isCut: Math.max(runs.length, routes.length) === LIMITS.pageSize,
    };
  },
});
