import { EditSkillButton } from "@/components/draft/edit-skill-button";
import { NewSkillForm } from "@/components/draft/new-skill-form";
import { getT, pageTitle } from "@/components/language/get-t";
import { Page } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { getSource } from "@/lib/features/registry/sources/get-source";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load, loadIfVisible } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Create draft"));

export default async function NewDraftPage({ searchParams }: { searchParams: SearchParams }) {
  const [t, person, query] = await Promise.all([getT(), currentPerson(), readQuery(searchParams)]);
  if (query.skill) return <StartEditing skill={query.skill} version={query.version} file={query.file} />;
  return (
    <Page
      narrow
      title={t("New skill")}
      parent={{ label: t("Catalog"), href: "/skills" }}
      lead={t(
        "A skill tells an agent how to do one job. It stays a private draft until you publish or propose it.",
      )}
    >
      <NewSkillForm
        namespaces={namespacesWhere(person, "skills.read")}
        initial={{ namespace: query.namespace, copyOf: query.copyOf, examples: query.examples }}
      />
    </Page>
  );
}

/** Opening a link must not create a draft, so this page asks. */
async function StartEditing({ skill, version, file }: { skill: string; version?: string; file?: string }) {
  const t = await getT();
  const { id, name, source, owner } = await load(getSkill, { skill });
  const origin = source && (await loadIfVisible(getSource, { id: source.id }));
  return (
    <Page narrow title={t("Edit {name}", { name })} parent={{ label: id, href: `/skills/${id}` }}>
      {source ? (
        <Notice tone="warn" title={t("This skill is synced. Edit it at its source.")}>
          <p>
            {origin
              ? t.rich("Its files are in the folder {folder} of <link>{location}</link>.", {
                  folder: source.folder ?? ".",
                  location: origin.location,
                  link: (text) => <TextLink href={`/settings/sources/${source.id}`}>{text}</TextLink>,
                })
              : t("Its files are kept outside Skillyard. Ask its owner, {owner}, to change them.", {
                  owner: owner ?? "",
                })}
          </p>
          <p>
            <TextLink href={withQuery("/drafts/new", { copyOf: id })}>{t("Copy as a new skill")}</TextLink>
          </p>
        </Notice>
      ) : (
        <>
          <p className="text-muted">
            {t("Your changes are kept in a private draft until you publish or propose it.")}
          </p>
          <EditSkillButton skill={id} version={version} file={file} variant="primary">
            {t("Open editor")}
          </EditSkillButton>
        </>
      )}
    </Page>
  );
}
