import { AuditRow } from "@/components/audit/audit-row";
import { ButtonLink } from "@/components/ui/button";
import { Filters } from "@/components/ui/filters";
import { capitalize, choicesOf } from "@/components/ui/format";
import { Empty, List, Page } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { listAuditEvents } from "@/lib/audit/list-audit-events";
import { ACTIONS } from "@/lib/audit/sentences";
import { timeZone } from "@/lib/insights/calls";
import { load } from "@/lib/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/web/search-params";

export const metadata = { title: "Audit log" };

const OUTCOMES = ["done", "refused"] as const;

/** Midnight in the server's zone, on a date from the filter or so many days after it. */
function midnight(date: string | undefined, daysAfter = 0): string | undefined {
  if (!date || !/^[12]\d{3}-\d\d-\d\d$/.test(date)) return undefined;
  const [year = 0, month = 0, day = 0] = date.split("-").map(Number);
  return new Date(year, month - 1, day + daysAfter).toISOString();
}

export default async function AuditPage({ searchParams }: { searchParams: SearchParams }) {
  const query = await readQuery(searchParams);
  const { q, action, target, cursor } = query;
  const period = { since: midnight(query.from), until: midnight(query.to, 1) };
  const events = await load(listAuditEvents, {
    q,
    action,
    target,
    cursor,
    outcome: oneOf(OUTCOMES, query.outcome),
    ...period,
  });
  return (
    <Page
      title="Audit log"
      lead={`Every change and every refusal, newest first. Dates in the filter are in ${timeZone()}.`}
    >
      <Filters
        filters={[
          { type: "search", name: "q", label: "Search people, skills and runs" },
          {
            type: "select",
            name: "action",
            label: "Action",
            all: "Any action",
            choices: Object.entries(ACTIONS).map(([name, { label }]) => [name, capitalize(label)]),
          },
          {
            type: "select",
            name: "outcome",
            label: "Outcome",
            all: "Any outcome",
            choices: choicesOf(OUTCOMES),
          },
          { type: "date", name: "from", label: "From" },
          { type: "date", name: "to", label: "To" },
          ...(target
            ? [
                {
                  type: "select" as const,
                  name: "target",
                  label: "Target",
                  all: "Any target",
                  choices: choicesOf([target], String),
                },
              ]
            : []),
        ]}
      />
      {events.items.length > 0 ? (
        <List>
          {events.items.map((event) => (
            <AuditRow key={event.id} event={event} />
          ))}
        </List>
      ) : (
        <Empty title="No events match" action={<ButtonLink href="/audit">Clear the filters</ButtonLink>} />
      )}
      <Pager path="/audit" query={query} nextCursor={events.nextCursor} />
    </Page>
  );
}
