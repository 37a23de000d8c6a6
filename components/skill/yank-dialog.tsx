"use client";

import { ActionForm } from "@/components/ui/action-form";
import { Dialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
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
    <Dialog
      trigger="Yank"
      variant="danger"
      small
      title={`Yank ${skill}@${version}`}
      description="It will never start a run again, not even one that is approved. If it is live, the version before it takes over. This can't be undone."
    >
      {(close) => (
        <ActionForm
          action={yank}
          toInput={({ text }) => ({ skill, version, reason: text("reason") })}
          fields={["reason"]}
          onDone={close}
          variant="danger"
          submit="Yank this version"
        >
          {(errorOf) => (
            <TextField label="Reason" name="reason" autoComplete="off" error={errorOf("reason")} />
          )}
        </ActionForm>
      )}
    </Dialog>
  );
}
