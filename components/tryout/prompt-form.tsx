"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";

import { useT } from "#use-t";
import { FileField } from "@/components/run/file-field";
import { readFileProblem } from "@/components/run/form-values";
import { Button, DisabledButton } from "@/components/ui/button";
import { errorAt, Field, FormProblem, TextAreaField } from "@/components/ui/field";
import { submitOnCtrlEnter, submitWith, useAction } from "@/components/ui/use-action";
import { useUnsavedWarning } from "@/components/ui/use-unsaved-warning";
import type { SubjectReference } from "@/lib/features/tryouts/shared/subject";
import { LIMITS } from "@/lib/platform/limits";
import { continueTryoutAction, startTryoutAction } from "@/lib/surfaces/web/actions";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

interface Props {
  /** A try to continue, or what to start one with. */
  to: { id: string } | SubjectReference;
  examples: string[];
  /** The model is still answering. The next message can be typed meanwhile. */
  isWaiting: boolean;
  path: string;
  query: Query;
}

type Sent = { prompt: string; files: { name: string; base64: string }[] };

export function PromptForm({ to, examples, isWaiting, path, query }: Props) {
  const [t, router] = [useT(), useRouter()];
  const [prompt, setPrompt] = useState("");
  const [files, setFiles] = useState("");
  const isFollowUp = "id" in to;
  const { call, pending, problem } = useAction(
    (sent: Sent) =>
      "id" in to ? continueTryoutAction({ ...to, ...sent }) : startTryoutAction({ ...to, ...sent }),
    ({ id }) => {
      setPrompt("");
      setFiles("");
      if (!isFollowUp) router.push(withQuery(path, { ...query, try: id, tries: undefined }));
    },
  );
  useUnsavedWarning(prompt.trim() !== "" && !examples.includes(prompt));
  function send() {
    // The field says why its files can't be sent.
    if (!isWaiting && !readFileProblem(files))
      call({ prompt, files: JSON.parse(files || "[]") as Sent["files"] });
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions
    <form
      method="post"
      noValidate
      className="space-y-3"
      onSubmit={submitWith(send)}
      onKeyDown={submitOnCtrlEnter}
    >
      <TextAreaField
        name="prompt"
        label={isFollowUp ? t("Follow-up message") : t("Prompt")}
        hint={!isFollowUp && t("Write what you would ask an agent that has this skill.")}
        error={errorAt(problem, "prompt")}
        rows={isFollowUp ? 2 : 5}
        value={prompt}
        onChange={(event) => setPrompt(event.target.value)}
      />
      {examples.length > 0 && (
        <ul aria-label={t("Examples")} className="flex flex-wrap gap-2">
          {examples.map((example) => (
            <li key={example} className="max-w-full">
              <Button small className="max-w-full" onClick={() => setPrompt(example)}>
                <span className="truncate">{example}</span>
              </Button>
            </li>
          ))}
        </ul>
      )}
      <Field label={t("Files (optional)")} error={errorAt(problem, "files")}>
        {(control) => (
          <FileField
            control={control}
            multiple
            maxBytes={LIMITS.tryFileBytes}
            value={files}
            onChange={setFiles}
          />
        )}
      </Field>
      <FormProblem problem={problem} fields={["prompt", "files"]} />
      {isWaiting ? (
        <DisabledButton reason={t("Wait for the answer, or stop it.")}>{t("Send message")}</DisabledButton>
      ) : (
        <Button type="submit" variant="primary" pending={pending}>
          {t("Send message")}
        </Button>
      )}
    </form>
  );
}
