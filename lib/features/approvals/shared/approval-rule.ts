import type { Effect } from "@/lib/engine/capabilities/effect";
import type { Recipient } from "@/lib/features/notifications/shared/notify";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { countsAsRequester, type RunOrigin } from "@/lib/features/runs/shared/requester";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";
import type { ApprovalDecision, Prisma, Db } from "@/lib/platform/database/database";
import { asMessage, Refusal } from "@/lib/platform/errors/errors";
import { namespacesWhere, permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { peopleWithPermission } from "@/lib/platform/kernel/people";
import type { Message } from "@/lib/platform/messages/message";

import { describeNames, isNamedBy } from "../policies/shared/named-approvers";
import type { AppliedRule } from "../policies/shared/policy-rule";

export function incompletePreview(reason: Message | string, effects: Effect[] = []): Preview {
  return { complete: false, reason: asMessage(reason), effects };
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
          `The approval policy lets only these decide this run: ${describeNames(rule)}.`,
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
      ? "You asked for this run, so someone else must decide it."
      : "You created the token that requested this run, so someone else must decide it.",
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
          "You have already approved this run. It needs a different person's approval too.",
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
