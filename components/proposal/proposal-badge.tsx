import { useT } from "#use-t";
import { Badge, type Tone } from "@/components/ui/badge";
import type { ProposalStatus } from "@/lib/features/authoring/proposals/shared/proposal-view";
import { type Message, msg } from "@/lib/platform/messages/message";

const STATUSES: Record<ProposalStatus, [Tone, Message]> = {
  open: ["accent", msg("proposal_status_open", "Open proposal")],
  accepted: ["good", msg("proposal_status_accepted", "Accepted")],
  declined: ["bad", msg("proposal_status_declined", "Declined")],
  withdrawn: ["neutral", msg("proposal_status_withdrawn", "Withdrawn")],
};

export function ProposalBadge({ status }: { status: ProposalStatus }) {
  const t = useT();
  const [tone, label] = STATUSES[status];
  return <Badge tone={tone}>{t(label)}</Badge>;
}
