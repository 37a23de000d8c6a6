"use client";

import { useState } from "react";

import { useT } from "#use-t";
import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { choicesOf } from "@/components/ui/format";
import { msg } from "@/lib/platform/messages/message";
import { releaseVersionAction, setLabelAction, setMinimumVersionAction } from "@/lib/surfaces/web/actions";

import { RecallNotice } from "./recall-notice";

interface CanaryProps {
  skill: string;
  live: string;
  version: string;
  /** The current percentage, if the version is already the canary. */
  percent?: number;
}

export function CanaryDialog({ skill, live, version, percent }: CanaryProps) {
  const t = useT();
  const isNew = percent === undefined;
  return (
    <FormDialog
      trigger={isNew ? t("Start canary") : t("Change percentage")}
      look={{ small: isNew }}
      title={t("Send a percentage of runs and loads to {version}", { version })}
      description={t("The rest stay on {live}, as do tasks that started on that version.", { live })}
      action={releaseVersionAction}
      toInput={({ text }) => ({
        skill,
        version: live,
        expected: { live, canary: isNew ? null : version },
        canary: { version, percent: Number.parseFloat(text("canary.percent").normalize("NFKC")) },
      })}
      fields={["canary.percent"]}
      submit={isNew ? t("Start canary") : t("Save percentage")}
    >
      <TextField
        label={t("Percentage of runs")}
        hint={t("The same percentage of users get this version when their agents load the skill.")}
        name="canary.percent"
        inputMode="decimal"
        defaultValue={percent ?? 10}
      />
    </FormDialog>
  );
}

interface Choice {
  skill: string;
  /** The versions that are reviewed and not yanked. */
  versions: string[];
}

export function LabelDialog({ skill, versions }: Choice) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Set label")}
      description={t(
        "A label is a name that you can move between versions. Callers use it like this: {skill}@stable.",
        { skill },
      )}
      action={setLabelAction}
      toInput={({ text }) => ({ skill, label: text("label"), version: text("version") || null })}
      fields={["label"]}
      submit={t("Save label")}
    >
      <TextField label={t(msg("version_label", "Label"))} name="label" />
      <SelectField
        label={t("Version")}
        name="version"
        choices={[...choicesOf(versions, String), ["", t("None (remove the label)")]]}
      />
    </FormDialog>
  );
}

export function MinimumDialog({ skill, versions, minimum }: Choice & { minimum: string | null }) {
  const t = useT();
  return (
    <FormDialog
      trigger={t("Set minimum version")}
      description={t(
        "Earlier versions can't be run or downloaded, even when requested by number. Tasks on an earlier version move to the live version.",
      )}
      action={setMinimumVersionAction}
      toInput={({ text }) => ({ skill, version: text("version") || null })}
      submit={t("Save minimum version")}
    >
      <MinimumField skill={skill} versions={versions} minimum={minimum} />
    </FormDialog>
  );
}

function MinimumField({ skill, versions, minimum }: Choice & { minimum: string | null }) {
  const t = useT();
  const [chosen, setChosen] = useState(minimum ?? "");
  return (
    <>
      <SelectField
        label={t("Version")}
        name="version"
        defaultValue={minimum ?? ""}
        onChange={(event) => setChosen(event.target.value)}
        choices={[["", t("No minimum")], ...choicesOf(versions, String)]}
      />
      {chosen && <RecallNotice skill={skill} change={{ minimum: chosen }} />}
    </>
  );
}
