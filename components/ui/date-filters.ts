import { msg } from "@/lib/platform/messages/message";

import type { Filter } from "./filters";

export const FROM_FILTER: Filter = { type: "date", name: "from", label: msg("filter_from", "From") };
export const TO_FILTER: Filter = { type: "date", name: "to", label: msg("filter_to", "To") };
