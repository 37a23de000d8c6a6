"use client";

import { useSearchParams } from "next/navigation";
import { useSyncExternalStore } from "react";

import { useT } from "#use-t";
import { Filters } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";

const neverChanges = () => () => {};

/** The two versions to compare. A skill may have hundreds, so the HTML has only the chosen ones, and scripts add the rest. */
export function VersionChoices({ versions, defaultTo }: { versions: string[]; defaultTo: string }) {
  const t = useT();
  const query = useSearchParams();
  const isHydrated = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  const numbers = versions.filter(
    (each) => isHydrated || each === query.get("from") || each === query.get("to"),
  );
  return (
    <Filters
      filters={[
        {
          name: "from",
          label: t("Compare from"),
          all: t("From previous release"),
          choices: choicesOf(numbers, (version) => t("From {version}", { version })),
        },
        {
          name: "to",
          label: t("Compare to"),
          all: t("To {version}", { version: defaultTo }),
          choices: choicesOf(numbers, (version) => t("To {version}", { version })).filter(
            ([number]) => number !== defaultTo,
          ),
        },
      ]}
    />
  );
}
