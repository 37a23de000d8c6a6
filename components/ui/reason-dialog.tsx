"use client";

import { useT } from "#use-t";
import type { ActionResult } from "@/lib/platform/errors/problem";

import type { ButtonStyle } from "./button";
import { TextField } from "./field";
import { FormDialog } from "./form-dialog";

interface Props<Input, Value> {
  trigger: string;
  look?: ButtonStyle;
  title: string;
  description: string;
  submit: string;
  /** The name of the owner, who is notified. Null if the user is the owner, and then no reason is asked for. */
  owner: string | null;
  action: (input: NoInfer<Input> & { reason?: string }) => Promise<ActionResult<Value>>;
  input: Input;
  onDone?: () => void;
}

/** Confirms stopping a run or a schedule, and asks for a reason to send to its owner. */
export function ReasonDialog<Input, Value>({ owner, input, ...form }: Props<Input, Value>) {
  const t = useT();
  return (
    <FormDialog
      {...form}
      variant="danger"
      fields={["reason"]}
      toInput={({ text }) => ({ ...input, reason: text("reason") || undefined })}
    >
      {owner && (
        <TextField
          label={t("Reason")}
          name="reason"
          hint={t("Sent to {owner} and saved in the audit log.", { owner })}
          maxLength={2000}
        />
      )}
    </FormDialog>
  );
}
