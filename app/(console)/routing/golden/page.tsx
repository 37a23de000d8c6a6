import { RoutingPage } from "@/app/(console)/routing/routing-page";
import { getT, pageTitle } from "@/components/language/get-t";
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
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { getGoldenReport } from "@/lib/features/routing/golden-cases/get-golden-report";
import { formatRate } from "@/lib/platform/messages/format";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Golden cases"));

const MAX_QUERIES = 3;

export default async function GoldenPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, { namespace }] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { passed, total, history, confusions, flags, heldUp } = await load(getGoldenReport, { namespace });
  return (
    <RoutingPage
      current="/routing/golden"
      lead={t(
        "Golden cases are test requests that should or shouldn't match a skill. A few seconds after the catalog changes, they are retested against all skills, including any that you can't see.",
      )}
    >
      <Filters filters={[namespaceFilter(t, person)]} />
      {heldUp && (
        <Notice tone="warn" title={t("These results are out of date until the model is available again.")}>
          {heldUp}
        </Notice>
      )}
      <FlagNotices flags={flags} />
      {total === 0 ? (
        <Empty title={t("No golden cases yet")}>
          {t(
            "Save a request from the playground, or add a list of query and should_trigger entries to a skill's evals/golden.json.",
          )}
        </Empty>
      ) : (
        <Section
          title={t("{passed, number} of {total, plural, one {# case} other {# cases}} passing", {
            passed,
            total,
          })}
          aside={t("Hit rate: {rate}", { rate: formatRate(t, passed / total) })}
        >
          <HitRateChart history={history} />
        </Section>
      )}
      {confusions.length > 0 && (
        <Section title={t("Failing cases")}>
          <Table
            rows={confusions}
            rowKey={({ skill, reached }) => `${skill} ${reached}`}
            columns={[
              {
                heading: t("Skill"),
                grows: true,
                cell: ({ skill, queries }) => (
                  <>
                    <TextLink href={skillPageUrl(skill, "routing")}>{skill}</TextLink>
                    {queries.slice(0, MAX_QUERIES).map((query) => (
                      <p key={query} className="line-clamp-2 text-xs text-muted">
                        “{revealHidden(query)}”
                      </p>
                    ))}
                  </>
                ),
              },
              {
                heading: t("Actual match"),
                cell: ({ skill, reached }) => (
                  <span className="block w-28 wrap-anywhere whitespace-normal sm:w-64">
                    {reached === skill ? t("This skill (should not match)") : (reached ?? t("No match"))}
                  </span>
                ),
              },
              {
                heading: t("Cases"),
                numeric: true,
                cell: ({ queries, of }) =>
                  t("{count, number} of {total, number}", { count: queries.length, total: of }),
              },
            ]}
          />
        </Section>
      )}
      <LiveRefresh seconds={3} />
    </RoutingPage>
  );
}
