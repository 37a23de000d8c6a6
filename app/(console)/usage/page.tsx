import Link from "next/link";

import { namespaceFilter } from "@/components/skill/namespace-filter";
import { Filters } from "@/components/ui/filters";
import { formatDuration, formatRate } from "@/components/ui/format";
import { Page, Section } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Sparkline } from "@/components/usage/sparkline";
import { UnregisteredList } from "@/components/usage/unregistered-list";
import { UsageSummary } from "@/components/usage/usage-summary";
import { listUnregistered } from "@/lib/agents/list-unregistered";
import { getUsage } from "@/lib/insights/get-usage";
import { listSkillStats } from "@/lib/insights/list-skill-stats";
import { currentPerson, load } from "@/lib/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/web/search-params";

export const metadata = { title: "Usage" };

export default async function UsagePage({ searchParams }: { searchParams: SearchParams }) {
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, cursor } = query;
  const days = oneOf(["7", "90"], query.days);
  const [usage, stats, unregistered] = await Promise.all([
    load(getUsage, { namespace, days }),
    load(listSkillStats, { namespace, days, cursor }),
    load(listUnregistered, { days }),
  ]);
  return (
    <Page
      title="Usage"
      lead="A call is a run that succeeded, failed, timed out or was lost. A load is a use inside an agent, which reports no outcome."
    >
      <Filters
        filters={[
          {
            type: "select",
            name: "days",
            label: "Period",
            all: "The last 30 days",
            choices: [
              ["7", "The last 7 days"],
              ["90", "The last 90 days"],
            ],
          },
          namespaceFilter(person),
        ]}
      />
      <UsageSummary usage={usage} />
      {stats.items.length > 0 && (
        <Section title="By skill">
          <Table
            rows={stats.items}
            rowKey={(row) => row.skill}
            columns={[
              {
                heading: "Skill",
                grows: true,
                cell: ({ skill }) => (
                  <Link href={`/skills/${skill}?tab=usage`} className="font-medium hover:underline">
                    {skill}
                  </Link>
                ),
              },
              { heading: "Calls", numeric: true, cell: (row) => <Sparkline daily={row.daily} /> },
              { heading: "Loads", numeric: true, cell: (row) => row.loads.toLocaleString("en") },
              { heading: "Success", numeric: true, cell: (row) => formatRate(row.successRate) },
              { heading: "Median", numeric: true, secondary: true, cell: (row) => formatDuration(row.p50Ms) },
              {
                heading: "95th percentile",
                numeric: true,
                secondary: true,
                cell: (row) => formatDuration(row.p95Ms),
              },
            ]}
          />
        </Section>
      )}
      <Pager path="/usage" query={query} nextCursor={stats.nextCursor} />
      {!namespace && <UnregisteredList items={unregistered.items} />}
    </Page>
  );
}
