import { readReference, type SkillPageProps } from "@/app/(console)/skills/[namespace]/[slug]/reference";
import { getT } from "@/components/language/get-t";
import { readJson } from "@/components/run/form-values";
import { RunForm } from "@/components/run/run-form";
import { RiskBadge } from "@/components/skill/badges";
import { LifecycleNotice } from "@/components/skill/notices";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { exampleInput } from "@/lib/engine/bundle/manifest/parameters";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { getRun } from "@/lib/features/runs/get-run";
import { getRunOptions } from "@/lib/features/runs/get-run-options";
import { getStartOptions } from "@/lib/features/runs/get-start-options";
import { packJson } from "@/lib/platform/json/packed-json";
import { load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

export async function generateMetadata(props: SkillPageProps) {
  const t = await getT();
  return { title: t("Run {name}", { name: (await readReference(props)).id }) };
}

export default async function RunFormPage(props: SkillPageProps) {
  const t = await getT();
  const { id, reference, query } = await readReference(props);
  const skill = await load(getSkill, { skill: reference });
  const startOptions = await load(getStartOptions, { skill: reference });
  const { inputSchema } = skill.manifest;
  const prefilled = query.example ? exampleInput(inputSchema) : readJson(query.input ?? "").input;
  const earlier = query.from ? await load(getRun, { id: query.from }) : null;
  const options = earlier && (await load(getRunOptions, { id: earlier.id }));
  const repeatWarning = options?.repeatWarning;

  return (
    <Page
      narrow
      title={t("Run {name}", { name: skill.name })}
      parent={{
        label: `${id}@${skill.version}`,
        href: withQuery(`/skills/${id}`, { version: query.version }),
      }}
      badges={<RiskBadge risk={skill.risk} />}
      lead={<p className="line-clamp-3">{skill.description}</p>}
    >
      {!query.version && <LifecycleNotice skill={skill} />}
      {earlier?.prunedAt && (
        <Notice
          title={t(
            "The earlier run's input is past its retention period and has been deleted, so the form isn't prefilled.",
          )}
        />
      )}
      {repeatWarning && <Notice tone="warn" title={repeatWarning} />}
      {startOptions.cannotStart ? (
        <Notice tone="warn" title={startOptions.cannotStart} />
      ) : (
        <RunForm
          skill={reference}
          routeId={query.route}
          repeatOf={earlier?.id}
          inputSchema={packJson(inputSchema)}
          initialInput={packJson(earlier?.input ?? prefilled)}
          initialTask={earlier?.taskId ?? query.task}
          initialWorkspace={earlier?.workspace}
          initialReason={(options?.isOwn && earlier?.reason) || undefined}
          startOptions={startOptions}
        />
      )}
    </Page>
  );
}
