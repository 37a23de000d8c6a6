import { useT } from "#use-t";
import { Empty } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { type Cost, describeCost } from "@/lib/features/insights/costs/shared/cost";
import { type CostGrouping, GROUPING_LABELS } from "@/lib/features/insights/costs/shared/groupings";
import { formatCount } from "@/lib/platform/messages/format";

import { CostAmount } from "./cost-amount";

interface Props {
  by: CostGrouping;
  rows: (Cost & { key: string; label: string; href?: string })[];
}

export function CostTable({ by, rows }: Props) {
  const t = useT();
  const count = (heading: string, field: "modelCalls" | "inputTokens" | "outputTokens") => ({
    heading,
    numeric: true,
    secondary: true,
    cell: (row: Cost) => formatCount(t, row[field]),
  });
  return (
    <Table
      rows={rows}
      rowKey={({ key }) => key}
      empty={<Empty title={t("No model calls to show")} />}
      columns={[
        {
          heading: t(GROUPING_LABELS[by].column),
          grows: true,
          cell: ({ href, label }) => (href ? <TitleLink href={href}>{label}</TitleLink> : label),
        },
        count(t("Model calls"), "modelCalls"),
        count(t("Input tokens"), "inputTokens"),
        count(t("Output tokens"), "outputTokens"),
        {
          heading: t("Cost"),
          numeric: true,
          cell: (row) => (
            <>
              <span className="max-lg:hidden">{t(describeCost(t, row))}</span>
              <span className="lg:hidden">
                <CostAmount cost={row} />
              </span>
            </>
          ),
        },
      ]}
    />
  );
}
