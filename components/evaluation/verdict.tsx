import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { EvaluationView } from "@/lib/features/evaluations/shared/evaluation-view";
import type { Difference } from "@/lib/features/evaluations/shared/statistics";
import { type Message, phrase } from "@/lib/platform/messages/message";

type Look = { tone: Tone; label: Message };

const VERDICTS: Record<Difference["verdict"], Look> = {
  better: { tone: "good", label: phrase("Clearly better") },
  worse: { tone: "bad", label: phrase("Clearly worse") },
  unclear: { tone: "neutral", label: phrase("No clear difference") },
};

const STATUSES: Record<EvaluationView["status"], Look> = {
  running: { tone: "accent", label: phrase("Running") },
  completed: { tone: "neutral", label: phrase("Completed") },
  cancelled: { tone: "neutral", label: phrase("Cancelled") },
  stopped: { tone: "warn", label: phrase("Stopped early") },
};

export function VerdictBadge({ difference }: { difference: Difference | null }) {
  const t = useT();
  const { tone, label } = difference
    ? VERDICTS[difference.verdict]
    : { label: phrase("No score"), tone: undefined };
  return <Badge tone={tone}>{t(label)}</Badge>;
}

export function EvaluationStatus({ status }: Pick<EvaluationView, "status">) {
  const t = useT();
  return <Badge tone={STATUSES[status].tone}>{t(STATUSES[status].label)}</Badge>;
}
