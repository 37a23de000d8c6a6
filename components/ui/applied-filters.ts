import { clientLabel } from "@/lib/platform/kernel/clients";
import { inEnglish } from "@/lib/platform/messages/translator";
import type { Query } from "@/lib/surfaces/web/search-params";

import type { Filter } from "./filters";

/** Filters that can be set only by a link. Each is shown while it applies, so that it can be cleared. */
export function appliedFilters(applied: Query): Filter[] {
  return Object.entries(applied).flatMap(([name, value]) => {
    if (!value) return [];
    const label = name === "client" ? inEnglish(clientLabel(value)) : value;
    return { name, choices: [[value, label]] };
  });
}
