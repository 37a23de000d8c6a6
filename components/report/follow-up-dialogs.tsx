"use client";

import { useT } from "#use-t";
import { ActionButton } from "@/components/ui/action-button";
import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { EntryView } from "@/lib/features/insights/reports/shared/entry";
import { RULES } from "@/lib/features/insights/reports/shared/verdicts";
import { followUpAction } from "@/lib/surfaces/web/actions";

const SNOOZES: [days: string, label: string][] = [
  ["7", "A week"],
  ["30", "A month"],
  ["90", "Three months"],
  ["365", "A year"],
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
        trigger={assignee ? "Reassign" : "Assign"}
        title={`Assign “${t(RULES[rule].title)}”`}
        description="They are told, and it stays theirs for as long as reports find it."
        toInput={({ text }) => ({ skill, rule, assignee: text("assignee") || null })}
        fields={["assignee"]}
        submit="Save"
      >
        <TextField
          label="Assign to"
          name="assignee"
          type="email"
          autoComplete="on"
          defaultValue={assignee?.email ?? readerEmail}
          hint="A publisher's email address. Leave it empty for nobody."
        />
      </FormDialog>
      {snoozedUntil ? (
        <ActionButton small action={followUpAction} input={{ skill, rule, snoozeDays: 0 }}>
          End the snooze
        </ActionButton>
      ) : (
        <FormDialog
          {...shared}
          trigger="Snooze"
          title={`Snooze “${t(RULES[rule].title)}”`}
          description="It stays in reports, and leaves the list of open findings."
          toInput={({ text }) => ({ skill, rule, snoozeDays: text("days") })}
          submit="Snooze"
        >
          <SelectField label="For how long" name="days" defaultValue="30" choices={SNOOZES} />
        </FormDialog>
      )}
    </>
  );
}
