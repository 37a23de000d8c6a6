import type { T } from "@/components/language/console-translator";
import type { Filter } from "@/components/ui/filters";
import { type InboxFilterChoices, inboxFilters } from "@/lib/features/approvals/shared/inbox-filters";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { invalidInput } from "@/lib/platform/errors/errors";
import { type Problem, toProblem } from "@/lib/platform/errors/problem";
import { fieldErrors, plainMessages } from "@/lib/platform/errors/zod-errors";
import type { Query } from "@/lib/surfaces/web/search-params";

/** The filters that both tabs take. */
export function readInboxFilters({ skill, namespace, requester }: Query): Query {
  return { skill, namespace, requester };
}

/** Why the filters in the address can't be used, or null if they can. */
export function findFilterProblem(t: T, query: Query): Problem | null {
  const { error } = inboxFilters.safeParse(query, { error: plainMessages });
  return error ? toProblem(invalidInput(fieldErrors(error)), t) : null;
}

export function toInboxFilters(t: T, query: Query, ...lists: InboxFilterChoices[]): Filter[] {
  const skills = lists.flatMap((list) => list.skills.map(({ skill }) => skill)).toSorted();
  const requesters = lists.flatMap((list) => list.requesters);
  const filter = (name: string, label: string, all: string, choices: [string, string][]): Filter => {
    const [labels, applied] = [new Map(choices), query[name]];
    // Keep an applied value visible, so that it can be cleared after its last request is decided.
    if (applied && !labels.has(applied)) labels.set(applied, applied);
    return { name, label, all, choices: [...labels], clears: ["otherRuns"] };
  };
  return [
    filter(
      "namespace",
      t("Namespace"),
      t("All namespaces"),
      skills.map(namespaceOf).map((name) => [name, name]),
    ),
    filter(
      "skill",
      t("Skill"),
      t("All skills"),
      skills.map((id) => [id, id]),
    ),
    filter(
      "requester",
      t("Requester"),
      t("All requesters"),
      requesters.map(({ name, email }) => [email, `${name} (${email})`]),
    ),
  ];
}
