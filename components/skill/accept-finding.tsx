"use client";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { acceptFindingAction } from "@/lib/surfaces/web/actions";

export interface AcceptFindingProps {
  skill: string;
  version: string;
}

export function AcceptFinding({
  isAccepted,
  ...finding
}: AcceptFindingProps & { fingerprint: string; isAccepted: boolean }) {
  const t = useT();
  if (isAccepted)
    return (
      <ActionButton
        small
        variant="quiet"
        action={acceptFindingAction}
        input={{ ...finding, accepted: false }}
      >
        {t("Undo acceptance")}
      </ActionButton>
    );
  return (
    <FormDialog
      trigger={t("Accept finding")}
      look={{ small: true }}
      description={t(
        "The finding stays accepted in later versions as long as the affected lines don't change, and won't trigger a review. A version that is already in review still needs a decision.",
      )}
      action={acceptFindingAction}
      toInput={({ text }) => ({ ...finding, accepted: true, reason: text("reason") })}
      fields={["reason"]}
      submit={t("Accept finding")}
    >
      <TextField label={t("Reason (optional)")} name="reason" />
    </FormDialog>
  );
}
