import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/layout";
import { Table } from "@/components/ui/table";
import type { BudgetStatus } from "@/lib/features/insights/costs/shared/budget";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { dateFormat, formatRate } from "@/lib/platform/messages/format";

import { BudgetDialog } from "./budget-dialog";

/** Lists the namespaces that have a budget, and those where the reader may set one. */
export function BudgetTable({ budgets, reader }: { budgets: BudgetStatus[]; reader: Person }) {
  const t = useT();
  const maySet = ({ namespace }: BudgetStatus) => can(reader, "settings.manage", namespace);
  const rows = budgets.filter((budget) => budget.monthlyTokens !== null || maySet(budget));
  if (!rows[0]) return null;
  const day = dateFormat(t, { dateStyle: "medium", timeZone: "UTC" }).format(new Date(rows[0].resetsOn));
  return (
    <Section title={t("Monthly token budgets")} aside={t("Resets on {day}", { day })}>
      <Table
        rows={rows}
        rowKey={({ namespace }) => namespace}
        columns={[{ heading: t("Namespace"), grows: true, cell: (budget) => <Summary {...budget} /> }]}
        actions={rows.some(maySet) ? (budget) => maySet(budget) && <BudgetDialog {...budget} /> : undefined}
      />
    </Section>
  );
}

function Summary({ namespace, monthlyTokens, usedTokens: used, status }: BudgetStatus) {
  const t = useT();
  const share = monthlyTokens ? used / monthlyTokens : 1;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <span className="font-medium sm:min-w-28">{namespace}</span>
      {monthlyTokens !== null && (
        <span aria-hidden className="h-1.5 w-32 overflow-hidden rounded-full bg-line">
          <span
            className={`block h-full ${{ ok: "bg-accent", warning: "bg-warn", spent: "bg-bad" }[status]}`}
            style={{ width: `${Math.min(share, 1) * 100}%` }}
          />
        </span>
      )}
      <span className="text-muted tabular-nums">
        {monthlyTokens === null
          ? t("{used, number} tokens used, no budget", { used })
          : t("{used, number} of {budget, number} tokens used ({share})", {
              used,
              budget: monthlyTokens,
              share: formatRate(t, share),
            })}
      </span>
      {status === "warning" && <Badge tone="warn">{t("Running low")}</Badge>}
      {status === "spent" && <Badge tone="bad">{t("Used up")}</Badge>}
    </div>
  );
}
