import { useT } from "#use-t";
import { formatRate } from "@/lib/platform/messages/format";

/** A route's score for a skill. Blank for a skill that was no candidate. No score is shown as certain. */
export function Score({ score }: { score: number | undefined }) {
  const t = useT();
  return (
    <span
      title={t("The probability that this is the right skill")}
      className="inline-block w-9 shrink-0 text-xs leading-5 text-muted tabular-nums"
    >
      {score !== undefined && formatRate(t, Math.min(Math.max(score, 0.0001), 0.9999))}
    </span>
  );
}
