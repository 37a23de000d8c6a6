"use client";

import { useT } from "#use-t";
import { Checkbox, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { FormValues } from "@/components/ui/use-action";
import { ADVICE_RULES, RULES } from "@/lib/engine/bundle/check/rules";
import type { NamespaceView } from "@/lib/features/identity/shared/namespace-view";
import { configureNamespaceAction, createNamespaceAction } from "@/lib/surfaces/web/actions";

import { readSelfDecision, SelfDecisionFields } from "./self-decision-fields";

const readVisibility = ({ checked }: FormValues) =>
  checked("private") ? ("private" as const) : ("open" as const);

function PrivateField({ isPrivate }: { isPrivate: boolean }) {
  const t = useT();
  return (
    <Checkbox
      name="private"
      defaultChecked={isPrivate}
      label={t("Private")}
      hint={t("Visible only to people with a role in this namespace, and to instance admins and auditors.")}
    />
  );
}

export function NewNamespaceDialog() {
  const t = useT();
  return (
    <FormDialog
      trigger={t("New namespace")}
      look={{ variant: "primary" }}
      action={createNamespaceAction}
      toInput={(values) => ({ name: values.text("name"), visibility: readVisibility(values) })}
      fields={["name"]}
      submit={t("Create namespace")}
    >
      <TextField
        label={t("Name")}
        name="name"
        hint={t(
          "The name is the first part of each skill's ID, as in billing/invoice-reminder. It can't be changed later.",
        )}
      />
      <PrivateField isPrivate={false} />
    </FormDialog>
  );
}

export function NamespaceDialog({ namespace }: { namespace: NamespaceView }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Edit")}
      look={{ small: true }}
      title={t("Edit {name}", { name: namespace.name })}
      action={configureNamespaceAction}
      toInput={(values) => ({
        name: namespace.name,
        visibility: readVisibility(values),
        ...readSelfDecision(values),
        reviewAll: values.checked("reviewAll"),
        allowSnippets: values.checked("allowSnippets"),
        mutedRules: values.all("mutedRules"),
      })}
      submit={t("Save")}
    >
      <PrivateField isPrivate={namespace.visibility === "private"} />
      <Checkbox
        name="reviewAll"
        defaultChecked={namespace.reviewAll}
        label={t("Review every version")}
        hint={t("Includes low-risk versions and versions that contain only instructions.")}
      />
      <Checkbox
        name="allowSnippets"
        defaultChecked={namespace.allowSnippets}
        label={t("Allow snippets")}
        hint={t(
          "People and agents who can run a skill and read its files can run their own code with those files. The code runs in the sandbox, with no access to the network, connections or secrets.",
        )}
      />
      <SelfDecisionFields {...namespace} />
      <details className="space-y-2">
        <summary className="font-medium">
          {t("{count, plural, =0 {Muted advice: none} other {Muted advice: #}}", {
            count: namespace.mutedRules.length,
          })}
        </summary>
        {ADVICE_RULES.map((rule) => (
          <Checkbox
            key={rule}
            name="mutedRules"
            value={rule}
            defaultChecked={namespace.mutedRules.includes(rule)}
            label={t(RULES[rule].title)}
            hint={<code>{rule}</code>}
          />
        ))}
      </details>
    </FormDialog>
  );
}
