"use client";

import { useT } from "#use-t";
import { SkillField } from "@/components/skill/skill-field";
import { SelectField, TextAreaField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { keepRequestAction } from "@/lib/surfaces/web/actions";

export function AddRequestDialog({ skill, isCase }: { skill: string; isCase: boolean }) {
  const t = useT();
  return (
    <FormDialog
      trigger={isCase ? t("Add golden case") : t("Add example")}
      look={{ small: true }}
      description={
        isCase
          ? t("Golden cases test routing. They never affect how requests are routed.")
          : t("Similar requests will match this skill. This applies immediately, and to all later versions.")
      }
      action={keepRequestAction}
      toInput={({ text, all }) => ({
        skill,
        text: text("text"),
        kind: all<"should" | "should_not">("kind")[0] ?? ("example" as const),
      })}
      fields={["text"]}
      submit={t("Add request")}
    >
      <TextAreaField label={t("Request")} name="text" rows={3} />
      {isCase && (
        <SelectField
          label={t("Expected result")}
          name="kind"
          choices={[
            ["should", t("Should match this skill")],
            ["should_not", t("Should not match this skill")],
          ]}
        />
      )}
    </FormDialog>
  );
}

/** Saves a request for a skill that was not a candidate, which is where an example helps most. */
export function KeepElsewhereDialog({ text: request }: { text: string }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Save to another skill…")}
      look={{ small: true, variant: "quiet" }}
      title={t("Save request")}
      description={request.slice(0, 300)}
      action={keepRequestAction}
      toInput={({ text, all }) => ({
        skill: text("skill"),
        text: request,
        kind: all<"example" | "should">("kind")[0]!,
      })}
      fields={["skill"]}
      submit={t("Save request")}
    >
      <SkillField label={t("Skill")} name="skill" />
      <SelectField
        label={t("Save as")}
        name="kind"
        choices={[
          ["example", t("Example request")],
          ["should", t("Golden case")],
        ]}
      />
    </FormDialog>
  );
}
