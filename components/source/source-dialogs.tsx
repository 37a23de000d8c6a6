"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";

import { useT } from "#use-t";
import { readRepository, RepositoryFields, URL_HINT } from "@/components/publish/repository-fields";
import { NamespaceField } from "@/components/skill/namespace-field";
import { SelectField, TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { FormValues } from "@/components/ui/use-action";
import type { SourceSummary } from "@/lib/features/registry/sources/shared/source-view";
import { createSourceAction, removeSourceAction, updateSourceAction } from "@/lib/surfaces/web/actions";

import { describeSchedule } from "./source-status";

const readSchedule = ({ text }: FormValues) => Number(text("everyMinutes")) || null;

function ScheduleField({ minutes }: { minutes: number | null }) {
  const t = useT();
  const choices = [...new Set([5, 15, 60, 1440, null, minutes])].map((each): [string, string] => [
    String(each ?? ""),
    t(describeSchedule(each)),
  ]);
  return (
    <SelectField
      label={t("Sync frequency")}
      name="everyMinutes"
      defaultValue={minutes ?? ""}
      choices={choices}
    />
  );
}

interface NewProps {
  namespaces: string[];
  mayNameFolder: boolean;
}

export function NewSourceDialog({ namespaces, mayNameFolder }: NewProps) {
  const t = useT();
  const router = useRouter();
  const [kind, setKind] = useState("git");
  return (
    <FormDialog
      trigger={t("New source")}
      look={{ variant: "primary" }}
      description={t(
        "Versions from this source are published in your name, so someone else must review any that need review.",
      )}
      action={createSourceAction}
      toInput={(values) => ({
        namespace: values.text("namespace"),
        everyMinutes: readSchedule(values),
        ...(kind === "git"
          ? { url: values.text("url"), ...readRepository(values) }
          : { folder: values.text("folder") }),
      })}
      fields={["url", "folder", "ref", "path", "token"]}
      submit={t("Add and sync")}
      onDone={({ id }) => router.push(`/settings/sources/${id}`)}
    >
      {mayNameFolder && (
        <SelectField
          label={t("Type")}
          value={kind}
          onChange={(event) => setKind(event.target.value)}
          choices={[
            ["git", t("Git repository")],
            ["folder", t("Folder on the server")],
          ]}
        />
      )}
      {kind === "git" ? (
        <>
          <TextField label={t("Repository")} name="url" hint={t(URL_HINT)} />
          <RepositoryFields
            tokenHint={t(
              "Required for a private repository. The token is stored encrypted, and won't be shown again.",
            )}
          />
        </>
      ) : (
        <TextField
          label={t("Folder")}
          name="folder"
          hint={t("An absolute path that every worker can read.")}
        />
      )}
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <NamespaceField namespaces={namespaces} />
        <ScheduleField minutes={15} />
      </div>
    </FormDialog>
  );
}

export function SourceDialog({ source }: { source: SourceSummary }) {
  const t = useT();
  const isGit = source.kind === "git";
  return (
    <FormDialog
      trigger={t("Edit")}
      title={source.location}
      description={t("When you save, you become the owner of this source and a sync starts.")}
      action={updateSourceAction}
      toInput={(values) => ({
        id: source.id,
        everyMinutes: readSchedule(values),
        ...(isGit && readRepository(values)),
      })}
      fields={["ref", "path", "token"]}
      submit={t("Save")}
    >
      {isGit && (
        <RepositoryFields
          saved={source}
          tokenHint={
            source.hasToken
              ? t("Leave empty to keep the current token.")
              : t("Required for a private repository.")
          }
        />
      )}
      <ScheduleField minutes={source.everyMinutes} />
    </FormDialog>
  );
}

export function RemoveSourceDialog({ id }: { id: string }) {
  const t = useT();
  const router = useRouter();
  return (
    <FormDialog
      trigger={t("Remove")}
      look={{ variant: "danger" }}
      title={t("Remove this source?")}
      action={removeSourceAction}
      toInput={() => ({ id })}
      variant="danger"
      submit={t("Remove source")}
      onDone={() => router.replace("/settings/sources")}
    >
      <p>
        {t(
          "The source's access token will be deleted. Its skills stay unchanged, and you can then publish them manually.",
        )}
      </p>
    </FormDialog>
  );
}
