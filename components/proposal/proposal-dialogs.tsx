"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";

import { useT } from "#use-t";
import { useDraft } from "@/components/draft/draft-context";
import { Button } from "@/components/ui/button";
import { Checkbox, TextAreaField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { ProposalView } from "@/lib/features/authoring/proposals/get-proposal";
import { proposalLink } from "@/lib/features/authoring/proposals/shared/proposal-link";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";
import {
  declineProposalAction,
  proposeDraftAction,
  publishDraftAction,
  withdrawProposalAction,
} from "@/lib/surfaces/web/actions";

type Summary = Pick<ProposalView, "title" | "description">;

/** Proposes a draft or, given its present summary, changes that. */
export function ProposeDialog({ id, summary, isMain }: { id: string; summary?: Summary; isMain?: boolean }) {
  const [t, router, { session }] = [useT(), useRouter(), useDraft()];
  async function propose(input: Summary & { id: string }) {
    if (!(await session.sync()) && session.state.problem)
      return { ok: false as const, problem: session.state.problem };
    return proposeDraftAction(input);
  }
  return (
    <FormDialog
      trigger={summary ? t("Edit summary") : t("Propose")}
      title={summary ? undefined : t("Propose this draft")}
      look={{ variant: isMain ? "primary" : "secondary" }}
      description={
        summary
          ? undefined
          : t(
              "The skill's owners are notified, or the namespace's publishers for a new skill. You can keep editing afterwards.",
            )
      }
      action={propose}
      toInput={({ text }) => ({ id, title: text("title"), description: text("description") })}
      fields={["title", "description"]}
      submit={summary ? t("Save summary") : t("Send proposal")}
      onDone={() => router.push(proposalLink(id))}
    >
      <TextField
        label={t(msg("proposal_title_field", "Title"))}
        name="title"
        hint={t("What the proposal does, in one line.")}
        maxLength={LIMITS.proposalTitleLength}
        defaultValue={summary?.title}
      />
      <TextAreaField
        label={t("Why is it needed?")}
        name="description"
        rows={4}
        maxLength={LIMITS.proposalCommentLength}
        defaultValue={summary?.description}
      />
    </FormDialog>
  );
}

interface DecisionProps {
  id: string;
  proposer: string;
}

/** `digest` names the changes that the page shows. */
export function AcceptDialog({
  id,
  proposer,
  title,
  digest,
  isBaseHeld,
}: DecisionProps & { title: string; digest: string; isBaseHeld: boolean }) {
  const t = useT();
  // Sending a comment redraws the page, which must not quietly put other changes under this button.
  const [seen, setSeen] = useState(digest);
  if (seen !== digest)
    return (
      <span role="alert" className="flex flex-wrap items-center gap-2 text-warn">
        {t("The files changed while this page was open.")}
        <Button onClick={() => setSeen(digest)}>{t("I have read the new changes")}</Button>
      </span>
    );
  return (
    <FormDialog
      trigger={t("Accept proposal")}
      look={{ variant: "primary" }}
      description={t(
        "This publishes the changes on this page as a new version. If the version needs review, nobody who wrote or accepted it can review it.",
      )}
      action={publishDraftAction}
      toInput={({ text, checked }) => ({
        id,
        digest,
        changelog: text("changelog"),
        reason: text("reason"),
        hold: checked("hold"),
      })}
      fields={["changelog", "reason"]}
      submit={t("Accept and publish")}
    >
      <TextField label={t("Changelog")} name="changelog" maxLength={2000} defaultValue={title} />
      <TextAreaField
        label={t("Message to {proposer}", { proposer })}
        name="reason"
        rows={2}
        maxLength={2000}
      />
      <Checkbox
        label={t("Hold the version until someone releases it")}
        name="hold"
        defaultChecked={isBaseHeld}
      />
    </FormDialog>
  );
}

export function DeclineDialog({ id, proposer }: DecisionProps) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Decline proposal")}
      action={declineProposalAction}
      toInput={({ text }) => ({ id, reason: text("reason") })}
      fields={["reason"]}
      submit={t("Decline proposal")}
      variant="danger"
    >
      <TextAreaField
        label={t("Reason")}
        name="reason"
        hint={t("Sent to {owner} and saved in the audit log.", { owner: proposer })}
        rows={3}
        maxLength={2000}
      />
    </FormDialog>
  );
}

export function WithdrawDialog({ id }: { id: string }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Withdraw proposal")}
      description={t("Your changes and the discussion are kept, and you can reopen the proposal later.")}
      action={withdrawProposalAction}
      toInput={({ text }) => ({ id, reason: text("reason") })}
      fields={["reason"]}
      submit={t("Withdraw proposal")}
      variant="danger"
    >
      <TextAreaField label={t("Reason")} name="reason" rows={2} maxLength={2000} />
    </FormDialog>
  );
}
