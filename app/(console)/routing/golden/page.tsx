import { RoutingPage } from "@/app/(console)/routing/routing-page";
import { getT } from "@/components/language/get-t";
import { FlagNotices } from "@/components/routing/flag-notices";
import { HitRateChart } from "@/components/routing/hit-rate-chart";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { Filters } from "@/components/ui/filters";
import { revealHidden } from "@/components/ui/format";
import { Empty, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import { Table } from "@/components/ui/table";
import { getGoldenReport } from "@/lib/features/routing/golden-cases/get-golden-report";
import { formatRate } from "@/lib/platform/text/format";
import { plural } from "@/lib/platform/text/wording";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const metadata = { title: "Golden cases" };

const MAX_QUERIES = 3;

export default async function GoldenPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, { namespace }] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { passed, total, history, confusions, flags, heldUp } = await load(getGoldenReport, { namespace });
  return (
    <RoutingPage
      current="/routing/golden"
      lead="Requests that should or should not reach a skill. They are routed again over the whole catalog, skills that you can't see included, a few seconds after it changes."
    >
      <Filters filters={[namespaceFilter(t, person)]} />
      {heldUp && (
        <Notice tone="warn" title="These figures are out of date until the model answers again.">
          {heldUp}
        </Notice>
      )}
      <FlagNotices flags={flags} />
      {total === 0 ? (
        <Empty title="There are no golden cases">
          Keep one from the playground, or put a list of query and should_trigger in a skill's
          evals/golden.json.
        </Empty>
      ) : (
        <Section
          title={`${passed.toLocaleString("en")} of ${plural(total, "case")} passing`}
          aside={`A hit rate of ${formatRate(passed / total)}`}
        >
          <HitRateChart history={history} />
        </Section>
      )}
      {confusions.length > 0 && (
        <Section title="Failing cases">
          <Table
            rows={confusions}
            rowKey={({ skill, reached }) => `${skill} ${reached}`}
            columns={[
              {
                heading: "Skill",
                grows: true,
                cell: ({ skill, queries }) => (
                  <>
                    <TextLink href={`/skills/${skill}?tab=routing`}>{skill}</TextLink>
                    {queries.slice(0, MAX_QUERIES).map((query) => (
                      <p key={query} className="line-clamp-2 text-xs text-muted">
                        “{revealHidden(query)}”
                      </p>
                    ))}
                  </>
                ),
              },
              {
                heading: "They reach",
                cell: ({ skill, reached }) => (
                  <span className="block w-28 wrap-anywhere whitespace-normal sm:w-64">
                    {reached === skill ? "Their own skill, which they should not" : (reached ?? "No skill")}
                  </span>
                ),
              },
              { heading: "Cases", numeric: true, cell: ({ queries, of }) => `${queries.length} of ${of}` },
            ]}
          />
        </Section>
      )}
      <LiveRefresh seconds={3} />
    </RoutingPage>
  );
}
