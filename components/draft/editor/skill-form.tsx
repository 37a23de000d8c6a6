import { uniq } from "es-toolkit";
import { useState } from "react";

import { useT } from "#use-t";
import { TextAreaField, TextField } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import {
  changeForm,
  type FormChange,
  type SkillForm,
  type SkillTexts,
} from "@/lib/engine/bundle/editing/skill-form";

import { useDraft } from "../draft-context";
import { CodeEditor } from "./code-editor";
import { useKeptCursor } from "./keep-cursor";
import { ParameterFields } from "./parameter-fields";
import { Preview } from "./preview";
import { toLines, useTyped } from "./use-typed";

interface Props {
  texts: SkillTexts;
  form: SkillForm;
  /** False for a skill whose scripts would stop running if it declared parameters. */
  takesParameters: boolean;
}

export function SkillFields({ texts, form, takesParameters }: Props) {
  const t = useT();
  const { draft, session } = useDraft();
  const [isRefused, setRefused] = useState(false);
  const [name, setName] = useTyped(form.name);
  const [description, setDescription] = useTyped(form.description);
  const [version, setVersion] = useTyped(form.version);
  const [examples, setExamples] = useTyped(form.examples.join("\n"), (typed) =>
    uniq(toLines(typed)).join("\n"),
  );
  const [descriptionProps, examplesProps] = [useKeptCursor(description), useKeptCursor(examples)];
  function change(edit: FormChange) {
    const changed = changeForm(texts, edit);
    setRefused(!changed);
    for (const [path, text] of Object.entries(changed ?? {})) session.edit(path, text);
  }
  const typeInto =
    (field: "name" | "description" | "version", setTyped: (typed: string) => void) =>
    ({ target: { value } }: { target: { value: string } }) => {
      setTyped(value);
      change({ field, value: value.trim() });
    };

  return (
    <div className="space-y-4">
      {isRefused && (
        <Notice
          tone="bad"
          title={t("The form can't change this field as it is written. Open its file to change it.")}
        />
      )}
      <fieldset disabled={!draft.canEdit} className="min-w-0 space-y-4">
        <div className="flex gap-3 *:first:flex-1">
          <TextField
            label={t("Name")}
            value={name}
            onChange={typeInto("name", setName)}
            readOnly={draft.skill !== null}
            hint={draft.skill && t("A published skill keeps its name.")}
          />
          <TextField
            label={t("Version")}
            value={version}
            onChange={typeInto("version", setVersion)}
            placeholder={t("Automatic")}
            className="max-w-28"
          />
        </div>
        <TextAreaField
          label={t("Description")}
          rows={3}
          {...descriptionProps}
          onChange={typeInto("description", setDescription)}
          hint={t("What the skill does, when to use it, and when not to. Agents choose a skill by this.")}
        />
        <TextAreaField
          label={t("Example requests")}
          rows={3}
          {...examplesProps}
          onChange={({ target: { value } }) => {
            setExamples(value);
            change({ field: "examples", value: uniq(toLines(value)) });
          }}
          hint={t("One on each line, as a user would ask. Three to ten work best.")}
        />
      </fieldset>
      {form.instructions && <Instructions {...form.instructions} />}
      {takesParameters && (
        <fieldset disabled={!draft.canEdit} className="min-w-0 space-y-2">
          <legend className="font-medium">{t("Parameters")}</legend>
          <ParameterFields
            parameters={form.parameters}
            onChange={(present, value) => change({ field: "parameter", name: present, value })}
          />
        </fieldset>
      )}
    </div>
  );
}

function Instructions({ path, head, body }: NonNullable<SkillForm["instructions"]>) {
  const t = useT();
  const { draft, session } = useDraft();
  const normalize = (typed: string) => (head ? typed.replace(/^\n+/, "") : typed);
  const [text, setText] = useTyped(body, normalize);
  return (
    <div className="space-y-1.5">
      <p className="font-medium">{t("Instructions")}</p>
      <div className="grid grid-cols-1 gap-3 xl:grid-cols-2">
        <CodeEditor
          path={path}
          label={t("Instructions")}
          value={text}
          isReadOnly={!draft.canEdit}
          onChange={(typed) => {
            setText(typed);
            session.edit(path, `${head}${head && !head.endsWith("\n") ? "\n" : ""}${normalize(typed)}`);
          }}
        />
        <Preview path={path} text={body} />
      </div>
    </div>
  );
}
