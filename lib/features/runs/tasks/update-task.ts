import { z } from "zod";

import { applyStateChanges } from "@/lib/engine/capabilities/state";
import { databaseNow } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { jsonObject, jsonObjectView, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { changeState, readState, taskStateId } from "./shared/stored-state";
import { taskId } from "./shared/task-id";
import { TASK_STATUSES, taskView } from "./shared/task-view";

export const updateTask = defineMutation({
  name: "tasks.update",
  summary:
    "Mark one of your tasks completed, failed or open, or set keys of its state. A null removes a key.",
  route: "PATCH /tasks/{id}",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({
    id: taskId,
    status: z.enum(TASK_STATUSES).optional(),
    note: text(2000).optional(),
    state: jsonObject.optional(),
  }),
  output: taskView.extend({ state: jsonObjectView }),
  async handle({ id, status, note, state }, { tx, authorize, person }) {
    const where = { requesterId_id: { requesterId: person.id, id } };
    const found = await tx.task.findUnique({ where });
    const before = await authorize(
      found && { ...found, namespace: null },
      msg("task_not_found", "The task {id} was not found.", { id }),
    );
    const task = await tx.task.update({
      where,
      data: { status, note: note || (status && null), updatedAt: await databaseNow(tx) },
    });
    const place = { id: taskStateId(person.id, id) };
    if (state) await changeState(tx, place, (stored) => applyStateChanges(stored, state));
    return {
      result: { ...task, state: await readState(tx, place) },
      audit: {
        before: { status: before.status },
        after: { status: task.status, ...(state && { changesDigest: digestOf(state) }) },
      },
    };
  },
});
