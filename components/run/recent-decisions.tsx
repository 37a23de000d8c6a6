import { getT } from "@/components/language/get-t";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { listDecisions } from "@/lib/features/approvals/list-decisions";
import type { RunView } from "@/lib/features/runs/shared/run-view";
import { load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { DecisionList } from "./decision-list";

/** What became of a requester's latest requests, so that an approver notices one that was rejected or paid before. */
export async function RecentDecisions({ requester: { email } }: Pick<RunView, "requester">) {
  const t = await getT();
  const { items, nextCursor } = await load(listDecisions, { requester: email, limit: 5 });
  return (
    <Section
      title={t("Recent decisions for this requester")}
      aside={
        nextCursor && (
          <TextLink href={withQuery("/approvals/history", { requester: email })}>{t("View all")}</TextLink>
        )
      }
    >
      {items.length > 0 ? (
        <DecisionList decisions={items} />
      ) : (
        <p className="text-muted">{t("No earlier decisions that you have access to.")}</p>
      )}
    </Section>
  );
}
