import { clientLabel } from "@/lib/platform/kernel/clients";
import { phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import type { Filter } from "./filters";

const LABELS = {
  client: { label: phrase("Client"), all: phrase("All clients") },
  skill: { label: phrase("Skill"), all: phrase("All skills") },
  version: { label: phrase("Version"), all: phrase("All versions") },
  namespace: { label: phrase("Namespace"), all: phrase("All namespaces") },
  person: { label: phrase("User"), all: phrase("All users") },
  error: { label: phrase("Error"), all: phrase("All errors") },
  target: { label: phrase("Target"), all: phrase("All targets") },
};

/** Filters that can be set only by a link. Each is shown while it applies, so that it can be cleared. */
export function appliedFilters(t: Translator, applied: { [Name in keyof typeof LABELS]?: string }): Filter[] {
  return Object.entries(applied).flatMap(([name, value]) => {
    if (!value) return [];
    const { label, all } = LABELS[name as keyof typeof LABELS];
    return {
      name,
      label: t(label),
      all: t(all),
      choices: [[value, name === "client" ? t(clientLabel(value)) : value]],
    };
  });
}
