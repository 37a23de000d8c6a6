"use client";

import { useRouter } from "next/navigation";

import { useT } from "#use-t";
import { ActionForm } from "@/components/ui/action-form";
import { Checkbox, TextField } from "@/components/ui/field";
import { TextAreaField } from "@/components/ui/field";
import { skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { editVersionAction } from "@/lib/surfaces/web/actions";

interface Props {
  file: { skill: string; version: string; latest: string; path: string };
  text: string;
}

export function EditForm({ file, text }: Props) {
  const t = useT();
  const router = useRouter();
  return (
    <ActionForm
      action={editVersionAction}
      toInput={(values) => ({
        ...file,
        text: values.text("text"),
        changelog: values.text("changelog"),
        hold: values.checked("hold"),
      })}
      fields={["text", "changelog"]}
      submit={t("Publish new version")}
      onDone={({ version, status }) =>
        router.push(skillPageUrl(file.skill, status === "in_review" ? "review" : "versions", { version }))
      }
    >
      <TextAreaField
        label={file.path}
        hint={t(
          "If the file has a version number and you don't change it, this is published as the next revision of that version.",
        )}
        name="text"
        defaultValue={text}
        spellCheck={false}
        className="h-[55vh] font-mono text-xs leading-5"
      />
      <TextField label={t("Change summary")} name="changelog" hint={t("Shown in the changelog.")} />
      <Checkbox
        name="hold"
        label={t("Hold")}
        hint={t(
          "Publish the version without making it live, so that you can start a canary or release it later.",
        )}
      />
    </ActionForm>
  );
}
