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
  const choices = [...new Set([5, 15, 60, 1440, null, minutes])].map((each): [string, string] => [
    String(each ?? ""),
    describeSchedule(each),
  ]);
  return <SelectField label="Sync" name="everyMinutes" defaultValue={minutes ?? ""} choices={choices} />;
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
      trigger="New source"
      look={{ variant: "primary" }}
      description="Its versions are published in your name, so someone else reviews those that need it."
      action={createSourceAction}
      toInput={(values) => ({
        namespace: values.text("namespace"),
        everyMinutes: readSchedule(values),
        ...(kind === "git"
          ? { url: values.text("url"), ...readRepository(values) }
          : { folder: values.text("folder") }),
      })}
      fields={["url", "folder", "ref", "path", "token"]}
      submit="Add and sync"
      onDone={({ id }) => router.push(`/settings/sources/${id}`)}
    >
      {mayNameFolder && (
        <SelectField
          label="Kind"
          value={kind}
          onChange={(event) => setKind(event.target.value)}
          choices={[
            ["git", "A git repository"],
            ["folder", "A folder on the server"],
          ]}
        />
      )}
      {kind === "git" ? (
        <>
          <TextField label="Repository" name="url" hint={t(URL_HINT)} />
          <RepositoryFields tokenHint="For a private repository. It is stored encrypted, and never shown again." />
        </>
      ) : (
        <TextField label="Folder" name="folder" hint="A whole path, which every worker can read." />
      )}
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <NamespaceField namespaces={namespaces} />
        <ScheduleField minutes={15} />
      </div>
    </FormDialog>
  );
}

export function SourceDialog({ source }: { source: SourceSummary }) {
  const isGit = source.kind === "git";
  return (
    <FormDialog
      trigger="Edit"
      title={source.location}
      description="Saving makes you its owner, and syncs it."
      action={updateSourceAction}
      toInput={(values) => ({
        id: source.id,
        everyMinutes: readSchedule(values),
        ...(isGit && readRepository(values)),
      })}
      fields={["ref", "path", "token"]}
      submit="Save"
    >
      {isGit && (
        <RepositoryFields
          saved={source}
          tokenHint={source.hasToken ? "Left empty, the stored one is kept." : "For a private repository."}
        />
      )}
      <ScheduleField minutes={source.everyMinutes} />
    </FormDialog>
  );
}

export function RemoveSourceDialog({ id }: { id: string }) {
  const router = useRouter();
  return (
    <FormDialog
      trigger="Remove"
      look={{ variant: "danger" }}
      title="Remove this source"
      action={removeSourceAction}
      toInput={() => ({ id })}
      variant="danger"
      submit="Remove source"
      onDone={() => router.replace("/settings/sources")}
    >
      <p>Its token is forgotten. Its skills stay as they are, and can then be published by hand.</p>
    </FormDialog>
  );
}
