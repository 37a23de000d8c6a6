// What the command line and agents are told about a run's policy.

import type { RunView } from "@/lib/features/runs/shared/run-view";
import { msg } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

import { describeNames, namesAnyone } from "../policies/shared/named-approvers";

type Run = Pick<RunView, "status" | "approval">;

/** Why a policy denied the run; null if none did. */
export function denialOf({ status, approval }: Run): string | null {
  return status === "rejected" && approval && !approval.decider ? approval.reason : null;
}

/** Who must approve a run that waits under a policy, and who already has. Null for any other run. */
export function describeApprovers({ status, approval }: Run): string | null {
  if (status !== "waiting_approval" || !approval?.rule || approval.decision) return null;
  const given = approval.decisions.filter(({ cleared }) => !cleared).map(({ decider }) => decider.name);
  const needed = approval.approvalsNeeded;
  const count = needed === 1 ? "One person must approve." : `${needed} different people must approve.`;
  const who = namesAnyone(approval.rule)
    ? inEnglish(msg("who_can_approve", "Who can approve: {names}.", { names: describeNames(approval.rule) }))
    : "Any approver can.";
  return [count, who, ...(given.length > 0 ? [`Approved so far: ${given.join(", ")}.`] : [])].join(" ");
}
