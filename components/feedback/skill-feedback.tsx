import { getT } from "@/components/language/get-t";
import { Badge } from "@/components/ui/badge";
import { Filters } from "@/components/ui/filters";
import { revealHidden } from "@/components/ui/format";
import { Empty, List, Section, WithAside } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listFeedback } from "@/lib/features/feedback/list-feedback";
import { clientLabel } from "@/lib/platform/kernel/clients";
import { formatRate } from "@/lib/platform/messages/format";
import { load } from "@/lib/surfaces/web/load";
import type { Query } from "@/lib/surfaces/web/search-params";

import { FeedbackPrompt } from "./feedback-prompt";
import { formatHelped } from "./format-helped";

/** A skill's feedback by version, and the comments that the reader may see. */
export async function SkillFeedback({ skill, query }: { skill: string; query: Query }) {
  const t = await getT();
  const { versions, items, nextCursor, seesAllComments } = await load(listFeedback, {
    skill,
    version: query.rated,
    helpful: query.helpful,
    cursor: query.cursor,
    limit: 20,
  });
  const prompt = <FeedbackPrompt skill={skill} />;
  if (versions.length === 0)
    return (
      <WithAside aside={prompt}>
        <Empty title={t("No feedback yet")}>
          {t("People can say whether this skill helped here or after a run, and agents can over MCP.")}
        </Empty>
      </WithAside>
    );
  return (
    <WithAside aside={prompt}>
      <Section title={t("Feedback by version")} aside={t("Each person counts once for a version.")}>
        <Table
          rows={versions}
          rowKey={(row) => row.version}
          columns={[
            { heading: t("Version"), grows: true, cell: (row) => row.version },
            { heading: t("Found it helpful"), numeric: true, cell: (row) => formatHelped(t, row) },
            {
              heading: t("Helpful rate"),
              numeric: true,
              cell: (row) => formatRate(t, row.helpful / row.answers),
            },
          ]}
        />
      </Section>
      <Section
        title={t("Comments")}
        aside={!seesAllComments && t("Only publishers, approvers and auditors see other people's comments.")}
      >
        {seesAllComments && (
          <Filters
            filters={[
              {
                name: "rated",
                label: t("Version"),
                all: t("All versions"),
                choices: versions.map(({ version }) => [version, version]),
              },
              {
                name: "helpful",
                label: t("Feedback"),
                all: t("All feedback"),
                choices: [
                  ["true", t("Helpful")],
                  ["false", t("Not helpful")],
                ],
              },
            ]}
          />
        )}
        {items.length === 0 ? (
          <Empty title={t("No comments")} />
        ) : (
          <List>
            {items.map(({ version, helpful, comment, person, client, at }) => (
              <li key={`${version} ${person.email}`} className="space-y-1 px-3 py-2.5 wrap-anywhere">
                <p className="whitespace-pre-wrap">{revealHidden(comment)}</p>
                <p className="text-xs text-muted">
                  <Badge tone={helpful ? "good" : "bad"}>{helpful ? t("Helpful") : t("Not helpful")}</Badge>{" "}
                  {version} · {person.name} · {t(clientLabel(client))} · <Time at={at} />
                </p>
              </li>
            ))}
          </List>
        )}
        <Pager path={`/skills/${skill}`} query={query} nextCursor={nextCursor} />
      </Section>
    </WithAside>
  );
}
