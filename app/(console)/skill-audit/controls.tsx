import { useT } from "#use-t";
import { ScheduleDialog } from "@/components/report/schedule-dialog";
import { ActionButton } from "@/components/ui/action-button";
import type { ReportFrequency } from "@/lib/features/insights/reports/shared/report-schedule";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { requestReportAction } from "@/lib/surfaces/web/actions";

export function Controls({ person, every }: { person: Person; every?: ReportFrequency }) {
  const t = useT();
  return (
    <>
      {every && can(person, "settings.manage", null) && <ScheduleDialog every={every} />}
      {can(person, "skills.publish", null) && (
        <ActionButton variant="primary" action={requestReportAction} input={{}} thenOpen="/skill-audit">
          {t("Run audit")}
        </ActionButton>
      )}
    </>
  );
}
