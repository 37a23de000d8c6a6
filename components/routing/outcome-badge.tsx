import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { MatchOutcome } from "@/lib/engine/matching/outcome";
import { type Message, phrase } from "@/lib/platform/messages/message";

export const OUTCOME_LABELS: Record<MatchOutcome, Message> = {
  match: phrase("Match"),
  ambiguous: phrase("Ambiguous"),
  none: phrase("No match"),
};

const TONES: Record<MatchOutcome, Tone> = { match: "good", ambiguous: "warn", none: "neutral" };

export function OutcomeBadge({ outcome }: { outcome: MatchOutcome }) {
  const t = useT();
  return <Badge tone={TONES[outcome]}>{t(OUTCOME_LABELS[outcome])}</Badge>;
}
