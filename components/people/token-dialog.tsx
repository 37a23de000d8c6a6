"use client";

import { ActionForm } from "@/components/ui/action-form";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { Field, TextField } from "@/components/ui/field";
import type { createToken } from "@/lib/people/create-token";
import type { Action } from "@/lib/web/act";

export function TokenDialog({ create }: { create: Action<typeof createToken> }) {
  return (
    <Dialog trigger="New token" variant="primary" title="New API token">
      {() => (
        <ActionForm
          action={create}
          toInput={({ text }) => ({ name: text("name"), expiresInDays: Number(text("days")) || null })}
          fields={["name"]}
          submit="Make token"
          result={({ token }) => (
            <div className="space-y-3">
              <p>Copy it now: it is not shown again. The command line reads it from SKILLYARD_TOKEN.</p>
              <CopyBlock text={token} />
            </div>
          )}
        >
          {(errorOf) => (
            <>
              <TextField
                label="Name"
                name="name"
                autoComplete="off"
                hint="Approvers and the audit log see it beside whatever the token asks for."
                error={errorOf("name")}
              />
              <Field label="Expires">
                {(control) => (
                  <select {...control} name="days" defaultValue="90">
                    <option value="7">In 7 days</option>
                    <option value="90">In 90 days</option>
                    <option value="365">In a year</option>
                    <option value="">Never</option>
                  </select>
                )}
              </Field>
            </>
          )}
        </ActionForm>
      )}
    </Dialog>
  );
}
