import { useT } from "#use-t";
import type { Column } from "@/components/ui/table";
import { type Cost, describeCost, tokensOf } from "@/lib/features/insights/costs/shared/cost";
import { NO_DATA } from "@/lib/platform/messages/format";
import type { Translator } from "@/lib/platform/messages/translator";

type Costed = { cost: Cost | null };

/** A table's Cost column, or none if no row has called a model. */
export function costColumns(t: Translator, rows: Costed[]): Column<Costed>[] {
  if (!rows.some(({ cost }) => cost)) return [];
  return [
    {
      heading: t("Cost"),
      numeric: true,
      secondary: true,
      cell: ({ cost }) => (cost ? t(describeCost(t, cost)) : NO_DATA),
    },
  ];
}

/** For a table's cell: the money, with the tokens below it. */
export function CostAmount({ cost }: { cost: Cost | null }) {
  const t = useT();
  if (!cost) return NO_DATA;
  return (
    <>
      {t(describeCost(t, cost))}
      <span className="block text-xs text-muted">
        {t("{count, plural, one {# token} other {# tokens}}", { count: tokensOf(cost) })}
      </span>
    </>
  );
}
