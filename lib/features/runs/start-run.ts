import { z } from "zod";

import { skillReference } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { id, jsonObject, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findReplay, idempotencyOf } from "./internal/idempotency";
import { closeInputMiss, recordInputMiss } from "./internal/input-misses";
import { requestReason } from "./internal/request-reason";
import { waitAsRequested, waitSeconds } from "./internal/wait-for-run";
import { requestRun } from "./lifecycle/create-run";
import { firstAttemptOf } from "./shared/earlier-effects";
import { resolveRunRequest } from "./shared/resolve-run";
import { findRun } from "./shared/run-access";
import { runView } from "./shared/run-view";
import { taskId } from "./tasks/shared/task-id";
import { needsTask, workspaceFlag } from "./workspaces/shared/workspace-flag";

export const startRun = defineMutation({
  name: "runs.start",
  summary: "Run a skill, or request approval to run it.",
  route: "POST /runs",
  permission: "runs.start",
  input: z.object({
    skill: skillReference,
    input: jsonObject.default({}),
    dryRun: z.boolean().default(false).describe("Record its effects without performing them"),
    taskId: taskId
      .optional()
      .describe("Runs with the same task share state and artifacts, and keep their skill versions"),
    workspace: workspaceFlag,
    routeId: id.optional().describe("The route that led to this skill"),
    repeatOf: id
      .optional()
      .describe("The earlier run that this one repeats, so that any effects it may repeat are listed"),
    reason: requestReason,
    idempotencyKey: text(255).min(1).optional(),
    waitSeconds,
  }),
  output: runView,
  async handle(
    { skill, input, dryRun, taskId, workspace, routeId, repeatOf, reason, idempotencyKey },
    context,
  ) {
    const { tx, person } = context;
    const idempotency = await idempotencyOf(idempotencyKey, {
      skill,
      input,
      dryRun,
      taskId,
      ...(reason && { reason }),
      ...(workspace && { workspace }),
    });
    const replay = await findReplay(idempotency, context);
    if (replay) return replay;

    if (workspace && !taskId) throw needsTask();
    const resolved = await resolveRunRequest({ skill, input, dryRun, taskId, workspace }, context);
    if (routeId && !(await holdRoute(tx, person.id, routeId)))
      throw invalidInput([
        {
          field: "routeId",
          message: msg(
            "run_route_unknown",
            "This is not one of your routing requests, or it was deleted under the retention policy.",
          ),
        },
      ]);
    const earlier = repeatOf ? await findRun(tx, repeatOf, person) : null;
    if (repeatOf && !earlier)
      throw invalidInput([
        { field: "repeatOf", message: msg("repeated_run_unknown", "This is not a run that you can see.") },
      ]);
    if (!dryRun) context.ifRefused((refusal, db) => recordInputMiss(db, person, resolved.version, refusal));
    const isFirstTry = !dryRun && !(await closeInputMiss(tx, person, resolved.version));
    return requestRun(tx, person, {
      ...resolved,
      ...idempotency,
      routeId,
      isFirstTry,
      reason,
      repeatOf: earlier && firstAttemptOf(earlier),
    });
  },
  settle: waitAsRequested,
});

/** Locks the route so that it is not pruned before the run refers to it. Returns whether it exists. */
async function holdRoute(tx: Db, requesterId: string, id: string): Promise<boolean> {
  return (
    (await tx.$executeRaw`SELECT FROM routes WHERE id = ${id} AND requester_id = ${requesterId} FOR KEY SHARE`) >
    0
  );
}
