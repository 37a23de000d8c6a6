"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";

import { Button } from "@/components/ui/button";
import { errorAt, Field, FormProblem } from "@/components/ui/field";
import { submitWith, useAction } from "@/components/ui/use-action";
import { describeFields, type FieldError } from "@/lib/base/errors";
import { type JsonObject, jsonSize } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import type { Problem } from "@/lib/base/problem";
import { exampleInput, listParameters } from "@/lib/bundle/parameters";
import type { startRun } from "@/lib/runs/start-run";
import type { Action } from "@/lib/web/act";

import { fillForm, readForm, readJson, type Typed } from "./form-values";
import { ParameterField } from "./parameter-field";

interface Props {
  skill: string;
  /** The route that led here. */
  routeId?: string;
  inputSchema: JsonObject;
  initialInput: JsonObject;
  /** Says that approval will be needed; absent where it won't. */
  approvalNotice?: ReactNode;
  start: Action<typeof startRun>;
}

type Draft = { view: "form"; typed: Typed } | { view: "json"; text: string };

const asJson = (input: JsonObject): Draft => ({ view: "json", text: JSON.stringify(input, null, 2) });

function problemOf(errors: FieldError[]): Problem | null {
  if (errors.length === 0) return null;
  return {
    title: "invalid input",
    status: 422,
    code: "invalid_input",
    detail: describeFields(errors),
    errors,
  };
}

/** For large files. A server action buffers before it authorizes, so what it takes is kept small. */
const startOverRest: Props["start"] = async (request) => {
  const response = await fetch("/api/v1/runs", { method: "POST", body: JSON.stringify(request) });
  const answer = (await response.json()) as never;
  return response.ok ? { ok: true, value: answer } : { ok: false, problem: answer };
};

export function RunForm({ skill, routeId, inputSchema, initialInput, approvalNotice, start }: Props) {
  const router = useRouter();
  const parameters = listParameters(inputSchema);
  const example = exampleInput(inputSchema);
  const toDraft = (input: JsonObject): Draft => {
    const typed = fillForm(parameters, input);
    return typed ? { view: "form", typed } : asJson(input);
  };
  const [draft, setDraft] = useState(() => toDraft(initialInput));
  const [ownProblem, setOwnProblem] = useState<Problem | null>(null);
  const send: typeof start = (request) =>
    (jsonSize(request.input ?? {}) > LIMITS.runInputBytes ? startOverRest : start)(request);
  const { call, pending, problem: serverProblem } = useAction(send, (run) => router.push(`/runs/${run.id}`));
  const problem = ownProblem ?? serverProblem;

  function withInput(proceed: (input: JsonObject) => void) {
    const { input, errors } =
      draft.view === "form" ? readForm(parameters, draft.typed) : readJson(draft.text);
    setOwnProblem(problemOf(errors));
    if (errors.length === 0) proceed(input);
  }

  function switchView(input: JsonObject) {
    const next = draft.view === "form" ? asJson(input) : toDraft(input);
    if (next.view !== draft.view) return setDraft(next);
    setOwnProblem(
      problemOf([{ field: "", message: "The form can't hold this input exactly, so it stays as JSON." }]),
    );
  }

  const run = (dryRun: boolean) => withInput((input) => call({ skill, input, dryRun, routeId }));
  return (
    <form noValidate className="space-y-5" onSubmit={submitWith(() => run(false))}>
      <div className="flex items-center gap-1 border-b pb-2">
        <h2 className="flex-1 font-semibold">Input</h2>
        {Object.keys(example).length > 0 && (
          <Button
            small
            variant="quiet"
            onClick={() => withInput((input) => setDraft(toDraft({ ...example, ...input })))}
          >
            Fill in an example
          </Button>
        )}
        <Button small variant="quiet" onClick={() => withInput(switchView)}>
          {draft.view === "form" ? "Edit as JSON" : "Edit as a form"}
        </Button>
      </div>

      {draft.view === "json" ? (
        <Field label="Input as JSON">
          {(control) => (
            <textarea
              {...control}
              className={`${control.className} font-mono`}
              rows={12}
              spellCheck={false}
              value={draft.text}
              onChange={(event) => setDraft({ view: "json", text: event.target.value })}
            />
          )}
        </Field>
      ) : (
        parameters.map((parameter) => (
          <ParameterField
            key={parameter.name}
            parameter={parameter}
            value={(Object.hasOwn(draft.typed, parameter.name) && draft.typed[parameter.name]) || ""}
            error={errorAt(problem, parameter.name)}
            onChange={(value) =>
              setDraft({ view: "form", typed: { ...draft.typed, [parameter.name]: value } })
            }
          />
        ))
      )}
      {draft.view === "form" && parameters.length === 0 && (
        <p className="text-muted">This skill names no parameters.</p>
      )}

      <FormProblem
        problem={problem}
        fields={draft.view === "form" ? parameters.map(({ name }) => name) : []}
      />
      {approvalNotice}
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary" pending={pending}>
          {approvalNotice ? "Ask for approval" : "Run"}
        </Button>
        {(approvalNotice || routeId) && (
          <>
            <Button disabled={pending} onClick={() => run(true)}>
              Dry run
            </Button>
            <span className="text-xs text-muted">
              A dry run needs no approval, and only records what would be sent.
            </span>
          </>
        )}
      </div>
    </form>
  );
}
