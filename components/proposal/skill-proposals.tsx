import { getT } from "@/components/language/get-t";
import { Empty, List, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { listProposals } from "@/lib/features/authoring/proposals/list-proposals";
import { proposalLink } from "@/lib/features/authoring/proposals/shared/proposal-link";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { load } from "@/lib/surfaces/web/load";
import type { Query } from "@/lib/surfaces/web/search-params";

import { ProposalRow } from "./proposal-row";

const limit = 20;

export async function SkillProposals({ skill, query }: { skill: string; query: Query }) {
  const t = await getT();
  const [open, closed] = await Promise.all([
    load(listProposals, { skill, limit, cursor: query.cursor }),
    load(listProposals, { skill, limit, cursor: query.closed, open: false }),
  ]);
  const lists = [
    { title: t("Open proposals"), name: "cursor", ...open },
    { title: t("Closed proposals"), name: "closed", ...closed },
  ].filter(({ total }) => total > 0);
  if (lists.length === 0)
    return (
      <Empty title={t("No proposals to show")}>
        {t(
          "Anyone who can read this skill can propose a change. Publishers and approvers see all proposals. Other users see only their own.",
        )}
      </Empty>
    );
  return lists.map(({ title, name, items, nextCursor }) => (
    <Section key={name} title={title}>
      <List>
        {items.map((proposal) => (
          <ProposalRow key={proposal.id} proposal={proposal} />
        ))}
      </List>
      <Pager
        path={`/skills/${skill}`}
        query={query}
        nextCursor={nextCursor}
        name={name}
        label={t("Pages: {list}", { list: title })}
      />
    </Section>
  ));
}

/** For the top of a skill's page. */
export async function OpenProposalsNotice({ skill }: { skill: string }) {
  const t = await getT();
  const { items, total } = await load(listProposals, { skill, limit: 1 });
  if (!items[0]) return null;
  const href = total === 1 ? proposalLink(items[0].id) : skillPageUrl(skill, "proposals");
  return (
    <Notice tone="accent">
      {t.rich(
        "This skill has <link>{total, plural, one {# open proposal} other {# open proposals}}</link>.",
        {
          total,
          link: (text) => <TextLink href={href}>{text}</TextLink>,
        },
      )}
    </Notice>
  );
}
