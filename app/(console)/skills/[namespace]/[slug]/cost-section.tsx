import { CostTable } from "@/components/cost/cost-table";
import { CostTiles } from "@/components/cost/cost-tiles";
import { getT } from "@/components/language/get-t";
import { Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { getCosts } from "@/lib/features/insights/costs/get-costs";
import { listCosts } from "@/lib/features/insights/costs/list-costs";
import { load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

/** Shows nothing for a skill that has called no model lately. */
export async function CostSection({ skill }: { skill: string }) {
  const t = await getT();
  const { total } = await load(getCosts, { skill });
  if (!total) return null;
  const { items } = await load(listCosts, { skill, by: "purpose" });
  const more = (
    <TextLink href={withQuery("/usage/costs", { skill })}>
      {t("View other periods, or by version, user or client")}
    </TextLink>
  );
  return (
    <Section title={t("Model costs in the last 30 days")} aside={more}>
      <CostTiles cost={total} />
      <CostTable by="purpose" rows={items} />
    </Section>
  );
}
