import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { DisabledButton } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { TextLink } from "@/components/ui/link";
import type { DraftView } from "@/lib/features/authoring/drafts/get-draft";
import type { ProposalView } from "@/lib/features/authoring/proposals/get-proposal";
import { anyOf } from "@/lib/platform/messages/message";
import { reopenProposalAction } from "@/lib/surfaces/web/actions";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { ProposalBadge } from "./proposal-badge";
import { AcceptDialog, DeclineDialog, ProposeDialog, WithdrawDialog } from "./proposal-dialogs";

const MAX_NAMES = 4;

interface Props {
  draft: DraftView;
  proposal: ProposalView;
  diff: { digest: string; problem: string | null };
}

/** What is proposed, who is to decide, and what the reader can do about it. */
export function ProposalHeader({ draft, proposal, diff }: Props) {
  const t = useT();
  const { id, title, description, status, waitingFor } = proposal;
  const proposer = proposal.proposer.name;
  const { published } = draft;
  const isOpen = status === "open";
  const cannotAccept = draft.overtakenBy
    ? t("Update the draft to version {version} in the editor first.", { version: draft.overtakenBy })
    : diff.problem && t("Fix the draft in the editor first.");
  const waiting =
    waitingFor.length === 0 || waitingFor.length > MAX_NAMES
      ? t("Waiting for a publisher in {namespace}", { namespace: draft.namespace })
      : t("Waiting for {names}", { names: anyOf(waitingFor) });
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 grow space-y-1 wrap-anywhere sm:basis-72">
        <h2 className="text-base font-semibold">
          {revealHidden(title)} <ProposalBadge status={status} />
        </h2>
        <p className="text-muted">
          {t("Proposed by {proposer}", { proposer })}
          {isOpen && ` · ${waiting}`}
          {published && (
            <>
              {" · "}
              <TextLink href={withQuery(`/skills/${published.skill}`, { version: published.version })}>
                {t("View version {version}", { version: published.version })}
              </TextLink>
            </>
          )}
        </p>
      </div>
      <div className="flex flex-wrap items-center gap-2">
        {isOpen && draft.isAuthor && (
          <>
            <ProposeDialog id={id} summary={{ title, description }} />
            <WithdrawDialog id={id} />
          </>
        )}
        {draft.canPublish && !draft.isAuthor && (
          <>
            <DeclineDialog id={id} proposer={proposer} />
            {cannotAccept ? (
              <DisabledButton reason={cannotAccept}>{t("Accept proposal")}</DisabledButton>
            ) : (
              <AcceptDialog
                id={id}
                proposer={proposer}
                title={title}
                digest={diff.digest}
                isBaseHeld={draft.isBaseHeld}
              />
            )}
          </>
        )}
        {draft.isAuthor && draft.status === "closed" && (
          <ActionButton action={reopenProposalAction} input={{ id }}>
            {t("Reopen proposal")}
          </ActionButton>
        )}
      </div>
    </div>
  );
}
