"use client";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { EntryView } from "@/lib/features/insights/reports/shared/entry";
import { RULES } from "@/lib/features/insights/reports/shared/verdicts";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { followUpAction } from "@/lib/surfaces/web/actions";

const SNOOZES: [days: string, label: Message][] = [
  ["7", phrase("1 week")],
  ["30", phrase("1 month")],
  ["90", phrase("3 months")],
  ["365", phrase("1 year")],
];

interface Props {
  skill: string;
  finding: EntryView["findings"][number];
  readerEmail: string;
}

export function FollowUpDialogs({ skill, finding: { rule, assignee, snoozedUntil }, readerEmail }: Props) {
  const t = useT();
  const shared = { action: followUpAction, look: { small: true } };
  return (
    <>
      <FormDialog
        {...shared}
        trigger={assignee ? t("Reassign") : t("Assign")}
        title={t("Assign “{finding}”", { finding: RULES[rule].title })}
        description={t(
          "The assignee is notified, and stays assigned for as long as the finding appears in reports.",
        )}
        toInput={({ text }) => ({ skill, rule, assignee: text("assignee") || null })}
        fields={["assignee"]}
        submit={t("Save")}
      >
        <TextField
          label={t("Assign to")}
          name="assignee"
          type="email"
          autoComplete="on"
          defaultValue={assignee?.email ?? readerEmail}
          hint={t("Enter a publisher's email address, or leave empty to unassign.")}
        />
      </FormDialog>
      {snoozedUntil ? (
        <ActionButton small action={followUpAction} input={{ skill, rule, snoozeDays: 0 }}>
          {t("End snooze")}
        </ActionButton>
      ) : (
        <FormDialog
          {...shared}
          trigger={t("Snooze")}
          title={t("Snooze “{finding}”", { finding: RULES[rule].title })}
          description={t("The finding stays in reports, but is hidden from open findings.")}
          toInput={({ text }) => ({ skill, rule, snoozeDays: text("days") })}
          submit={t("Snooze finding")}
        >
          <SelectField
            label={t("Snooze for")}
            name="days"
            defaultValue="30"
            choices={SNOOZES.map(([days, label]) => [days, t(label)])}
          />
        </FormDialog>
      )}
    </>
  );
}
