import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { Refusal } from "@/lib/platform/errors/errors";
import { permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { id, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg, verbatim } from "@/lib/platform/messages/message";

import { notifyParentChain } from "./chains/advance-chain";
import { cancelWithChildren } from "./lifecycle/cancel-runs";
import { isFinal } from "./lifecycle/status";
import { countsAsRequester, requesterAsRecipient } from "./shared/requester";
import { findRun, lockAndFindRun } from "./shared/run-access";
import { runView, toRunView } from "./shared/run-view";
import type { DetailedRun } from "./shared/stored-run";

export function cancelObstacle(person: Person, run: DetailedRun): Refusal | null {
  // Cancelling another person's run takes the same permission as rejecting it.
  const permission = run.requesterId === person.id ? "runs.start" : "runs.decide";
  return (
    permissionObstacle(person, permission, run.namespace) ??
    (isFinal(run.status)
      ? new Refusal("conflict", msg("run_already_finished", "This run has already finished."))
      : null)
  );
}

export const cancelRun = defineMutation({
  name: "runs.cancel",
  summary: "Stop a run that has not finished, with its steps or its fallback.",
  route: "POST /runs/{id}/cancel",
  permission: "runs.start",
  input: z.object({ id, reason: text(2000).optional().describe("Shown to the run's requester") }),
  output: runView,
  async handle({ id, reason }, { tx, authorize, person }) {
    const run = await authorize(lockAndFindRun(tx, id, person));
    const obstacle = cancelObstacle(person, run);
    if (obstacle) throw obstacle;
    await cancelWithChildren(tx, run, { by: person.name, reason: reason ? verbatim(reason) : null });
    if (!countsAsRequester(person.id, run))
      await notify(tx, [requesterAsRecipient(run)], {
        kind: "run_cancelled",
        namespace: run.namespace,
        title: msg("run_cancelled_yours", "{name} cancelled your run of {skill}", {
          name: person.name,
          skill: run.skillId,
        }),
        sharedTitle: msg("run_cancelled_shared", "{name} cancelled {requester}'s run of {skill}", {
          name: person.name,
          requester: run.requester.name,
          skill: run.skillId,
        }),
        body: reason ? verbatim(reason) : null,
        link: `/runs/${id}`,
      });
    return {
      result: toRunView((await findRun(tx, id, person))!),
      audit: { before: { status: run.status }, after: { status: "cancelled", ...(reason && { reason }) } },
    };
  },
  settle: notifyParentChain,
});
