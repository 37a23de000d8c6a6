import { msg } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import type { Filter } from "./filters";

export const DATE_LABELS = { from: msg("filter_from", "From"), to: msg("filter_to", "To") };

/** `clears` names the filters that a start date replaces. */
export function dateFilters(t: Translator, clears?: string[]): Filter[] {
  return [
    { type: "date", name: "from", label: t(DATE_LABELS.from), clears },
    { type: "date", name: "to", label: t(DATE_LABELS.to) },
  ];
}
