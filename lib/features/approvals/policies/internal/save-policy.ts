import { lockNamedGroups } from "@/lib/features/identity/shared/groups";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { peopleWithPermission } from "@/lib/platform/kernel/people";
import { listOf, type Message, msg } from "@/lib/platform/messages/message";

import { isNamedBy } from "../shared/named-approvers";
import { policyOf, type PolicyRule } from "../shared/policy-rule";
import { toStoredPolicy } from "../shared/skill-rules";
import { checkConditions } from "./check-conditions";

/** Checks the rules, and returns the column's new value with the audit row. */
export async function preparePolicy(
  tx: Db,
  admin: Person,
  holder: {
    /** Left out for a namespace. */
    id?: string;
    namespace: string;
    approvalPolicy: string | null;
  },
  rules: PolicyRule[],
) {
  await checkConditions(tx, admin, { id: holder.id, namespace: holder.namespace }, rules);
  await checkApprovers(tx, admin, holder.namespace, rules);
  const before = policyOf(holder);
  // The schedules' job then checks again which of them need approval.
  await tx.$executeRaw`
    UPDATE schedules SET checked_at_stamp = NULL WHERE id IN (SELECT id FROM schedules FOR NO KEY UPDATE SKIP LOCKED)`;
  return {
    approvalPolicy: toStoredPolicy(holder.id ?? holder.namespace, before, rules, await databaseNow(tx)),
    audit: { before: { rules: before?.rules ?? [] }, after: { rules } },
  };
}

async function checkApprovers(tx: Db, admin: Person, namespace: string, rules: PolicyRule[]): Promise<void> {
  const approvers = await peopleWithPermission(tx, "runs.decide", namespace);
  for (const [index, { decision, approvals = 1, groups = [], people = [] }] of rules.entries()) {
    if (decision !== "ask") continue;
    const refuse = (field: string, message: Message) =>
      invalidInput([{ field: `rules.${index}.${field}`, message }]);
    await lockNamedGroups(tx, admin, `rules.${index}.groups`, groups);
    const unable = people.filter((email) => !approvers.some((each) => each.email === email));
    if (unable.length > 0)
      throw refuse(
        "people",
        msg(
          "rule_people_not_approvers",
          "Everyone must have the approver role in {namespace}. These users don't: {emails}.",
          { namespace, emails: listOf(unable) },
        ),
      );
    const named = approvers.filter((person) => isNamedBy({ groups, people }, person)).length;
    if (named < approvals)
      throw refuse(
        "approvals",
        msg(
          "rule_too_few_approvers",
          "This rule needs {approvals, plural, one {# approver} other {# approvers}}, but it covers {named, plural, one {# person} other {# people}} with the approver role in {namespace}. Add more people, or give them that role.",
          { approvals, named, namespace },
        ),
      );
  }
}
