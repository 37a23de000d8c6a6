"use client";

import { use } from "react";

import { useT } from "#use-t";
import { SkillField } from "@/components/skill/skill-field";
import { Checkbox, FieldErrors, TextAreaField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { type JsonObject, stringifyJson } from "@/lib/platform/json/json";
import { unpackJson } from "@/lib/platform/json/packed-json";
import { parseJson } from "@/lib/platform/json/parse-json";
import { listOf } from "@/lib/platform/messages/message";
import { archiveSkillAction, deprecateSkillAction } from "@/lib/surfaces/web/actions";

import { RecallNotice } from "./recall-notice";

interface DeprecateProps {
  skill: string;
  trigger: string;
  small?: boolean;
  replacement?: { skill: string; input?: JsonObject | null } | null;
  /** The deprecated skill's parameters, used in the example mapping. */
  parameters: string[];
}

/** Invalid JSON is sent as text, so that the server reports the error at this field. */
function readMapping(typed: string): JsonObject | null {
  try {
    return parseJson(typed.trim() || "null") as JsonObject | null;
  } catch {
    return typed as never;
  }
}

/** Appears only after the server has refused, and offers to override the refusal. */
function ForceField() {
  const t = useT();
  const { force: error } = use(FieldErrors);
  return (
    error && (
      <Notice tone="bad" title={error}>
        <Checkbox name="force" label={t("Deprecate anyway")} />
      </Notice>
    )
  );
}

export function DeprecateDialog({ skill, trigger, small, replacement, parameters }: DeprecateProps) {
  const t = useT();
  const sample = JSON.stringify({ new_name: `{{ input.${parameters[0] ?? "old_name"} }}` }, null, 2);
  return (
    <FormDialog
      trigger={trigger}
      look={{ small }}
      title={t("Deprecate {skill}", { skill })}
      description={t(
        "Calls to this skill will be redirected to the replacement, and callers will be told. The replacement's own permissions and approval rules apply.",
      )}
      action={deprecateSkillAction}
      toInput={({ text, checked }) => ({
        skill,
        replacement: text("replacement"),
        input: readMapping(text("input")),
        reason: text("reason"),
        force: checked("force"),
      })}
      fields={["replacement", "input", "reason", "force"]}
      submit={t("Deprecate and redirect")}
    >
      <SkillField label={t("Replacement")} name="replacement" defaultValue={replacement?.skill} />
      <TextAreaField
        label={t("Input for the replacement")}
        hint={
          parameters.length > 0
            ? t(
                "JSON that can use templates to refer to the original input: {parameters}. Leave empty to pass the input on unchanged.",
                { parameters: listOf(parameters) },
              )
            : t(
                "JSON that can use templates to refer to the original input. Leave empty to pass the input on unchanged.",
              )
        }
        name="input"
        rows={6}
        spellCheck={false}
        placeholder={sample}
        defaultValue={replacement?.input ? stringifyJson(unpackJson(replacement.input), 2) : ""}
        className="font-mono text-xs"
      />
      <ReasonField />
      <ForceField />
    </FormDialog>
  );
}

interface ArchiveProps {
  skill: string;
  /** True if the page has shown the skill's dependents, so that the user has been warned. */
  force: boolean;
}

export function ArchiveDialog({ skill, force }: ArchiveProps) {
  const t = useT();
  return (
    <FormDialog
      trigger={force ? t("Archive anyway") : t("Archive skill")}
      look={{ variant: "danger" }}
      title={t("Archive {skill}", { skill })}
      description={t(
        "The skill will be removed from the catalog and can no longer run. You can restore it later.",
      )}
      action={archiveSkillAction}
      toInput={({ text }) => ({ skill, archived: true, force, reason: text("reason") })}
      fields={["reason"]}
      variant="danger"
      submit={t("Archive skill")}
    >
      <RecallNotice skill={skill} change="archive" />
      <ReasonField />
    </FormDialog>
  );
}

function ReasonField() {
  const t = useT();
  return <TextField label={t("Reason")} name="reason" hint={t("Optional. The skill's owner will see it.")} />;
}
