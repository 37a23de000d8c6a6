import { getT, pageTitle } from "@/components/language/get-t";
import { loadInitialTiming } from "@/components/schedule/initial-timing";
import { ScheduleForm } from "@/components/schedule/schedule-form";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { getSchedule } from "@/lib/features/schedules/get-schedule";
import { packJson } from "@/lib/platform/json/packed-json";
import { phrase } from "@/lib/platform/messages/message";
import { updateScheduleAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";

export const generateMetadata = pageTitle(phrase("Edit schedule"));

export default async function EditSchedulePage({ params }: { params: Promise<{ id: string }> }) {
  const t = await getT();
  const { id } = await params;
  const { name, cron, timeZone, input, skill, cannotEdit, standingApproval } = await load(getSchedule, {
    id,
  });
  const { manifest } = await load(getSkill, { skill });
  return (
    <Page narrow title={t("Edit schedule")} lead={skill} parent={{ label: name, href: `/schedules/${id}` }}>
      {cannotEdit ? (
        <Notice tone="warn" title={cannotEdit} />
      ) : (
        <ScheduleForm
          subject={{ id }}
          save={updateScheduleAction}
          initial={{ name, input: packJson(input), ...(await loadInitialTiming(cron, timeZone)) }}
          inputSchema={packJson(manifest.inputSchema)}
          submit={t("Save changes")}
          notice={
            standingApproval && (
              <Notice
                tone="warn"
                title={t("Changing the timing or input ends this schedule's standing approval.")}
              />
            )
          }
        />
      )}
    </Page>
  );
}
