import { readReference, type SkillPageProps } from "@/app/(console)/skills/[namespace]/[slug]/reference";
import { getT } from "@/components/language/get-t";
import { loadInitialTiming } from "@/components/schedule/initial-timing";
import { ScheduleForm } from "@/components/schedule/schedule-form";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { getStartOptions } from "@/lib/features/runs/get-start-options";
import { packJson } from "@/lib/platform/json/packed-json";
import { createScheduleAction } from "@/lib/surfaces/web/actions";
import { load } from "@/lib/surfaces/web/load";

export async function generateMetadata(props: SkillPageProps) {
  const t = await getT();
  return { title: t("Schedule {name}", { name: (await readReference(props)).id }) };
}

export default async function NewSchedulePage(props: SkillPageProps) {
  const t = await getT();
  const { id, reference } = await readReference(props);
  const { name, manifest } = await load(getSkill, { skill: reference });
  const { cannotStart, gate, hasGatedSteps } = await load(getStartOptions, { skill: reference });
  const notice = (gate || hasGatedSteps) && (
    <Notice tone="warn" title={t("Each run will need approval until the schedule has a standing approval.")}>
      <p>
        {t(
          "Saving starts a dry run and notifies the approvers. They can grant a standing approval for the effects in its preview.",
        )}
      </p>
    </Notice>
  );
  return (
    <Page
      narrow
      title={t("Schedule {name}", { name })}
      lead={t("Scheduled runs use your account, with the roles that you have when each run starts.")}
      parent={{ label: reference, href: `/skills/${id}` }}
    >
      {cannotStart ? (
        <Notice tone="warn" title={cannotStart} />
      ) : (
        <ScheduleForm
          subject={{ skill: reference }}
          save={createScheduleAction}
          initial={{ name, input: {}, ...(await loadInitialTiming()) }}
          inputSchema={packJson(manifest.inputSchema)}
          submit={t("Create schedule")}
          notice={notice}
        />
      )}
    </Page>
  );
}
