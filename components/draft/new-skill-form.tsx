"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";

import { useT } from "#use-t";
import { SkillField } from "@/components/skill/skill-field";
import { ActionForm } from "@/components/ui/action-form";
import { SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { choicesOf } from "@/components/ui/format";
import { phrase } from "@/lib/platform/messages/message";
import { createDraftAction } from "@/lib/surfaces/web/actions";

import { toLines } from "./editor/use-typed";

const STARTS = {
  instructions: phrase("Instructions only, with no code"),
  python: phrase("A Python example"),
  javascript: phrase("A JavaScript example"),
  copy: phrase("A copy of another skill"),
};
type Start = keyof typeof STARTS;

interface Props {
  namespaces: string[];
  initial: { namespace?: string; copyOf?: string; examples?: string };
}

export function NewSkillForm({ namespaces, initial }: Props) {
  const t = useT();
  const router = useRouter();
  const [start, setStart] = useState<Start>(initial.copyOf ? "copy" : "instructions");
  return (
    <ActionForm
      action={createDraftAction}
      toInput={(values) => ({
        namespace: values.text("namespace"),
        name: values.text("name"),
        description: values.text("description"),
        examples: toLines(values.text("examples")),
        ...(start === "copy" ? { copyOf: values.text("copyOf") } : { template: start }),
      })}
      fields={["name", "description", "examples", "copyOf", "namespace"]}
      submit={t("Create draft")}
      sticky
      onDone={({ id }) => router.push(`/drafts/${id}`)}
    >
      <SelectField
        label={t("Start from")}
        value={start}
        onChange={(event) => setStart(event.target.value as Start)}
        choices={Object.entries(STARTS).map(([value, label]) => [value, t(label)])}
      />
      {start === "copy" && (
        <SkillField
          label={t("Skill to copy")}
          name="copyOf"
          defaultValue={initial.copyOf}
          hint={t("Type part of its name, then choose the skill from the list.")}
        />
      )}
      <TextField label={t("Name")} name="name" hint={t("A short name, such as meeting-notes.")} />
      <TextAreaField
        label={t("Description")}
        name="description"
        rows={3}
        hint={t("What the skill does, when to use it, and when not to. Agents choose a skill by this.")}
      />
      {initial.examples && (
        <TextAreaField
          label={t("Example requests")}
          name="examples"
          rows={3}
          defaultValue={initial.examples}
          hint={t(
            "These are real requests. Remove anything private, because everyone who can see the skill can read them.",
          )}
        />
      )}
      <SelectField
        label={t("Namespace")}
        name="namespace"
        defaultValue={initial.namespace ?? "default"}
        choices={choicesOf(namespaces, String)}
      />
    </ActionForm>
  );
}
