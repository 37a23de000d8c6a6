import { useMemo, useState } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { Button } from "@/components/ui/button";
import { errorAt } from "@/components/ui/field";
import { TextAreaField } from "@/components/ui/field";
import { exampleInput, listParameters } from "@/lib/engine/bundle/manifest/parameters";
import { fieldsMessage } from "@/lib/platform/errors/errors";
import type { Problem } from "@/lib/platform/errors/problem";
import { type JsonObject, mergeObjects, stringifyJson } from "@/lib/platform/json/json";
import { unpackJson } from "@/lib/platform/json/packed-json";
import { phrase } from "@/lib/platform/messages/message";

import { describedParameters } from "./described-parameters";
import { fillForm, readForm, readJson, type FieldTexts, type FormError } from "./form-values";
import { ParameterField } from "./parameter-field";

type Draft = { view: "form"; typed: FieldTexts } | { view: "json"; text: string };

const asJson = (input: JsonObject): Draft => ({ view: "json", text: stringifyJson(input, 2) });

function problemOf(t: T, errors: FormError[]): Problem | null {
  if (errors.length === 0) return null;
  return {
    code: "invalid_input",
    detail: t(fieldsMessage(errors)),
    errors: errors.map(({ field, message }) => ({ field, message: t(message) })),
  };
}

/** Edits a skill's input as a form or as JSON. `withInput` calls back only if the input can be parsed. */
export function useInputEditor(
  packedSchema: JsonObject,
  packedInput: JsonObject,
  serverProblem: Problem | null,
  maxFileBytes: number,
) {
  const t = useT();
  const inputSchema = useMemo(() => unpackJson(packedSchema), [packedSchema]);
  const parameters = describedParameters(t, inputSchema);
  const example = exampleInput(inputSchema);
  const toDraft = (input: JsonObject): Draft => {
    const texts = fillForm(parameters, input);
    return texts ? { view: "form", typed: texts } : asJson(input);
  };
  const [draft, setDraft] = useState(() => toDraft(unpackJson(packedInput)));
  const [ownProblem, setOwnProblem] = useState<Problem | null>(null);
  const problem = ownProblem ?? serverProblem;

  const typed = useMemo(
    () => (draft.view === "form" ? readForm(listParameters(inputSchema), draft.typed) : readJson(draft.text)),
    [draft, inputSchema],
  );

  function withInput(proceed: (input: JsonObject) => void) {
    const { input, errors } = typed;
    setOwnProblem(problemOf(t, errors));
    if (errors.length === 0) proceed(input);
  }

  function switchView(input: JsonObject) {
    const next = draft.view === "form" ? asJson(input) : toDraft(input);
    if (next.view !== draft.view) return setDraft(next);
    setOwnProblem(
      problemOf(t, [
        {
          field: "",
          message: phrase("The form can't show this input exactly. Continue editing it as JSON."),
        },
      ]),
    );
  }

  const editor = (
    <>
      <div className="flex items-center gap-1 border-b pb-2">
        <h2 className="flex-1 font-semibold">{t("Input")}</h2>
        {Object.keys(example).length > 0 && (
          <Button
            small
            variant="quiet"
            onClick={() => withInput((input) => setDraft(toDraft(mergeObjects(example, input))))}
          >
            {t("Fill in example")}
          </Button>
        )}
        <Button small variant="quiet" onClick={() => withInput(switchView)}>
          {draft.view === "form" ? t("Edit as JSON") : t("Edit as form")}
        </Button>
      </div>

      {draft.view === "json" ? (
        <TextAreaField
          label={t("Input as JSON")}
          className="font-mono"
          rows={12}
          spellCheck={false}
          value={draft.text}
          onChange={(event) => setDraft({ view: "json", text: event.target.value })}
        />
      ) : (
        parameters.map((parameter) => (
          <ParameterField
            key={parameter.name}
            parameter={parameter}
            maxFileBytes={maxFileBytes}
            value={(Object.hasOwn(draft.typed, parameter.name) && draft.typed[parameter.name]) || ""}
            error={errorAt(problem, parameter.name)}
            // Update the latest draft, because a file's content arrives some time after the file is chosen.
            onChange={(value) =>
              setDraft((latest) =>
                latest.view === "form"
                  ? { view: "form", typed: { ...latest.typed, [parameter.name]: value } }
                  : latest,
              )
            }
          />
        ))
      )}
      {draft.view === "form" && parameters.length === 0 && (
        <p className="text-muted">{t("This skill has no parameters.")}</p>
      )}
    </>
  );
  const shownFields = draft.view === "form" ? parameters.map(({ name }) => name) : [];
  return {
    editor,
    withInput,
    problem,
    shownFields,
    typedInput: typed.errors.length === 0 ? typed.input : null,
  };
}
