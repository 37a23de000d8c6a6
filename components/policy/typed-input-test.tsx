"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { useInputEditor } from "@/components/run/use-input-editor";
import { Button } from "@/components/ui/button";
import { errorAt, FormProblem, SelectField, TextField } from "@/components/ui/field";
import { choicesOf } from "@/components/ui/format";
import { Section } from "@/components/ui/layout";
import { submitWith } from "@/components/ui/use-action";
import { useDebouncedQuery } from "@/components/ui/use-debounced-query";
import type { PolicyRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import type { JsonObject } from "@/lib/platform/json/json";
import { LIMITS } from "@/lib/platform/limits";
import { getSkillAction, tryPolicyAction } from "@/lib/surfaces/web/actions";

import { type PolicyTestProps, usePolicyTest } from "./use-policy-test";
import { VerdictNotice } from "./verdict-notice";

export function TypedInputTest({ skills, ...props }: PolicyTestProps & { skills: string[] }) {
  const t = useT();
  const [chosen, setChosen] = useState(skills[0]);
  return (
    <Section title={t("Test on an input")}>
      {!chosen && <p className="text-muted">{t("This namespace has no skills yet.")}</p>}
      {chosen && !props.skill && (
        <SelectField
          label={t("Skill")}
          choices={choicesOf(skills, String)}
          value={chosen}
          onChange={(event) => setChosen(event.target.value)}
        />
      )}
      {chosen && <SkillLoader key={chosen} {...props} chosen={chosen} />}
    </Section>
  );
}

function SkillLoader(props: PolicyTestProps & { chosen: string }) {
  const t = useT();
  const { outcome } = useDebouncedQuery(getSkillAction, { skill: props.chosen }, 0);
  if (!outcome) return <p className="text-muted">{t("Loading parameters…")}</p>;
  if (!outcome.ok) return <FormProblem problem={outcome.problem} />;
  return <InputForm {...props} inputSchema={outcome.value.manifest.inputSchema} />;
}

function InputForm({
  chosen,
  inputSchema,
  ...props
}: PolicyTestProps & { chosen: string; inputSchema: JsonObject }) {
  const t = useT();
  const [isEdited, setIsEdited] = useState(false);
  const test = usePolicyTest(props, (typed: { rules: PolicyRule[]; input: JsonObject; requester?: string }) =>
    tryPolicyAction({ ...typed, skill: chosen, source: props.skill ? "skill" : "namespace" }),
  );
  const { editor, withInput, problem, shownFields } = useInputEditor(
    inputSchema,
    {},
    test.problem,
    LIMITS.runInputBytes / 2,
  );
  const submit = submitWith(({ text }) => {
    setIsEdited(false);
    props.withRules((rules) =>
      withInput((input) => test.call({ rules, input, requester: text("requester").trim() || undefined })),
    );
  });
  return (
    <form noValidate className="space-y-3" onChange={() => setIsEdited(true)} onSubmit={submit}>
      {editor}
      <TextField
        label={t("Requester")}
        name="requester"
        placeholder={t("You")}
        hint={t("Email address")}
        error={errorAt(problem, "requester")}
      />
      <FormProblem problem={problem} fields={[...shownFields, "requester"]} />
      <Button type="submit" pending={test.pending}>
        {t("Test input")}
      </Button>
      <div aria-live="polite">{test.result && !isEdited && <VerdictNotice verdict={test.result} />}</div>
    </form>
  );
}
