import { getT, pageTitle } from "@/components/language/get-t";
import { DecisionList, OUTCOME_BADGES } from "@/components/run/decision-list";
import { Filters } from "@/components/ui/filters";
import { Empty, Page } from "@/components/ui/layout";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { FilterProblem } from "@/components/usage/filter-problem";
import { listDecisionFilters } from "@/lib/features/approvals/list-decision-filters";
import { DECISION_OUTCOMES, listDecisions } from "@/lib/features/approvals/list-decisions";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { findFilterProblem, readInboxFilters, toInboxFilters } from "../inbox-filters";
import { InboxTabs } from "../inbox-tabs";

export const generateMetadata = pageTitle(phrase("Approval history"));

const PATH = "/approvals/history";

export default async function ApprovalHistoryPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  const applied = readInboxFilters(query);
  const problem = findFilterProblem(t, applied);
  if (problem)
    return (
      <Page title={t("Approvals")}>
        <FilterProblem path={PATH} query={applied} problem={problem} />
      </Page>
    );
  const [decisions, choices] = await Promise.all([
    load(listDecisions, {
      ...applied,
      outcome: oneOf(DECISION_OUTCOMES, query.outcome),
      cursor: query.cursor,
    }),
    load(listDecisionFilters, {}),
  ]);
  const outcomes = DECISION_OUTCOMES.map((each): [string, string] => [each, t(OUTCOME_BADGES[each].label)]);

  return (
    <Page title={t("Approvals")}>
      <InboxTabs path={PATH} filters={applied} />
      {choices.skills.length === 0 ? (
        <Empty title={t("No decisions yet")}>
          {t("Requests appear here after they are approved, rejected or expire.")}
        </Empty>
      ) : (
        <>
          <Filters
            filters={[
              ...toInboxFilters(t, query, choices),
              { name: "outcome", label: t("Outcome"), all: t("All outcomes"), choices: outcomes },
            ]}
          />
          {decisions.items.length > 0 ? (
            <DecisionList decisions={decisions.items} />
          ) : (
            <NoMatch title={t("No matching decisions")} path={PATH} />
          )}
          <Pager path={PATH} query={query} nextCursor={decisions.nextCursor} />
        </>
      )}
    </Page>
  );
}
