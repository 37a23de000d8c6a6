"use client";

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
  return (
    <Checkbox
      name="private"
      defaultChecked={isPrivate}
      label="Private"
      hint="Seen only by those with a role in it, and by instance admins and auditors."
    />
  );
}

export function NewNamespaceDialog() {
  return (
    <FormDialog
      trigger="New namespace"
      look={{ variant: "primary" }}
      action={createNamespaceAction}
      toInput={(values) => ({ name: values.text("name"), visibility: readVisibility(values) })}
      fields={["name"]}
      submit="Make namespace"
    >
      <TextField
        label="Name"
        name="name"
        hint="It begins each of its skills' ids, as in billing/invoice-reminder, and can't be changed."
      />
      <PrivateField isPrivate={false} />
    </FormDialog>
  );
}

export function NamespaceDialog({ namespace }: { namespace: NamespaceView }) {
  return (
    <FormDialog
      trigger="Edit"
      look={{ small: true }}
      title={`Edit ${namespace.name}`}
      action={configureNamespaceAction}
      toInput={(values) => ({
        name: namespace.name,
        visibility: readVisibility(values),
        ...readSelfDecision(values),
        reviewAll: values.checked("reviewAll"),
        allowSnippets: values.checked("allowSnippets"),
        mutedRules: values.all("mutedRules"),
      })}
      submit="Save"
    >
      <PrivateField isPrivate={namespace.visibility === "private"} />
      <Checkbox
        name="reviewAll"
        defaultChecked={namespace.reviewAll}
        label="Review every version"
        hint="Also those of low risk, and those that only give instructions."
      />
      <Checkbox
        name="allowSnippets"
        defaultChecked={namespace.allowSnippets}
        label="Allow snippets"
        hint="People and agents who may run a skill and read its files can run their own code with those files. The code runs in the sandbox, with no network, connection or secret."
      />
      <SelfDecisionFields {...namespace} />
      <details className="space-y-2">
        <summary className="font-medium">Muted advice: {namespace.mutedRules.length || "none"}</summary>
        {ADVICE_RULES.map((rule) => (
          <Checkbox
            key={rule}
            name="mutedRules"
            value={rule}
            defaultChecked={namespace.mutedRules.includes(rule)}
            label={RULES[rule].title}
            hint={rule}
          />
        ))}
      </details>
    </FormDialog>
  );
}
