import { ExportLinks } from "@/components/audit/export-links";
import { CostTable } from "@/components/cost/cost-table";
import { getT } from "@/components/language/get-t";
import { Pager } from "@/components/ui/pager";
import { Tabs } from "@/components/ui/tabs";
import { filterOf } from "@/components/usage/filter-of";
import { listCosts } from "@/lib/features/insights/costs/list-costs";
import { type CostGrouping, GROUPING_LABELS } from "@/lib/features/insights/costs/shared/groupings";
import { groupingsFor } from "@/lib/features/insights/usage/shared/usage-filter";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { oneOf, type Query, withQuery } from "@/lib/surfaces/web/search-params";

const PATH = "/usage/costs";

/** Why a breakdown's rows may add up to less than the total. */
const NOTES: Partial<Record<CostGrouping, Message>> = {
  skill: phrase("Routing, embeddings and drafts of new skills belong to no skill."),
  version: phrase("Routing, embeddings and drafts belong to no version."),
  person: phrase("Approvers, auditors and admins see all users. Everyone else sees only their own usage."),
  client: phrase("Background work, such as golden cases, has no client."),
};

export async function CostBreakdown({ query, asked }: { query: Query; asked: Query }) {
  const t = await getT();
  const offered: CostGrouping[] = ["purpose", ...groupingsFor(asked), "model"];
  const by = oneOf(offered, query.by) ?? "purpose";
  const { items, nextCursor } = await load(listCosts, { ...asked, by, cursor: query.cursor });
  const hrefOf = (key: string) =>
    by === "purpose" || by === "model" || !key
      ? undefined
      : withQuery(PATH, { ...asked, ...filterOf(by, key) });
  return (
    <section className="space-y-3">
      <Tabs
        label={t("Cost breakdown")}
        tabs={offered.map((each) => ({
          label: t(GROUPING_LABELS[each].tab),
          href: withQuery(PATH, { ...asked, by: each }),
          isCurrent: each === by,
        }))}
      />
      <CostTable by={by} rows={items.map((item) => ({ ...item, href: hrefOf(item.key) }))} />
      <Pager path={PATH} query={query} nextCursor={nextCursor} />
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto text-xs text-muted">{NOTES[by] && t(NOTES[by])}</p>
        <ExportLinks name={t("Cost breakdown")} path="/stats/costs/export" query={{ ...asked, by }} />
      </div>
    </section>
  );
}
