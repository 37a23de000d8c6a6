// What a queued run waits for. It gives no place in the queue, which would count runs that the reader may not see.

import { z } from "zod";

import { msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import type { StoredRun } from "../shared/stored-run";

export const waitingForView = z.object({
  code: z.enum(["free_worker", "able_worker", "any_worker", "concurrency_limit", "workspace"]),
  message: messageView,
});

type WaitingFor = z.input<typeof waitingForView>;

export const WAITING_FOR_ANY_WORKER: WaitingFor = {
  code: "any_worker",
  message: msg("run_waits_for_any_worker", "No worker is running. This run starts when an admin starts one."),
};

/** It assumes that a worker is running. */
export function waitingForOf({
  status,
  waitsForWorkspace,
  heldAtLimit,
  needs,
}: StoredRun): WaitingFor | null {
  if (status !== "queued") return null;
  if (waitsForWorkspace)
    return {
      code: "workspace",
      message: msg(
        "run_waits_for_workspace",
        "Waiting for another run in this task to finish with the workspace.",
      ),
    };
  if (heldAtLimit !== null)
    return {
      code: "concurrency_limit",
      message: msg(
        "run_waits_for_concurrency",
        "Waiting for another run of this skill to finish. The skill allows {limit, plural, one {# run} other {# runs}} at a time.",
        { limit: heldAtLimit },
      ),
    };
  if (needs.length > 0)
    return {
      code: "able_worker",
      message: msg(
        "run_waits_for_able_worker",
        "Waiting for a worker that can run this skill. At least one worker lacks its programming language or a model.",
      ),
    };
  return {
    code: "free_worker",
    message: msg(
      "run_waits_for_free_worker",
      "Waiting for a worker to have room. Users take turns, so this run doesn't wait for another user's backlog.",
    ),
  };
}
