"use client";

import { useT } from "#use-t";
import { NamespaceField } from "@/components/skill/namespace-field";
import { CopyBlock } from "@/components/ui/copy";
import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { listOf, msg } from "@/lib/platform/messages/message";
import { createShareLinkAction } from "@/lib/surfaces/web/actions";

const MAX_LISTED = 10;

function SkillList({ ids }: { ids: string[] }) {
  const t = useT();
  if (ids.length <= MAX_LISTED) return ids.join(", ");
  return t("{names} and {count, number} more", {
    names: listOf(ids.slice(0, MAX_LISTED)),
    count: ids.length - MAX_LISTED,
  });
}

export function ShareLinkDialog({ namespaces }: { namespaces: string[] }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("New share link")}
      look={{ variant: "primary" }}
      description={t(
        "Anyone with the link can read these skills. npx skills saves the link in skills-lock.json, which is often committed. It also includes the link in its telemetry unless DO_NOT_TRACK is set.",
      )}
      action={createShareLinkAction}
      toInput={({ text }) => {
        const skills = text("skills")
          .split(/[\s,，、]+/)
          .filter(Boolean);
        return {
          namespace: text("namespace"),
          skills: skills.length > 0 ? skills : undefined,
          expiresInDays: text("days"),
        };
      }}
      fields={["skills"]}
      submit={t("Create link")}
      result={({ url, leftOut, unmetNeeds }) => (
        <div className="space-y-3">
          <p>{t("Copy the link now. It won't be shown again.")}</p>
          {/* oxlint-disable-next-line skillyard/no-inline-text -- A command. */}
          <CopyBlock text={`DO_NOT_TRACK=1 npx skills add ${url}`} />
          {leftOut.length > 0 && (
            <Notice
              tone="warn"
              title={t(
                "These skills aren't included, because they are deprecated, server-only, too large for npx skills or have no live version.",
              )}
            >
              <SkillList ids={leftOut} />
            </Notice>
          )}
          {unmetNeeds.length > 0 && (
            <Notice
              tone="warn"
              title={t("The shared skills need these skills, which the link doesn't include.")}
            >
              <SkillList ids={unmetNeeds} />
            </Notice>
          )}
        </div>
      )}
    >
      <NamespaceField namespaces={namespaces} />
      <TextField
        label={t(msg("skills_field", "Skills"))}
        name="skills"
        hint={t(
          "Separate skill names with commas. Leave empty to share all skills in the namespace, including those published later.",
        )}
      />
      <SelectField
        label={t("Expires")}
        name="days"
        defaultValue="7"
        choices={[
          ["1", t("In 1 day")],
          ["7", t("In 7 days")],
          ["30", t("In 30 days")],
          ["365", t("In 1 year")],
        ]}
      />
    </FormDialog>
  );
}
