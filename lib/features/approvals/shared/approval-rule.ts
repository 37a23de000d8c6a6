import type { Effect } from "@/lib/engine/capabilities/effect";
import type { Recipient } from "@/lib/features/notifications/shared/notify";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { countsAsRequester, type RunOrigin } from "@/lib/features/runs/shared/requester";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";
import type { ApprovalDecision, Prisma, Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { namespacesWhere, permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { peopleWithPermission } from "@/lib/platform/kernel/people";
import { type Message, msg } from "@/lib/platform/messages/message";

import { describeNames, isNamedBy } from "../policies/shared/named-approvers";
import type { AppliedRule } from "../policies/shared/policy-rule";

export function incompletePreview(reason: Message, effects: Effect[] = []): Preview {
  return { complete: false, reason, effects };
}

export function allowsSelfConfirmation({
  bundled,
  skill,
}: Pick<StoredVersion, "bundled" | "skill">): boolean {
  return bundled || skill.selfConfirm || skill.scope.selfConfirm;
}

export type Decidable = RunOrigin & { version: Pick<StoredVersion, "bundled" | "skill"> };

/** Why this person may not decide this run under this rule; null if they may. */
export function decisionObstacle(person: Person, run: Decidable, rule: AppliedRule | null): Refusal | null {
  return (
    permissionObstacle(person, "runs.decide", run.version.skill.namespace) ??
    requesterObstacle(person, run, rule) ??
    (rule && !isNamedBy(rule, person)
      ? new Refusal(
          "forbidden",
          msg(
            "not_a_named_approver",
            "Under the approval policy, only these approvers can decide this run: {approvers}.",
            { approvers: describeNames(rule) },
          ),
        )
      : null)
  );
}

function requesterObstacle(person: Person, run: Decidable, rule: AppliedRule | null): Refusal | null {
  const maySelfConfirm = rule ? rule.allowSelfConfirmation : allowsSelfConfirmation(run.version);
  if (maySelfConfirm || !countsAsRequester(person.id, run)) return null;
  return new Refusal(
    "forbidden",
    run.requesterId === person.id
      ? msg("cannot_decide_own_run", "You requested this run, so someone else must approve or reject it.")
      : msg(
          "cannot_decide_own_tokens_run",
          "You created the token that requested this run, so someone else must approve or reject it.",
        ),
  );
}

type OpenRequest = Decidable & {
  approval: { rule: AppliedRule | null; decision: string | null } | null;
  decisions: Pick<ApprovalDecision, "deciderId" | "cleared">[];
};

/** `decisionObstacle` for a stored request, on which nobody counts twice. */
export function requestObstacle(person: Person, run: OpenRequest): Refusal | null {
  const hasApproved =
    run.approval?.decision === null &&
    run.decisions.some(({ deciderId, cleared }) => deciderId === person.id && !cleared);
  return (
    decisionObstacle(person, run, run.approval?.rule ?? null) ??
    (hasApproved
      ? new Refusal(
          "already_decided",
          msg(
            "you_already_approved_run",
            "You have already approved this run. It still needs approval from someone else.",
          ),
        )
      : null)
  );
}

/** The same rule as `requestObstacle`, as a filter for lists. */
export function decidableBy(person: Person): Prisma.RunWhereInput {
  const withoutPolicy = { approval: { rule: null } };
  return {
    skill: { namespace: { in: namespacesWhere(person, "runs.decide") } },
    decisions: { none: { deciderId: person.id, cleared: null } },
    approval: {
      OR: [
        { namedGroups: { isEmpty: true }, namedPeople: { isEmpty: true } },
        { namedGroups: { hasSome: person.memberOf } },
        { namedPeople: { has: person.email } },
      ],
    },
    OR: [
      { requesterId: { not: person.id }, NOT: { token: { maker: { id: person.id } } } },
      { approval: { allowsSelfConfirmation: true } },
      { ...withoutPolicy, version: { bundled: true } },
      { ...withoutPolicy, skill: { OR: [{ selfConfirm: true }, { scope: { selfConfirm: true } }] } },
    ],
  };
}

/** Those whose decision the request still waits for. */
export async function approversOf(db: Db, run: OpenRequest): Promise<Recipient[]> {
  const approvers = await peopleWithPermission(db, "runs.decide", run.version.skill.namespace);
  return approvers
    .filter((person) => !requestObstacle(person, run))
    .map(({ id }) => ({ id, permission: "runs.decide" }));
}

/** The page where an approver decides a run. */
export function approvalLink(runId: string): string {
  return `/approvals?run=${runId}`;
}
