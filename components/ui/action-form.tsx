"use client";

import { type ReactNode, useState } from "react";

import { useT } from "#use-t";
import type { ActionResult } from "@/lib/platform/errors/problem";

import { Button, type ButtonStyle } from "./button";
import { errorAt, FieldErrors, FormProblem } from "./field";
import { type FormValues, submitWith, useAction } from "./use-action";

interface Props<Input, Value> extends ButtonStyle {
  action: (input: Input) => Promise<ActionResult<Value>>;
  toInput: (values: FormValues) => NoInfer<Input>;
  submit: string;
  /** The names of the fields that show their own errors. Other errors are shown above the submit button. */
  fields?: string[];
  /** For a long form on a page: keeps the button in view. */
  sticky?: boolean;
  onDone?: (value: Value) => void;
  /** Shown in place of the form after it succeeds. */
  result?: (value: Value) => ReactNode;
  children?: ReactNode;
}

export function ActionForm<Input, Value>({
  action,
  toInput,
  submit,
  fields = [],
  sticky,
  onDone,
  result,
  children,
  variant = "primary",
}: Props<Input, Value>) {
  const t = useT();
  const [done, setDone] = useState<{ value: Value } | null>(null);
  const { call, pending, problem } = useAction(action, (value) => {
    setDone({ value });
    onDone?.(value);
  });
  if (done && result) return result(done.value);
  const errors = Object.fromEntries(fields.map((name) => [name, errorAt(problem, name)]));
  return (
    // POST, so that typed values don't end up in the URL if the form is sent before scripts have loaded.
    <form
      method="post"
      noValidate
      className="space-y-4"
      onChange={() => setDone(null)}
      onSubmit={submitWith((values) => call(toInput(values)))}
    >
      <FieldErrors value={errors}>{children}</FieldErrors>
      <FormProblem problem={problem} fields={fields} />
      {/* In a dialog that scrolls, the button stays in view. */}
      <div
        data-sticky={sticky}
        className="flex items-center gap-3 in-[.dialog-form]:sticky in-[.dialog-form]:-bottom-5 in-[.dialog-form]:-m-5 in-[.dialog-form]:mt-0 in-[.dialog-form]:bg-page in-[.dialog-form]:px-5 in-[.dialog-form]:pt-2 in-[.dialog-form]:pb-5 data-sticky:sticky data-sticky:bottom-0 data-sticky:bg-page data-sticky:py-3"
      >
        <Button type="submit" variant={variant} pending={pending}>
          {submit}
        </Button>
        <output className="text-good">{done && !onDone && !problem && t("Saved")}</output>
      </div>
    </form>
  );
}
