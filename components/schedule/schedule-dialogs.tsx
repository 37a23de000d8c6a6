"use client";

import { useRouter } from "next/navigation";

import { useT } from "#use-t";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import { grantStandingApprovalAction, removeScheduleAction } from "@/lib/surfaces/web/actions";

const DEFAULT_DAYS = 90;

interface RemoveProps {
  id: string;
  /** The owner's name, or null if the user owns the schedule. */
  owner: string | null;
}

export function RemoveScheduleDialog({ id, owner }: RemoveProps) {
  const t = useT();
  const router = useRouter();
  return (
    <ReasonDialog
      trigger={t("Delete")}
      look={{ variant: "danger" }}
      title={t("Delete this schedule?")}
      description={t(
        "Any pending approval request will be cancelled, and the standing approval will end. Past runs are kept.",
      )}
      submit={t("Delete schedule")}
      owner={owner}
      action={removeScheduleAction}
      input={{ id }}
      onDone={() => router.replace("/schedules")}
    />
  );
}

const defaultEndDay = () => new Date(Date.now() + DEFAULT_DAYS * 86_400_000).toISOString().slice(0, 10);

/** Swedish dates are written as a date field wants them, such as 2030-01-31. */
const localDayOf = (time: Date) => time.toLocaleDateString("sv");

/** The end of a day in the approver's time zone. */
function endOf(day: string): string {
  const end = new Date(`${day}T23:59:59`);
  return Number.isNaN(end.getTime()) ? "" : end.toISOString();
}

interface GrantProps {
  id: string;
  digest: string;
  /** The terms that other approvers have already agreed to. */
  partial: { cap: number; endsAt: Date } | null;
}

export function GrantDialog({ id, digest, partial }: GrantProps) {
  const t = useT();
  return (
    <FormDialog
      // A new dry run closes the dialog, so that the approver approves only what they have read.
      key={digest}
      trigger={t("Grant standing approval")}
      look={{ variant: "primary" }}
      description={t(
        "Scheduled runs will start without further approval as long as their versions, input and targets match the dry run. Any other run still needs approval. A request that is pending now will be approved if it matches, and cancelled if it doesn't.",
      )}
      action={grantStandingApprovalAction}
      toInput={({ text }) => ({ id, digest, cap: text("cap"), endsAt: endOf(text("endsAt")) })}
      fields={["cap", "endsAt"]}
      submit={t("Approve runs")}
    >
      <TextField
        label={t("Maximum number of runs")}
        name="cap"
        type="number"
        autoComplete="on"
        min={1}
        defaultValue={partial?.cap ?? 12}
        hint={partial && t("The lowest limit and the earliest end date set by any approver will apply.")}
      />
      <TextField
        label={t("Valid through")}
        name="endsAt"
        type="date"
        autoComplete="on"
        defaultValue={partial ? localDayOf(partial.endsAt) : defaultEndDay()}
      />
    </FormDialog>
  );
}
