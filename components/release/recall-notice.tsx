"use client";

import { useT } from "#use-t";
import { callApi } from "@/components/ui/call-api";
import { Notice } from "@/components/ui/notice";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { Holders } from "@/lib/features/agents/installs/list-holders";

type Change = { yank: string } | { minimum: string } | "archive";

const readHolders = (skill: string) => callApi<Holders>(`/skills/${skill}/holders?limit=1`);

function countAffected({ people, versions }: Holders, change: Change): number {
  if (change === "archive") return people;
  const find = (number: string) => versions.find(({ version }) => version === number);
  return ("yank" in change ? find(change.yank)?.people : find(change.minimum)?.peopleBelow) ?? 0;
}

/** Says how many people's installed copies a change will recall. */
export function RecallNotice({ skill, change }: { skill: string; change: Change }) {
  const t = useT();
  const { outcome } = useDebouncedQuery(readHolders, skill, 0);
  if (!outcome?.ok) return null;
  const people = countAffected(outcome.value, change);
  if (people === 0) return <Notice>{t("No known installed copies are affected.")}</Notice>;
  return (
    <Notice
      tone="warn"
      title={t(
        "This recalls the copies that {people, plural, one {# person has} other {# people have}} installed",
        { people },
      )}
    >
      {change === "archive"
        ? t("Each copy is removed at its next update. Local edits are kept in another folder.")
        : t(
            "At its next update, each copy is replaced with the live version, or removed if there is none. Local edits are kept in another folder.",
          )}
    </Notice>
  );
}
