import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { type Message, msg } from "@/lib/platform/messages/message";

import { buildResumeRequest } from "./chains/resume-request";
import type { Idempotency } from "./internal/idempotency";
import { requestReason } from "./internal/request-reason";
import { waitAsRequested, waitSeconds } from "./internal/wait-for-run";
import { requestRun } from "./lifecycle/create-run";
import { isUnsuccessful } from "./lifecycle/status";
import { lockAndFindRun, mayReadSteps } from "./shared/run-access";
import { runView } from "./shared/run-view";
import type { DetailedRun } from "./shared/stored-run";
import { openTask } from "./tasks/shared/open-task";

export function resumeObstacle(person: Person, run: DetailedRun): Refusal | null {
  const conflict = (message: Message) => new Refusal("conflict", message);
  if (run.prunedAt)
    return conflict(
      msg(
        "resume_run_pruned",
        "This run's data and step results were deleted under the retention policy. Start a new run instead.",
      ),
    );
  if (run.kind !== "chain")
    return conflict(msg("resume_not_chain", "Only a chain can be resumed. Run this skill again instead."));
  if (run.requesterId !== person.id)
    return new Refusal("forbidden", msg("resume_not_requester", "Only the chain's requester can resume it."));
  // The new chain's result would reveal those steps' results.
  if (!mayReadSteps(person, run))
    return new Refusal(
      "forbidden",
      msg("resume_steps_hidden", "You no longer have permission to see some of this chain's steps."),
    );
  if (run.trigger === "step")
    return conflict(
      msg("resume_run_is_step", "This run is a step. Resume its chain, {chain}.", { chain: run.parentId! }),
    );
  if (!isUnsuccessful(run.status))
    return conflict(
      msg("resume_not_stopped", "This chain has not stopped early, so there is nothing to resume."),
    );
  // Resuming this older chain would repeat the steps that have succeeded since.
  return (
    run.resumedAs &&
    conflict(
      msg("resume_already_resumed", "This chain has already been resumed as {run}.", {
        run: run.resumedAs.id,
      }),
    )
  );
}

/** Resumes a locked chain. Check `resumeObstacle` first. */
export async function requestResume(
  tx: Db,
  person: Person,
  earlier: DetailedRun,
  { reason, ...idempotency }: Idempotency & { reason?: string },
) {
  if (earlier.taskId) await openTask(tx, person.id, earlier.taskId, { reopen: !earlier.dryRun });
  const { result, audit } = await requestRun(tx, person, {
    ...(await buildResumeRequest(tx, earlier)),
    ...idempotency,
    reason: reason ?? earlier.reason,
  });
  return { result, audit: { ...audit, after: { ...audit.after, resumes: earlier.id } } };
}

export const resumeRun = defineMutation({
  name: "runs.resume",
  summary: "Resume a chain that stopped early, as a new run that reuses its finished steps.",
  route: "POST /runs/{id}/resume",
  permission: "runs.start",
  input: z.object({
    id,
    reason: requestReason.describe("For the approver. If left out, the chain keeps its reason."),
    waitSeconds,
  }),
  output: runView,
  async handle({ id, reason }, { tx, authorize, person }) {
    const earlier = await authorize(lockAndFindRun(tx, id, person));
    const obstacle = resumeObstacle(person, earlier);
    if (obstacle) throw obstacle;
    return requestResume(tx, person, earlier, { reason });
  },
  settle: waitAsRequested,
});
