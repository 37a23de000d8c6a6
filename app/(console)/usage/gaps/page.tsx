import { useT } from "#use-t";
import { periodIn, UsagePage } from "@/app/(console)/usage/usage-page";
import { newSkillUrl } from "@/components/draft/new-skill-url";
import { getT, pageTitle } from "@/components/language/get-t";
import { SkillLink } from "@/components/skill/skill-link";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Empty, Section } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { FilterProblem } from "@/components/usage/filter-problem";
import { listUnregistered, type UnregisteredSkill } from "@/lib/features/agents/list-unregistered";
import { type Gap, listGaps, MAX_REQUESTS } from "@/lib/features/insights/list-gaps";
import { formatCount } from "@/lib/platform/messages/format";
import { anyOf, msg, phrase } from "@/lib/platform/messages/message";
import { load, loadFiltered } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Skill gaps"));

export default async function GapsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  const period = periodIn(query);
  const gaps = await loadFiltered(listGaps, { ...period, cursor: query.cursor, limit: 25 });
  return (
    <UsagePage
      path="/usage/gaps"
      query={query}
      lead={t("Skills that users looked for or already use, but that aren't in the catalog.")}
    >
      {"code" in gaps ? (
        <FilterProblem path="/usage/gaps" query={query} problem={gaps} />
      ) : (
        <>
          {gaps.prunedBefore && (
            <Notice tone="warn" title={t("Data for part of this period is missing.")}>
              <p>
                {t.rich("Requests from before {time} were deleted under the retention settings.", {
                  time: <Time at={gaps.prunedBefore} exact />,
                })}
              </p>
            </Notice>
          )}
          <Section
            title={t("Requests with no matching skill")}
            aside={
              gaps.requests === MAX_REQUESTS
                ? t("The latest {count, number} requests you have access to, grouped by similar wording", {
                    count: gaps.requests,
                  })
                : t(
                    "{count, plural, one {# request} other {# requests}} you have access to, grouped by similar wording",
                    { count: gaps.requests },
                  )
            }
          >
            {gaps.items.length > 0 ? (
              <GapList gaps={gaps.items} />
            ) : (
              <Empty title={t("No unmatched requests in this period")}>
                {t(
                  "Requests that match no skill appear here. Publishers, auditors and admins see everyone's requests. Other users see only their own.",
                )}
              </Empty>
            )}
            <Pager path="/usage/gaps" query={query} nextCursor={gaps.nextCursor} />
          </Section>
          <UnregisteredList items={(await load(listUnregistered, period)).items} />
        </>
      )}
    </UsagePage>
  );
}

function GapList({ gaps }: { gaps: Gap[] }) {
  const t = useT();
  return (
    <Table
      rows={gaps}
      rowKey={({ examples, lastAt }) => `${lastAt.getTime()} ${examples[0]}`}
      actions={({ examples }) => (
        <ButtonLink small href={newSkillUrl(examples)}>
          {t("Create skill")}
        </ButtonLink>
      )}
      columns={[
        {
          heading: t("Request"),
          grows: true,
          cell: ({ examples: [first = "", ...others], nowReaches }) => (
            <div className="space-y-0.5">
              <p className="line-clamp-2 font-medium">{revealHidden(first)}</p>
              {others.map((request) => (
                <p key={request} className="line-clamp-1 text-xs text-muted">
                  {revealHidden(request)}
                </p>
              ))}
              {nowReaches && (
                <p className="text-xs">
                  {t.rich("Now matches {skill}", { skill: <SkillLink id={nowReaches} /> })}
                </p>
              )}
            </div>
          ),
        },
        {
          heading: t(msg("user_count_heading", "Users")),
          numeric: true,
          cell: ({ people }) => formatCount(t, people),
        },
        {
          heading: t(msg("request_count_heading", "Requests")),
          numeric: true,
          cell: ({ requests }) => formatCount(t, requests),
        },
        {
          heading: t("Last requested"),
          numeric: true,
          secondary: true,
          cell: ({ lastAt }) => <Time at={lastAt} />,
        },
      ]}
    />
  );
}

function UnregisteredList({ items }: { items: UnregisteredSkill[] }) {
  const t = useT();
  if (items.length === 0) return null;
  return (
    <Section title={t("Unregistered skills in use")} aside={t("Reported by agents, but not in the catalog")}>
      <Table
        rows={items}
        rowKey={({ name }) => name}
        columns={[
          {
            heading: t("Name"),
            grows: true,
            cell: ({ name, namesakes }) => (
              <>
                <span className="font-medium">{revealHidden(name)}</span>
                {namesakes.length > 0 && (
                  <p className="text-xs text-muted">
                    {t.rich(
                      "This could be {skills}. Install the skill with <code>skillyard install</code> so that it can be identified.",
                      { skills: anyOf(namesakes), code: (text) => <code>{text}</code> },
                    )}
                  </p>
                )}
              </>
            ),
          },
          { heading: t("Loads"), numeric: true, cell: ({ loads }) => formatCount(t, loads) },
          {
            heading: t(msg("user_count_heading", "Users")),
            numeric: true,
            cell: ({ people }) => formatCount(t, people),
          },
          {
            heading: t("Last used"),
            numeric: true,
            secondary: true,
            cell: ({ lastAt }) => <Time at={lastAt} />,
          },
        ]}
      />
    </Section>
  );
}
