"use client";

import { Plus, X } from "lucide-react";
import { useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { errorAt, FormProblem, SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { submitWith, useAction } from "@/components/ui/use-action";
import type { Expectation, ExpectationType } from "@/lib/engine/evaluation/cases";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { addEvaluationCaseAction, updateEvaluationCaseAction } from "@/lib/surfaces/web/actions";

import { EXPECTATION_LABELS } from "./labels";

interface CaseFields {
  prompt: string;
  expectations: Expectation[];
}

interface Props {
  subject: SubjectReference;
  /** Left out for a new case. */
  saved?: CaseFields & { id: string };
}

const TEXT = { label: phrase("Text"), hint: phrase("Upper and lower case count as the same.") };
const PATTERN = { label: phrase("Regular expression"), hint: phrase("Start with (?i) to ignore case.") };
const VALUE_FIELDS: Record<ExpectationType, { label: Message; hint?: Message } | null> = {
  model: {
    label: phrase("What must be true"),
    hint: phrase("One statement, such as “The reply apologizes before it explains”."),
  },
  contains: TEXT,
  not_contains: TEXT,
  equals: TEXT,
  regex: PATTERN,
  not_regex: PATTERN,
  json: null,
  max_length: { label: phrase("Number of characters") },
};

const BLANK: Expectation = { type: "model", value: "", weight: 1 };

export function CaseDialog(props: Props) {
  const t = useT();
  return (
    <Dialog
      small
      trigger={props.saved ? t("Edit") : t("Add case")}
      title={props.saved ? t("Edit case") : t("Add case")}
      description={t("A case is a request that someone might make, and what a good answer to it must do.")}
    >
      {(close) => <CaseForm {...props} onDone={close} />}
    </Dialog>
  );
}

function CaseForm({ subject, saved, onDone }: Props & { onDone: () => void }) {
  const t = useT();
  const [rows, setRows] = useState(() =>
    (saved?.expectations ?? [BLANK]).map((each, key) => ({ ...each, key })),
  );
  const { call, pending, problem } = useAction(
    (fields: CaseFields) =>
      saved
        ? updateEvaluationCaseAction({ id: saved.id, ...fields })
        : addEvaluationCaseAction({ ...subject, ...fields }),
    onDone,
  );
  const change = (key: number, fields: Partial<Expectation>) =>
    setRows(rows.map((row) => (row.key === key ? { ...row, ...fields } : row)));
  const expectations = rows.map(({ type, value, weight }) => ({
    type,
    value: VALUE_FIELDS[type] ? value : "",
    weight,
  }));
  const valueName = (at: number) => `expectations.${at}.value`;
  return (
    <form
      method="post"
      noValidate
      className="space-y-4"
      onSubmit={submitWith(({ text }) => call({ prompt: text("prompt"), expectations }))}
    >
      <TextAreaField
        label={t("Prompt")}
        name="prompt"
        rows={4}
        defaultValue={saved?.prompt}
        error={errorAt(problem, "prompt")}
      />
      {rows.map(({ key, type, value }, at) => {
        const field = VALUE_FIELDS[type];
        return (
          <fieldset key={key} className="relative space-y-2 rounded-lg border p-3">
            <SelectField
              label={t("Expectation {number}", { number: at + 1 })}
              value={type}
              onChange={({ target }) => change(key, { type: target.value as ExpectationType })}
              choices={Object.entries(EXPECTATION_LABELS).map(([name, label]) => [name, t(label)])}
            />
            {field && (
              <TextField
                label={t(field.label)}
                hint={field.hint && t(field.hint)}
                value={value}
                inputMode={type === "max_length" ? "numeric" : undefined}
                onChange={({ target }) => change(key, { value: target.value })}
                error={errorAt(problem, valueName(at))}
              />
            )}
            {rows.length > 1 && (
              <Button
                small
                variant="quiet"
                className="absolute top-1.5 right-1.5"
                aria-label={t("Remove expectation {number}", { number: at + 1 })}
                onClick={() => setRows(rows.filter((row) => row.key !== key))}
              >
                <X />
              </Button>
            )}
          </fieldset>
        );
      })}
      <FormProblem problem={problem} fields={["prompt", ...rows.map((_, at) => valueName(at))]} />
      <div className="flex flex-wrap justify-between gap-2">
        <Button type="submit" variant="primary" pending={pending}>
          {t("Save case")}
        </Button>
        <Button onClick={() => setRows([...rows, { ...BLANK, key: rows.at(-1)!.key + 1 }])}>
          <Plus />
          {t("Add expectation")}
        </Button>
      </div>
    </form>
  );
}
