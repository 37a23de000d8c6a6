"use client";

import { useT } from "#use-t";
import { CheckboxGroup } from "@/components/ui/checkbox-group";
import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { MirrorView } from "@/lib/features/agents/marketplace/mirrors/shared/mirror-view";
import { createMirrorAction, removeMirrorAction, updateMirrorAction } from "@/lib/surfaces/web/actions";

export interface CollectionChoice {
  id: string;
  title: string;
  isPrivate: boolean;
}

function CollectionsField({ choices, chosen = [] }: { choices: CollectionChoice[]; chosen?: string[] }) {
  const t = useT();
  return (
    <>
      <Notice tone="warn" title={t("Anyone who can read the repository can read these skills")}>
        {t(
          "Skillyard's roles don't apply there, and recalled versions stay in its history. Skills from a private namespace are included only if you select one of its collections.",
        )}
      </Notice>
      <CheckboxGroup
        legend={t("Collections")}
        empty={t("Create a collection in the catalog first.")}
        name="collections"
        choices={choices.map(({ id, title, isPrivate }) => ({
          value: id,
          label: title,
          hint: isPrivate ? t("{id}, in a private namespace", { id }) : id,
        }))}
        chosen={chosen}
      />
    </>
  );
}

function TokenField({ hint }: { hint: string }) {
  const t = useT();
  return (
    <TextField
      label={t("Access token")}
      name="token"
      type="password"
      autoComplete="new-password"
      hint={hint}
    />
  );
}

export function NewMirrorDialog({ choices }: { choices: CollectionChoice[] }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("New mirror")}
      action={createMirrorAction}
      toInput={({ text, all }) => ({
        url: text("url"),
        branch: text("branch"),
        token: text("token") || undefined,
        collections: all("collections"),
      })}
      fields={["url", "branch", "token", "collections"]}
      submit={t("Add and push")}
    >
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-[minmax(0,1fr)_8rem]">
        <TextField
          label={t("Repository")}
          name="url"
          hint={t("The https:// URL of a repository that already exists.")}
        />
        <TextField label={t("Branch")} name="branch" defaultValue="main" />
      </div>
      <TokenField hint={t("Needs write access. The token is stored encrypted, and won't be shown again.")} />
      <CollectionsField choices={choices} />
    </FormDialog>
  );
}

export function MirrorDialog({ mirror, choices }: { mirror: MirrorView; choices: CollectionChoice[] }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Edit")}
      look={{ small: true }}
      title={mirror.url}
      action={updateMirrorAction}
      toInput={({ text, all }) => ({
        id: mirror.id,
        token: text("token") || undefined,
        collections: all("collections"),
      })}
      fields={["token", "collections"]}
      submit={t("Save and push")}
    >
      <TokenField
        hint={
          mirror.hasToken
            ? t("Leave empty to keep the current token.")
            : t("Needs write access. The token is stored encrypted, and won't be shown again.")
        }
      />
      <CollectionsField choices={choices} chosen={mirror.collections} />
    </FormDialog>
  );
}

export function RemoveMirrorDialog({ id }: { id: string }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Remove")}
      look={{ small: true }}
      title={t("Remove this mirror?")}
      action={removeMirrorAction}
      toInput={() => ({ id })}
      variant="danger"
      submit={t("Remove mirror")}
    >
      <p>
        {t(
          "Skills that were pushed stay in the repository, and recalls will no longer reach them. To take them out first, edit the mirror and deselect every collection.",
        )}
      </p>
    </FormDialog>
  );
}
