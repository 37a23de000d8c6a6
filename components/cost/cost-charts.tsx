"use client";

import { useT } from "#use-t";
import { Chart } from "@/components/chart/chart";
import { valueTicks } from "@/components/chart/scale";
import { labelDays } from "@/components/usage/charts";
import type { Costs } from "@/lib/features/insights/costs/get-costs";
import { formatMoney } from "@/lib/features/insights/costs/shared/money";
import { formatCount } from "@/lib/platform/messages/format";

/** An axis has whole steps, so it counts in ten-thousandths of the currency. */
const DECIMALS = 4;
const STEPS_PER_UNIT = 10 ** DECIMALS;

export function CostChart({ days, currency }: Pick<Costs, "days"> & { currency: string }) {
  const t = useT();
  // A day with calls and no amount is unpriced, which is not zero.
  const values = days.map(({ cost }) => (cost?.amount === null ? null : Number(cost?.amount ?? 0)));
  const highest = Math.max(...values.map((value) => value ?? 0));
  return (
    <Chart
      title={t("Cost per day")}
      kind="bars"
      labels={labelDays(t, days)}
      series={[{ name: t("Cost"), color: "var(--color-accent)", values }]}
      ticks={valueTicks(highest * STEPS_PER_UNIT).map((tick) => tick / STEPS_PER_UNIT)}
      format={(amount) => formatMoney(t, amount, currency, DECIMALS)}
    />
  );
}

export function TokensChart({ days }: Pick<Costs, "days">) {
  const t = useT();
  const valuesOf = (kind: "inputTokens" | "outputTokens") => days.map(({ cost }) => cost?.[kind] ?? 0);
  return (
    <Chart
      title={t("Tokens per day")}
      kind="bars"
      labels={labelDays(t, days)}
      series={[
        { name: t("Input tokens"), color: "var(--color-accent)", values: valuesOf("inputTokens") },
        { name: t("Output tokens"), color: "var(--color-good)", values: valuesOf("outputTokens") },
      ]}
      format={(count) => formatCount(t, count)}
    />
  );
}
