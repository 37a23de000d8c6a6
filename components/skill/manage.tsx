import { useT } from "#use-t";
import { EditSkillButton } from "@/components/draft/edit-skill-button";
import { ArchiveDialog, DeprecateDialog } from "@/components/release/retire-dialogs";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { DetailList, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { listParameters } from "@/lib/engine/bundle/manifest/parameters";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import type { Dependent } from "@/lib/features/registry/catalog/list-dependents";
import { packJson } from "@/lib/platform/json/packed-json";
import { archiveSkillAction, detachSkillAction, reinstateSkillAction } from "@/lib/surfaces/web/actions";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { DependentList } from "./dependent-list";
import { OrganizeDialog } from "./organize-dialog";
import { Tags } from "./tags";

interface Props {
  skill: SkillDetail;
  dependents: Dependent[];
}

export function Manage({ skill, dependents }: Props) {
  const t = useT();
  const { id, owner, tags, deprecated, archived, goneUpstream, replacement, source } = skill;
  const renamed = source?.renamedTo ? { skill: source.renamedTo } : null;
  return (
    <div className="max-w-2xl space-y-8">
      {source && (
        <Section title={t("Source")}>
          <p className="wrap-anywhere text-muted">
            {t.rich(
              "This skill is synced from the folder {folder} of <link>its source</link>. Make changes there.",
              {
                folder: source.folder,
                link: (text) => <TextLink href={`/settings/sources/${source.id}`}>{text}</TextLink>,
              },
            )}
          </p>
          {goneUpstream && (
            <p className="text-muted">
              {t(
                "The skill is no longer in its source. You can deprecate it, archive it, or detach it to keep using it.",
              )}
            </p>
          )}
          {goneUpstream && (
            <ActionButton action={detachSkillAction} input={{ skill: id }}>
              {t("Detach from source")}
            </ActionButton>
          )}
        </Section>
      )}
      {!source && !archived && (
        <Section title={t("New version")}>
          <p className="text-muted">
            {t("Edit the skill here, upload its folder, or start a new skill from it.")}
          </p>
          <div className="flex flex-wrap gap-2">
            <EditSkillButton skill={id}>{t("Open editor")}</EditSkillButton>
            <ButtonLink href={withQuery("/publish", { namespace: skill.namespace })}>
              {t("Upload folder")}
            </ButtonLink>
            <ButtonLink href={withQuery("/drafts/new", { copyOf: id, namespace: skill.namespace })}>
              {t("Copy as a new skill")}
            </ButtonLink>
          </div>
        </Section>
      )}
      <Section title={t("Owner and tags")}>
        <DetailList
          details={{
            [t("Owner")]: owner ?? t("None (built-in example)"),
            [t("Tags")]: tags.length > 0 ? <Tags tags={tags} /> : t("None"),
          }}
        />
        <OrganizeDialog skills={[id]} />
      </Section>
      <Section title={t("Deprecation")}>
        <p className="text-muted">
          {t(
            "Deprecating a skill redirects its calls to a replacement. Calls that specify a version, or belong to a task that already uses this skill, aren't redirected.",
          )}
        </p>
        <div className="flex flex-wrap gap-2">
          <DeprecateDialog
            skill={id}
            trigger={deprecated ? t("Change replacement") : t("Deprecate skill")}
            replacement={packJson(replacement ?? renamed)}
            parameters={listParameters(skill.manifest.inputSchema).map(({ name }) => name)}
          />
          {deprecated && (
            <ActionButton action={reinstateSkillAction} input={{ skill: id }}>
              {t("Undo deprecation")}
            </ActionButton>
          )}
        </div>
      </Section>
      <Section title={t("Archive")}>
        <p className="text-muted">
          {t(
            "Archiving removes the skill from the catalog and stops its runs. Its versions and history are kept, and you can restore it later.",
          )}
        </p>
        {!archived && dependents.length > 0 && (
          <DependentList title={t("This skill is still in use")} dependents={dependents} />
        )}
        {archived ? (
          <ActionButton action={archiveSkillAction} input={{ skill: id, archived: false }}>
            {t("Restore skill")}
          </ActionButton>
        ) : (
          <ArchiveDialog skill={id} force={dependents.length > 0} />
        )}
      </Section>
    </div>
  );
}
