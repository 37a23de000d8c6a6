import { useT } from "#use-t";
import type { Ratio } from "@/lib/features/insights/usage/shared/metrics";
import { formatRate, NO_DATA } from "@/lib/platform/messages/format";

import { MetricLink } from "./metric-link";

/** A rate with the size of its sample. */
export function Rate({ share: { rate, of }, href }: { share: Pick<Ratio, "rate" | "of">; href?: string }) {
  const t = useT();
  if (rate === null) return NO_DATA;
  return (
    <>
      <MetricLink href={href}>{formatRate(t, rate)}</MetricLink>{" "}
      <span className="text-xs text-muted">{t("of {count, number}", { count: of })}</span>
    </>
  );
}
