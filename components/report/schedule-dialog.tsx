"use client";

import { useT } from "#use-t";
import { SelectField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { ReportFrequency } from "@/lib/features/insights/reports/shared/report-schedule";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { setReportScheduleAction } from "@/lib/surfaces/web/actions";

const CHOICES: Record<ReportFrequency, Message> = {
  week: phrase("Every Monday"),
  month: phrase("First day of each month"),
  quarter: phrase("First day of each quarter"),
  never: phrase("Manual only"),
};

export function ScheduleDialog({ every }: { every: ReportFrequency }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Edit audit schedule")}
      title={t("Skill audit schedule")}
      description={t("The audit runs at 06:00 in the server's time zone and covers the previous 30 days.")}
      action={setReportScheduleAction}
      toInput={({ text }) => ({ every: text("every") as ReportFrequency })}
      submit={t("Save")}
    >
      <SelectField
        label={t("Frequency")}
        name="every"
        defaultValue={every}
        choices={Object.entries(CHOICES).map(([value, label]) => [value, t(label)])}
      />
    </FormDialog>
  );
}
