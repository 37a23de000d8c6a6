"use client";

import { use, useEffect, useState } from "react";

import { useT } from "#use-t";
import { DecisionForm } from "@/components/ui/decision-form";
import { Checkbox } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { decideRunAction } from "@/lib/surfaces/web/actions";

import { NeedsReview } from "./review-gate";

const SETTLE_MS = 700;

interface Props {
  id: string;
  digest: string;
  mayAllowEverything: boolean;
  /** False if more approvals are needed after this one. */
  isLast: boolean;
  isOwn: boolean;
  cannotApprove: boolean;
}

export function RunDecision({ id, digest, mayAllowEverything, isLast, isOwn, cannotApprove }: Props) {
  const t = useT();
  // The choice belongs to one request, and is not carried over when the run asks again.
  const [allowedDigest, setAllowedDigest] = useState<string | null>(null);
  const beyondPreview = mayAllowEverything && allowedDigest === digest;
  const needsReview = use(NeedsReview);
  // The second half of a double tap on a link must not land on a button that has just appeared.
  const [settledDigest, setSettledDigest] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettledDigest(digest), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [digest]);
  const usualLabel = isOwn ? t("Confirm my own run") : isLast ? t("Approve and run") : t("Approve");
  const approveLabel = beyondPreview ? t("Approve everything") : usualLabel;
  return (
    <div className="space-y-3 rounded-lg border bg-panel p-4">
      {mayAllowEverything && (
        <Checkbox
          label={t("Allow everything")}
          hint={t(
            "Not recommended. The run can then send or change things that are not shown here, without asking for approval again.",
          )}
          checked={beyondPreview}
          onChange={(event) => setAllowedDigest(event.target.checked ? digest : null)}
        />
      )}
      {beyondPreview && (
        <Notice tone="bad" title={t("Nobody will check what this run sends.")}>
          <p>
            {t(
              "The run can use any recipient, amount or content that the skill's permissions allow. Your choice is recorded in the audit log.",
            )}
          </p>
        </Notice>
      )}
      <DecisionForm
        key={digest}
        isPinned
        action={decideRunAction}
        subject={{ id, digest, beyondPreview }}
        cannotApprove={cannotApprove || needsReview || digest !== settledDigest}
        approveLabel={needsReview ? t("Review first") : approveLabel}
      />
    </div>
  );
}
