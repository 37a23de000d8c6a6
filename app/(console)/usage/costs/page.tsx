import { periodIn, UsagePage } from "@/app/(console)/usage/usage-page";
import { BudgetTable } from "@/components/cost/budget-table";
import { CostChart, TokensChart } from "@/components/cost/cost-charts";
import { CostTiles } from "@/components/cost/cost-tiles";
import { PricesDialog } from "@/components/cost/prices-dialog";
import { getT, pageTitle } from "@/components/language/get-t";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { appliedFilters } from "@/components/ui/applied-filters";
import { Empty } from "@/components/ui/layout";
import { FilterProblem } from "@/components/usage/filter-problem";
import { getCosts } from "@/lib/features/insights/costs/get-costs";
import { getPrices } from "@/lib/features/insights/costs/get-prices";
import { listBudgets } from "@/lib/features/insights/costs/list-budgets";
import { can } from "@/lib/platform/kernel/access";
import { formatPeriod } from "@/lib/platform/messages/format";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load, loadFiltered } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { CostBreakdown } from "./cost-breakdown";

export const generateMetadata = pageTitle(phrase("Costs"));

export default async function CostsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [reader, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, skill, person, client } = query;
  const narrowing = { skill, version: skill && query.version, person, client };
  const asked = { ...periodIn(query), namespace, ...narrowing };
  const costs = await loadFiltered(getCosts, asked);
  const filters = [namespaceFilter(t, reader), ...appliedFilters(t, narrowing)];
  const frame = { path: "/usage/costs", query, filters } as const;
  if ("code" in costs)
    return (
      <UsagePage {...frame} lead={t("What Skillyard's model calls use and cost.")}>
        <FilterProblem {...frame} problem={costs} />
      </UsagePage>
    );

  const { total, days } = costs;
  const prices = can(reader, "settings.manage", null) && (await load(getPrices, {}));
  const { items: budgets } = await load(listBudgets, {
    namespace: namespace ?? skill?.split("/")[0]?.slice(0, 64),
  });
  return (
    <UsagePage
      {...frame}
      lead={t("{period} (time zone: {zone})", { period: formatPeriod(t, costs), zone: costs.timeZone })}
      actions={prices && prices.prices.length + prices.unpriced.length > 0 && <PricesDialog {...prices} />}
    >
      {total ? (
        <>
          <div className="space-y-3">
            <CostTiles cost={total} />
            <div className="grid grid-cols-1 gap-3 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
              {total.amount !== null && total.currency && <CostChart days={days} currency={total.currency} />}
              <TokensChart days={days} />
            </div>
          </div>
          <CostBreakdown query={query} asked={asked} />
        </>
      ) : (
        <Empty title={t("No model calls in this period")}>
          {t(
            "Tokens and costs appear when Skillyard calls a model, to run, route, try or evaluate a skill. Agents' own calls are not counted.",
          )}
        </Empty>
      )}
      <BudgetTable budgets={budgets} reader={reader} />
    </UsagePage>
  );
}
