import type { Person } from "@/lib/platform/kernel/actor";
import { listOf, msg, type Param } from "@/lib/platform/messages/message";

import type { AppliedRule } from "./policy-rule";

type Names = Pick<AppliedRule, "groups" | "people">;

export function namesAnyone({ groups, people }: Names): boolean {
  return groups.length + people.length > 0;
}

/** Whether the rule lets this person decide. They need the approver role as well. */
export function isNamedBy(rule: Names, person: Person): boolean {
  return !namesAnyone(rule) || rule.people.includes(person.email) || namingGroupOf(rule, person) !== null;
}

/** The group through which the rule names this person, if any. */
export function namingGroupOf({ groups }: Names, person: Person): string | null {
  return groups.find((group) => person.memberOf.includes(group)) ?? null;
}

/** A list such as "group finance, ana@example.com". */
export function describeNames({ groups, people }: Names): Param {
  return listOf([...groups.map((group) => msg("named_group", "group {group}", { group })), ...people]);
}
