import { forbidden, notFound } from "next/navigation";

import { readReference, type SkillPageProps } from "@/app/(console)/skills/[namespace]/[slug]/reference";
import { getT } from "@/components/language/get-t";
import { EditForm } from "@/components/publish/edit-form";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import { getFile } from "@/lib/features/registry/catalog/get-file";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { can } from "@/lib/platform/kernel/access";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

export async function generateMetadata(props: SkillPageProps) {
  const t = await getT();
  return { title: t("Edit {name}", { name: (await readReference(props)).id }) };
}

export default async function EditPage(props: SkillPageProps) {
  const t = await getT();
  const [person, { id, reference, query }] = await Promise.all([currentPerson(), readReference(props)]);
  const { name, namespace, version, versions, files, source } = await load(getSkill, { skill: reference });
  if (!can(person, "skills.publish", namespace)) forbidden();
  const path = query.file ?? files.find((file) => isSkillFile(file.path))?.path ?? "";
  if (!isSkillFile(path)) notFound();
  const { text } = await load(getFile, { skill: id, version, path });
  const latest = versions.reduce((a, b) => (b.publishedAt > a.publishedAt ? b : a)).version;

  return (
    <Page
      title={t("Edit {name}", { name })}
      parent={{
        label: `${id}@${version}`,
        href: withQuery(`/skills/${id}`, { version, tab: "files", file: path }),
      }}
    >
      {source ? (
        <Notice tone="warn" title={t("This skill is synced. Edit it at its source.")} />
      ) : (
        <>
          {latest !== version && (
            <Notice
              tone="warn"
              title={t(
                "You're editing {version}, so the new version won't include the changes in {latest}.",
                { version, latest },
              )}
            />
          )}
          <EditForm file={{ skill: id, version, latest, path }} text={text ?? ""} />
        </>
      )}
    </Page>
  );
}
