import { memoize } from "es-toolkit";

import { EventList } from "@/components/audit/event-list";
import { ExportLinks } from "@/components/audit/export-links";
import { LogStatusNotice } from "@/components/audit/log-status-notice";
import { LogWarning } from "@/components/audit/log-warning";
import { periodOf } from "@/components/audit/period";
import { getT, pageTitle } from "@/components/language/get-t";
import { appliedFilters } from "@/components/ui/applied-filters";
import { ButtonLink } from "@/components/ui/button";
import { dateFilters } from "@/components/ui/date-filters";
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
import { type Message, msg, phrase } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Audit log"));

const OUTCOMES = ["done", "refused"] as const;
const OUTCOME_LABELS: Record<(typeof OUTCOMES)[number], Message> = {
  done: msg("audit_outcome_done", "Done"),
  refused: msg("audit_outcome_refused", "Refused"),
};

const actionChoices = memoize(
  (t: Translator) =>
    choicesOf([...ACTIONS.keys()], (name) => t(labelOfAction(name))).toSorted(([, a], [, b]) =>
      a.localeCompare(b, t.language),
    ),
  { getCacheKey: (t) => t.language },
);

export default async function AuditPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { q, action, target, cursor } = query;
  const filters = { q, action, target, outcome: oneOf(OUTCOMES, query.outcome), ...periodOf(query) };
  const [events, status] = await Promise.all([
    load(listAuditEvents, { ...filters, cursor }),
    can(person, "audit.read", null) ? load(getLogStatus, {}) : null,
  ]);
  const warning = !status && (await load(getLogWarning, {})).warning;
  return (
    <Page
      title={t("Audit log")}
      lead={t("Every change and refused request, newest first. Dates use the {zone} time zone.", {
        zone: processTimeZone(),
      })}
      actions={
        <>
          <ExportLinks name={t("Audit events")} path="/audit/export" query={filters} />
          <ButtonLink variant="primary" href="/audit/evidence">
            {t("Evidence")}
          </ButtonLink>
        </>
      }
    >
      {status ? <LogStatusNotice status={status} /> : warning && <LogWarning warning={warning} />}
      <Filters
        filters={[
          { type: "search", name: "q", label: t("Search by user, skill or run") },
          {
            name: "action",
            label: t(msg("audit_action", "Action")),
            all: t("All actions"),
            choices: actionChoices(t),
          },
          {
            name: "outcome",
            label: t("Outcome"),
            all: t("All outcomes"),
            choices: OUTCOMES.map((outcome) => [outcome, t(OUTCOME_LABELS[outcome])]),
          },
          ...dateFilters(t),
          ...appliedFilters(t, { target }),
        ]}
      />
      {events.items.length > 0 ? (
        <EventList events={events.items} brokenId={status?.lastVerification?.firstBroken} />
      ) : hasReversedDates(query) ? (
        <ReversedDates path="/audit" query={query} />
      ) : (
        <Empty
          title={t("No matching events")}
          action={<ButtonLink href="/audit">{t("Clear filters")}</ButtonLink>}
        />
      )}
      <Pager path="/audit" query={query} nextCursor={events.nextCursor} />
    </Page>
  );
}
