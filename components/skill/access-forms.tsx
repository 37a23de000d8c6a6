"use client";

import { useT } from "#use-t";
import { readAddresses } from "@/components/people/read-addresses";
import { RoleCheckboxes } from "@/components/people/role-fields";
import { readSelfDecision, SelfDecisionFields } from "@/components/people/self-decision-fields";
import { ActionForm } from "@/components/ui/action-form";
import { CheckboxGroup } from "@/components/ui/checkbox-group";
import { Checkbox, TextAreaField } from "@/components/ui/field";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { type Role, rolesWith } from "@/lib/platform/kernel/roles";
import { configureSkillAction, restrictRunnersAction } from "@/lib/surfaces/web/actions";

export function RunnersForm({
  skill,
  runners,
  groups,
}: {
  skill: string;
  runners: SkillDetail["runners"];
  groups: string[];
}) {
  const t = useT();
  return (
    <ActionForm
      action={restrictRunnersAction}
      toInput={({ text, all }) => ({
        skill,
        roles: all<Role>("roles"),
        people: readAddresses(text("people")),
        groups: all("groups"),
      })}
      fields={["people"]}
      submit={t("Save run access")}
    >
      <RoleCheckboxes legend={t("Allowed roles")} roles={rolesWith("runs.start")} held={runners.roles} />
      {groups.length > 0 && (
        <CheckboxGroup
          legend={t("Allowed groups")}
          hint={t("Members still need a role that can run skills.")}
          name="groups"
          choices={groups.map((value) => ({ value }))}
          chosen={runners.groups}
        />
      )}
      <TextAreaField
        label={t("Allowed users")}
        hint={t("Enter one email address per line. These users still need a role that can run skills.")}
        name="people"
        rows={3}
        defaultValue={runners.people.join("\n")}
      />
    </ActionForm>
  );
}

export function SettingsForm({ skill, settings }: { skill: string; settings: SkillDetail["settings"] }) {
  const t = useT();
  return (
    <ActionForm
      action={configureSkillAction}
      toInput={(values) => ({
        skill,
        treatAsHighRisk: values.checked("treatAsHighRisk"),
        serverOnly: values.checked("serverOnly"),
        ...readSelfDecision(values),
      })}
      submit={t("Save settings")}
    >
      <Checkbox
        name="treatAsHighRisk"
        defaultChecked={settings.treatAsHighRisk}
        label={t("Treat as high risk")}
        hint={t(
          "Every new version needs review and every run needs approval, regardless of the skill's permissions.",
        )}
      />
      <Checkbox
        name="serverOnly"
        defaultChecked={settings.serverOnly}
        label={t("Server-only")}
        hint={t(
          "The skill runs only on this server and can't be installed. Only publishers, approvers and auditors can read its files.",
        )}
      />
      <SelfDecisionFields {...settings} />
    </ActionForm>
  );
}
