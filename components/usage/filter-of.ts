import type { Grouping } from "@/lib/features/insights/usage/shared/usage-filter";
import type { Query } from "@/lib/surfaces/web/search-params";

/** The filter that narrows usage to one row of a breakdown. */
export function filterOf(by: Grouping, key: string): Query {
  const [skill, version] = key.split("@");
  return by === "version" ? { skill, version } : { [by]: key };
}
