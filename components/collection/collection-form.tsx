"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";

import { useT } from "#use-t";
import { NamespaceField } from "@/components/skill/namespace-field";
import { ActionForm } from "@/components/ui/action-form";
import { TextAreaField, TextField } from "@/components/ui/field";
import { useUnsavedWarning } from "@/components/ui/use-unsaved-warning";
import { setCollectionAction } from "@/lib/surfaces/web/actions";

import { type ChosenSkill, ChosenSkills } from "./chosen-skills";
import { SkillPicker } from "./skill-picker";

interface Props {
  /** Left out for a new collection, which goes in one of `namespaces`. */
  existing?: { namespace: string; name: string; title: string; description: string; revision: number };
  namespaces?: string[];
  members: ChosenSkill[];
}

export function CollectionForm({ namespaces = [], members, ...props }: Props) {
  const t = useT();
  const router = useRouter();
  // Kept as it was when editing began, so that a refresh can't hide someone else's change from `ifRevision`.
  const [existing] = useState(props.existing);
  const [chosen, setChosen] = useState(members);
  const [isUnsaved, setIsUnsaved] = useState(false);
  useUnsavedWarning(isUnsaved);
  const markUnsaved = () => setIsUnsaved(true);
  const change = (next: ChosenSkill[]) => {
    setChosen(next);
    markUnsaved();
  };

  return (
    <ActionForm
      sticky
      action={setCollectionAction}
      toInput={({ text }) => ({
        namespace: existing?.namespace ?? text("namespace"),
        name: existing?.name ?? text("name"),
        title: existing && text("title"),
        description: text("description"),
        skills: chosen.map(({ skillId, pin }) => (pin ? `${skillId}@${pin}` : skillId)),
        ifRevision: existing?.revision ?? 0,
      })}
      fields={["name", "title", "description"]}
      submit={existing ? t("Save collection") : t("Create collection")}
      onDone={({ id }) => {
        setIsUnsaved(false);
        router.push(`/collections/${id}`);
      }}
    >
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <TextField
          label={t("Name")}
          name={existing ? "title" : "name"}
          hint={
            existing
              ? t("The ID stays {id}.", { id: `${existing.namespace}/${existing.name}` })
              : t("In any language. The collection's ID is made from it.")
          }
          maxLength={100}
          defaultValue={existing?.title}
          onChange={markUnsaved}
        />
        {!existing && <NamespaceField namespaces={namespaces} />}
      </div>
      <TextAreaField
        label={t("Description")}
        name="description"
        hint={t("Say who this collection is for. Up to 1,000 characters.")}
        rows={2}
        maxLength={1000}
        defaultValue={existing?.description}
        onChange={markUnsaved}
      />
      <SkillPicker chosen={chosen} onChange={change} />
      <ChosenSkills chosen={chosen} onChange={change} />
    </ActionForm>
  );
}
