import { readReference, type SkillPageProps } from "@/app/(console)/skills/[namespace]/[slug]/reference";
import { getT } from "@/components/language/get-t";
import { TryPanel } from "@/components/tryout/try-panel";
import { revealHidden } from "@/components/ui/format";
import { Page } from "@/components/ui/layout";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

export async function generateMetadata(props: SkillPageProps) {
  const t = await getT();
  return { title: t("Try {name}", { name: (await readReference(props)).id }) };
}

export default async function TrySkillPage(props: SkillPageProps) {
  const t = await getT();
  const { id, reference, query } = await readReference(props);
  const skill = await load(getSkill, { skill: reference });
  return (
    <Page
      title={t("Try {name}", { name: revealHidden(skill.name) })}
      parent={{
        label: `${id}@${skill.version}`,
        href: withQuery(`/skills/${id}`, { version: query.version }),
      }}
      lead={<p className="line-clamp-3">{revealHidden(skill.description)}</p>}
    >
      <TryPanel subject={{ skill: reference }} path={`/skills/${id}/try`} query={query} />
    </Page>
  );
}
