"use client";

import { TextField } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { yankVersion } from "@/lib/registry/yank-version";
import type { Action } from "@/lib/web/act";

export function YankDialog({
  skill,
  version,
  yank,
}: {
  skill: string;
  version: string;
  yank: Action<typeof yankVersion>;
}) {
  return (
    <FormDialog
      trigger="Yank"
      look={{ variant: "danger", small: true }}
      title={`Yank ${skill}@${version}`}
      description="It will never start a run again, not even one that is approved. If it is live, the version that a rollback leads to takes over, if there is one. This can't be undone."
      action={yank}
      toInput={({ text }) => ({ skill, version, reason: text("reason") })}
      fields={["reason"]}
      variant="danger"
      submit="Yank this version"
    >
      {(errorOf) => <TextField label="Reason" name="reason" autoComplete="off" error={errorOf("reason")} />}
    </FormDialog>
  );
}
