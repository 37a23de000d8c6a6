"use client";

import type { ReactNode } from "react";

import type { ActionResult } from "@/lib/platform/errors/problem";

import { FormDialog } from "./form-dialog";

interface Props<Input, Value> {
  /** The label of the button that opens the dialog. */
  trigger: string;
  /** A question that names the thing. */
  title: string;
  /** The label of the button that confirms. */
  submit: string;

  /** The consequences, including what can't be undone. */
  description: string;
  action: (input: Input) => Promise<ActionResult<Value>>;
  input: NoInfer<Input>;
  children?: ReactNode;
}

/** A small button that asks for confirmation before a destructive action. */
export function ConfirmDialog<Input, Value>({ input, ...form }: Props<Input, Value>) {
  return (
    <FormDialog
      look={{ small: true, variant: "danger" }}

      toInput={() => input}
      variant="danger"

      {...form}
    />
  );
}
