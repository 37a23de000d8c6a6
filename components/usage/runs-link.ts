import { canSomewhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

/** The filters that select the runs behind some metrics. Null if the user may not see runs. */
export type RunScope = Query | null;

export function runScope(
  reader: Person,
  { from, to }: { from: string; to: string },
  filters: Query = {},
): RunScope {
  return canSomewhere(reader, "runs.readOwn") ? { ...filters, from, to } : null;
}

export function hrefOfRuns(scope: RunScope, filters: Query = { kind: "calls" }): string | undefined {
  return scope ? withQuery("/runs", { ...scope, ...filters }) : undefined;
}
