import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { List } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { LongText } from "@/components/ui/long-text";
import { Time } from "@/components/ui/time";
import type { DecisionView } from "@/lib/features/approvals/list-decisions";
import { allOf, type Message, phrase } from "@/lib/platform/messages/message";

import { OutdatedSummary } from "./outdated-summary";

export const OUTCOME_BADGES: Record<DecisionView["outcome"], { label: Message; tone: Tone }> = {
  approved: { label: phrase("Approved"), tone: "good" },
  rejected: { label: phrase("Rejected"), tone: "bad" },
  allowed: { label: phrase("Allowed by policy"), tone: "accent" },
  denied: { label: phrase("Denied by policy"), tone: "bad" },
  standing_approval: { label: phrase("Standing approval"), tone: "accent" },
  expired: { label: phrase("Expired"), tone: "neutral" },
};

export function DecisionList({ decisions }: { decisions: DecisionView[] }) {
  return (
    <List>
      {decisions.map((decision) => (
        <DecisionRow key={decision.run} decision={decision} />
      ))}
    </List>
  );
}

function DecisionRow({ decision }: { decision: DecisionView }) {
  const t = useT();
  const { run, skill, summary, outcome, reason, at, askedAgain } = decision;
  const { label, tone } = OUTCOME_BADGES[outcome];
  return (
    <li className="space-y-1 px-3 py-2.5 wrap-anywhere">
      <div className="flex items-start justify-between gap-2">
        <Link href={`/runs/${run}`} className="line-clamp-2 font-medium hover:underline">
          {revealHidden(summary || t("Run {skill}", { skill }))}
        </Link>
        <Badge tone={tone}>{t(label)}</Badge>
      </div>
      {askedAgain && summary && <OutdatedSummary />}
      <p className="text-xs text-muted">{revealHidden(t(describeDecision(decision)))}</p>
      {reason && (
        <blockquote className="border-l-2 border-edge pl-2">
          <LongText text={revealHidden(reason)} />
        </blockquote>
      )}
      <p className="text-xs text-muted">
        {skill} · <Time at={at} />
      </p>
    </li>
  );
}

function describeDecision({
  outcome,
  requester: { name },
  decider,
  deciders,
  selfConfirmed,
}: DecisionView): Message {
  if (outcome === "allowed")
    return phrase("Requested by {name}. Approved automatically by an approval policy.", { name });
  if (outcome === "denied") return phrase("Requested by {name}. Denied by an approval policy.", { name });
  if (!decider) return phrase("Requested by {name}. Expired without a decision.", { name });
  const names = allOf(deciders.map((each) => each.name));
  if (outcome === "standing_approval")
    return phrase("Scheduled by {name}. Approved automatically under a standing approval from {names}.", {
      name,
      names,
    });
  if (outcome === "rejected")
    return phrase("Requested by {name}. Rejected by {decider}.", { name, decider: decider.name });
  if (selfConfirmed && deciders.length > 1)
    return phrase(
      "Requested by {name}. Approved by {names}. One of these approvals was a self-confirmation.",
      { name, names },
    );
  if (selfConfirmed && decider.name !== name)
    return phrase("Requested by {name}. Self-confirmed by {decider}, who created its token.", {
      name,
      decider: decider.name,
    });
  return selfConfirmed
    ? phrase("Requested and self-confirmed by {name}.", { name })
    : phrase("Requested by {name}. Approved by {names}.", { name, names });
}
