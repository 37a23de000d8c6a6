import { useT } from "#use-t";
import { WaitingRow } from "@/components/run/waiting-list";
import { revealHidden } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import { proposalLink } from "@/lib/features/authoring/proposals/shared/proposal-link";
import type { ProposalSummary } from "@/lib/features/authoring/proposals/shared/proposal-view";

import { ProposalBadge } from "./proposal-badge";

export function ProposalRow({ proposal }: { proposal: ProposalSummary }) {
  const t = useT();
  const { id, title, status, namespace, skill, proposer, activeAt } = proposal;
  return (
    <WaitingRow href={proposalLink(id)} title={revealHidden(title)} badge={<ProposalBadge status={status} />}>
      <span className="block truncate">{skill ?? t("New skill in {namespace}", { namespace })}</span>
      {proposer.name} · <Time at={activeAt} />
    </WaitingRow>
  );
}
