import { EventList } from "@/components/audit/event-list";
import { ExportLinks } from "@/components/audit/export-links";
import { LogStatusNotice } from "@/components/audit/log-status-notice";
import { LogWarning } from "@/components/audit/log-warning";
import { PERIOD_FILTERS, periodOf } from "@/components/audit/period";
import { getT } from "@/components/language/get-t";
import { appliedFilters } from "@/components/ui/applied-filters";
import { ButtonLink } from "@/components/ui/button";
import { Filters } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { hasReversedDates, ReversedDates } from "@/components/usage/filter-problem";
import { getLogStatus } from "@/lib/features/audit/get-log-status";
import { getLogWarning } from "@/lib/features/audit/get-log-warning";
import { listAuditEvents } from "@/lib/features/audit/list-audit-events";
import { ACTIONS, labelOfAction } from "@/lib/features/audit/shared/sentences/to-sentence";
import { can } from "@/lib/platform/kernel/access";
import { processTimeZone } from "@/lib/platform/kernel/days";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const metadata = { title: "Audit log" };

const OUTCOMES = ["done", "refused"] as const;

export default async function AuditPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { q, action, target, cursor } = query;
  const filters = { q, action, target, outcome: oneOf(OUTCOMES, query.outcome), ...periodOf(query) };
  const [events, status] = await Promise.all([
    load(listAuditEvents, { ...filters, cursor }),
    can(person, "audit.read", null) ? load(getLogStatus, {}) : null,
  ]);
  const actionChoices = choicesOf([...ACTIONS.keys()], (name) => t(labelOfAction(name))).toSorted(
    ([, a], [, b]) => a.localeCompare(b, t.language),
  );
  const { warning } = await load(getLogWarning, {});
  return (
    <Page
      title="Audit log"
      lead={`Every change and every refusal, newest first. Days are in ${processTimeZone()}.`}
      actions={
        <>
          <ExportLinks what="these events" path="/audit/export" query={filters} />
          <ButtonLink variant="primary" href="/audit/evidence">
            Evidence
          </ButtonLink>
        </>
      }
    >
      {status ? <LogStatusNotice status={status} /> : warning && <LogWarning warning={warning} />}
      <Filters
        filters={[
          { type: "search", name: "q", label: "Person, skill or run" },
          { name: "action", choices: actionChoices },
          { name: "outcome", choices: choicesOf(OUTCOMES) },
          ...PERIOD_FILTERS,
          ...appliedFilters({ target }),
        ]}
      />
      {events.items.length > 0 ? (
        <EventList events={events.items} brokenId={status?.lastVerification?.firstBroken} />
      ) : hasReversedDates(query) ? (
        <ReversedDates path="/audit" query={query} />
      ) : (
        <Empty title="No events match" action={<ButtonLink href="/audit">Clear the filters</ButtonLink>} />
      )}
      <Pager path="/audit" query={query} nextCursor={events.nextCursor} />
    </Page>
  );
}
