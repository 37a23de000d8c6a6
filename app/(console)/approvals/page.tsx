import { clsx } from "clsx";

import { getT, pageTitle } from "@/components/language/get-t";
import { ProposalRow } from "@/components/proposal/proposal-row";
import { ApprovalRow, ReviewRow, ScheduleRow } from "@/components/run/waiting-list";
import { Filters } from "@/components/ui/filters";
import { Empty, List, Page, Section } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { FilterProblem } from "@/components/usage/filter-problem";
import { checkInbox } from "@/lib/features/approvals/check-inbox";
import { type ApprovalView, listApprovals } from "@/lib/features/approvals/list-approvals";
import { listProposals } from "@/lib/features/authoring/proposals/list-proposals";
import type { ProposalSummary } from "@/lib/features/authoring/proposals/shared/proposal-view";
import { listReviews, type ReviewView } from "@/lib/features/registry/reviews/list-reviews";
import { listSchedules } from "@/lib/features/schedules/list-schedules";
import { canSomewhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

import { ChosenRequest } from "./chosen-request";
import { findFilterProblem, readInboxFilters, toInboxFilters } from "./inbox-filters";
import { InboxTabs } from "./inbox-tabs";

export const generateMetadata = pageTitle(phrase("Approvals"));

const limit = 20;
const NONE = { items: [], nextCursor: null, total: 0, skills: [], requesters: [] };

export default async function ApprovalsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  // Only the URL selects the request, so that a refresh can't put a different one under the Approve button.
  const chosen = query.run;
  const applied = readInboxFilters(query);
  const problem = findFilterProblem(t, applied);
  if (problem)
    return (
      <Page title={t("Approvals")}>
        <FilterProblem path="/approvals" query={applied} problem={problem} />
      </Page>
    );
  const isFiltered = Object.values(applied).some(Boolean);
  const seesRuns = canSomewhere(person, "runs.readOwn");
  const open = await load(checkInbox, { everywhere: true });
  const loadRuns = (mayDecide: boolean, cursor?: string) =>
    open.approvals ? load(listApprovals, { ...applied, mayDecide, limit, cursor }) : NONE;
  const loadReviews = (mayReview: boolean, cursor?: string) =>
    open.reviews ? load(listReviews, { mayReview, limit, cursor }) : NONE;
  const loadProposals = (forMe: boolean, cursor?: string) =>
    open.proposals ? load(listProposals, { forMe, limit, cursor }) : NONE;
  const [toDecide, toReview, schedules, otherRuns, otherReviews, toAccept, otherProposals] =
    await Promise.all([
      loadRuns(true, query.cursor),
      loadReviews(true, query.reviews),
      seesRuns
        ? load(listSchedules, { needsStandingApproval: true, namesMe: true, limit, cursor: query.schedules })
        : NONE,
      loadRuns(false, query.otherRuns),
      loadReviews(false, query.otherReviews),
      loadProposals(true, query.proposals),
      loadProposals(false, query.otherProposals),
    ]);

  const runRow = (approval: ApprovalView) => (
    <ApprovalRow key={approval.id} approval={approval} query={query} />
  );
  const reviewRow = (review: ReviewView) => (
    <ReviewRow key={`${review.skill}@${review.version}`} review={review} />
  );
  const proposalRow = (proposal: ProposalSummary) => <ProposalRow key={proposal.id} proposal={proposal} />;
  const allGroups = [
    { title: t("Runs to approve"), name: "cursor", page: toDecide, rows: toDecide.items.map(runRow) },
    { title: t("Versions to review"), name: "reviews", page: toReview, rows: toReview.items.map(reviewRow) },
    {
      title: t("Proposals to decide"),
      name: "proposals",
      page: toAccept,
      rows: toAccept.items.map(proposalRow),
    },
    {
      title: t("Schedules without a standing approval"),
      name: "schedules",
      page: schedules,
      rows: schedules.items.map((schedule) => <ScheduleRow key={schedule.id} schedule={schedule} />),
    },
    {
      title: t("Runs waiting for someone else"),
      name: "otherRuns",
      page: otherRuns,
      rows: otherRuns.items.map(runRow),
    },
    {
      title: t("Versions waiting for someone else"),
      name: "otherReviews",
      page: otherReviews,
      rows: otherReviews.items.map(reviewRow),
    },
    {
      title: t("Proposals waiting for someone else"),
      name: "otherProposals",
      page: otherProposals,
      rows: otherProposals.items.map(proposalRow),
    },
  ].filter(({ name, rows }) => rows.length > 0 || query[name]);
  const groups = allGroups.filter(({ name }) => !isFiltered || name === "cursor" || name === "otherRuns");
  const nothing = isFiltered ? (
    <NoMatch title={t("No matching pending runs")} path="/approvals" />
  ) : (
    <Empty title={t("No pending approvals")}>
      {t("High-risk runs that need approval, versions that need review and open proposals appear here.")}
    </Empty>
  );
  const next = toDecide.items.find(({ id }) => id !== chosen);

  return (
    <Page title={t("Approvals")}>
      {seesRuns && (
        <div className={clsx("space-y-4", chosen && "max-lg:hidden")}>
          <InboxTabs path="/approvals" filters={applied} />
          {(isFiltered || toDecide.total + otherRuns.total > 0) && (
            <Filters filters={toInboxFilters(t, query, toDecide, otherRuns)} />
          )}
          {groups.length < allGroups.length && (
            <p className="text-xs text-muted">
              {t(
                "Filters show runs only. Clear the filters to see pending versions, proposals and schedules.",
              )}
            </p>
          )}
        </div>
      )}
      {groups.length === 0 && !chosen ? (
        nothing
      ) : (
        <div className="grid grid-cols-1 items-start gap-8 lg:grid-cols-[20rem_minmax(0,1fr)]">
          <div className={clsx("space-y-6", chosen && "max-lg:hidden")}>
            {groups.length === 0 && nothing}
            {groups.map(({ title, name, page, rows }) => (
              <Section
                key={name}
                title={title}
                aside={
                  "total" in page &&
                  page.total > limit &&
                  t("{count, number} in total", { count: page.total })
                }
              >
                {rows.length > 0 && <List>{rows}</List>}
                <Pager
                  path="/approvals"
                  query={query}
                  nextCursor={page.nextCursor}
                  name={name}
                  label={t("Pages: {list}", { list: title })}
                />
              </Section>
            ))}
          </div>
          {chosen ? (
            <ChosenRequest
              id={chosen}
              backHref={withQuery("/approvals", { ...query, run: undefined })}
              nextHref={next && withQuery("/approvals", { ...query, run: next.id })}
            />
          ) : (
            <div className="max-lg:hidden lg:pt-7.5">
              <Empty title={t("Select a request")}>{t("Runs that expire soonest come first.")}</Empty>
            </div>
          )}
        </div>
      )}
      {!chosen && <LiveRefresh seconds={5} />}
    </Page>
  );
}
