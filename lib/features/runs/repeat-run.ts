import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { id, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findReplay, idempotencyOf } from "./internal/idempotency";
import { requestReason } from "./internal/request-reason";
import { requestRun } from "./lifecycle/create-run";
import { requestResume, resumeObstacle } from "./resume-run";
import { firstAttemptOf } from "./shared/earlier-effects";
import { resolveRunRequest } from "./shared/resolve-run";
import { lockAndFindRun } from "./shared/run-access";
import { runView } from "./shared/run-view";
import type { DetailedRun } from "./shared/stored-run";

/** The skill as the run asked for it: the same version if it named one, else whichever is live now. */
export function requestedReferenceOf(run: DetailedRun): string {
  return run.pinned ? `${run.skillId}@${run.version.number}` : run.skillId;
}

export function repeatObstacle({ trigger, parentId, prunedAt }: DetailedRun): Refusal | null {
  if (prunedAt)
    return new Refusal(
      "conflict",
      msg(
        "repeat_run_pruned",
        "This run's input was deleted under the retention policy. Start a new run instead.",
      ),
    );
  // A step that is repeated alone would run once more when its chain is resumed.
  return trigger === "step"
    ? new Refusal(
        "conflict",
        msg("repeat_run_is_step", "This run is a step. Resume or repeat its chain, {chain}.", {
          chain: parentId!,
        }),
      )
    : null;
}

export const repeatRun = defineMutation({
  name: "runs.repeat",
  summary:
    "Request a new run with an earlier one's input. It needs its own approval. A chain that stopped after an effect is resumed.",
  route: "POST /runs/{id}/repeat",
  permission: "runs.start",
  input: z.object({
    id,
    fromStart: z
      .boolean()
      .default(false)
      .describe("Restart a stopped chain from the beginning, which may repeat its effects"),
    reason: requestReason.describe(
      "For the approver. If left out, a repeat of your own run keeps its reason.",
    ),
    idempotencyKey: text(255).min(1).optional(),
  }),
  output: runView,
  async handle({ id, fromStart, reason, idempotencyKey }, context) {
    const { tx, authorize, person } = context;
    const idempotency = await idempotencyOf(idempotencyKey, {
      repeats: id,
      fromStart,
      ...(reason !== undefined && { reason }),
    });
    const replay = await findReplay(idempotency, context);
    if (replay) return replay;

    const earlier = await authorize(lockAndFindRun(tx, id, person));
    const obstacle = repeatObstacle(earlier);
    if (obstacle) throw obstacle;
    if (!fromStart && !resumeObstacle(person, earlier) && earlier.effects.some(({ performed }) => performed))
      return requestResume(tx, person, earlier, { ...idempotency, reason });

    const { input, isSnippet, taskId, dryRun } = earlier;
    const resolved = await resolveRunRequest(
      {
        skill: requestedReferenceOf(earlier),
        input,
        isSnippet,
        dryRun,
        taskId,
        workspace: earlier.workspaceId !== null,
      },
      context,
    );
    const { result, audit } = await requestRun(tx, person, {
      ...resolved,
      ...idempotency,
      // Someone else's reason would be shown as this requester's own words.
      reason: reason ?? (earlier.requesterId === person.id ? earlier.reason : null),
      repeatOf: firstAttemptOf(earlier),
    });
    return { result, audit: { ...audit, after: { ...audit.after, repeats: id } } };
  },
});
