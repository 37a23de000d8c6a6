import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import { type AuditVerdict, VERDICTS } from "@/lib/features/insights/reports/shared/verdicts";

const TONES: Record<AuditVerdict, Tone> = {
  fix: "bad",
  retire: "warn",
  merge: "warn",
  reword: "accent",
  split: "accent",
  not_measured: "neutral",
  too_few: "neutral",
  hygiene: "accent",
  keep: "good",
};

export function VerdictBadge({
  verdict,
  was,
  count,
}: {
  verdict: AuditVerdict;
  was?: AuditVerdict;
  count?: number;
}) {
  const t = useT();
  return (
    <>
      <Badge tone={TONES[verdict]}>
        {t(VERDICTS[verdict])} {count}
      </Badge>
      {was && was !== verdict && (
        <span className="block text-xs text-muted">
          {t("Previously: {verdict}", { verdict: VERDICTS[was] })}
        </span>
      )}
    </>
  );
}
