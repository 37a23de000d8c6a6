"use client";

import { useEffect, useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { callAction } from "@/components/ui/use-action";
import { listGroupNamesAction, organizeSkillsAction } from "@/lib/surfaces/web/actions";

const readTags = (typed: string) =>
  typed
    .split(/[,，、]/)
    .map((tag) => tag.trim())
    .filter(Boolean);

export function OrganizeDialog({ skills }: { skills: string[] }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Edit tags or owner")}
      title={
        skills.length === 1
          ? skills[0]!
          : t("{count, plural, one {# skill} other {# skills}}", { count: skills.length })
      }
      description={t("Fields that you leave empty won't change. Tags set here carry over to new versions.")}
      action={organizeSkillsAction}
      toInput={({ text }) => ({
        skills,
        addTags: readTags(text("addTags")),
        removeTags: readTags(text("removeTags")),
        owner: text("owner") || undefined,
        ownerGroup: text("ownerGroup") || undefined,
      })}
      fields={["addTags", "removeTags", "owner"]}
      submit={t("Apply changes")}
      result={({ items }, close) => {
        const refused = items.filter(({ error }) => error);
        return (
          <div className="space-y-3">
            <Notice
              tone={refused.length > 0 ? "warn" : "good"}
              title={t("Updated {done, number} of {total, plural, one {# skill} other {# skills}}.", {
                done: items.length - refused.length,
                total: items.length,
              })}
            >
              {refused.length > 0 &&
                refused.map(({ skill, error }) => (
                  <p key={skill}>
                    {skill}: {error}
                  </p>
                ))}
            </Notice>
            <Button onClick={close}>{t("Done")}</Button>
          </div>
        );
      }}
    >
      <TextField label={t("Add tags")} name="addTags" hint={t("Separate tags with commas.")} />
      <TextField label={t("Remove tags")} name="removeTags" />
      <TextField
        label={t("New owner")}
        name="owner"
        type="email"
        hint={t("A publisher's email address. Only the current owner or an admin can transfer a skill.")}
      />
      <OwnerGroupSelect />
    </FormDialog>
  );
}

/** Loads the groups when the dialog opens, so that the catalog doesn't read them on every visit. */
function OwnerGroupSelect() {
  const t = useT();
  const [groups, setGroups] = useState<string[]>([]);
  const [error, setError] = useState<string>();
  useEffect(() => {
    void callAction(listGroupNamesAction, {}, t).then((outcome) =>
      outcome.ok ? setGroups(outcome.value.names) : setError(outcome.problem.detail),
    );
  }, [t]);
  return (
    <SelectField
      label={t("Or transfer to a group")}
      name="ownerGroup"
      hint={t(
        "Members who can publish get the owner's permissions. Members who can see the skill get its notifications.",
      )}
      error={error}
      choices={[["", t("No change")], ...groups.map((name): [string, string] => [name, name])]}
    />
  );
}
