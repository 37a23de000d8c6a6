"use client";

import { clsx } from "clsx";
import { type ComponentProps, createContext, type ReactNode, use, useEffect, useId, useRef } from "react";

import type { Problem } from "@/lib/platform/errors/problem";

import { Notice } from "./notice";

export interface ControlProps {
  id: string;
  className: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

interface FieldProps {
  label: ReactNode;
  name?: string;
  hint?: ReactNode;
  /** By default, the error that the surrounding `ActionForm` has for `name`. */
  error?: string;
}

/** The error messages of an `ActionForm`, by field name. */
export const FieldErrors = createContext<Record<string, string | undefined>>({});

export function Field({
  label,
  name = "",
  hint,
  children,
  ...props
}: FieldProps & { children: (control: ControlProps) => ReactNode }) {
  const id = useId();
  const error = props.error ?? use(FieldErrors)[name];
  return (
    <div className="space-y-1.5">
      <label htmlFor={id} className="block font-medium wrap-anywhere">
        {label}
      </label>
      {children({
        id,
        className: "control block w-full",
        "aria-invalid": Boolean(error),
        "aria-describedby": `${id}-notes`,
      })}
      <div id={`${id}-notes`} className="space-y-1 text-xs wrap-anywhere">
        {error && (
          <p role="alert" className="font-medium text-bad">
            {error}
          </p>
        )}
        {hint && <div className="text-muted">{hint}</div>}
      </div>
    </div>
  );
}

export function TextField({ label, hint, error, className, ...input }: FieldProps & ComponentProps<"input">) {
  return (
    <Field label={label} name={input.name} hint={hint} error={error}>
      {(control) => (
        <input autoComplete="off" {...control} {...input} className={clsx(control.className, className)} />
      )}
    </Field>
  );
}

export function TextAreaField({
  label,
  hint,
  error,
  className,
  ...textarea
}: FieldProps & ComponentProps<"textarea">) {
  return (
    <Field label={label} name={textarea.name} hint={hint} error={error}>
      {(control) => <textarea {...control} {...textarea} className={clsx(control.className, className)} />}
    </Field>
  );
}

export function Checkbox({ label, hint, ...input }: Omit<FieldProps, "error"> & ComponentProps<"input">) {
  const id = useId();
  return (
    <div className="flex items-start gap-2.5">
      <input
        id={id}
        type="checkbox"
        aria-describedby={`${id}-hint`}
        className="mt-0.5 size-4 shrink-0 accent-accent"
        {...input}
      />
      <div>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      </div>
    </div>
  );
}

/** The error message for a field, including errors in its parts, such as `to.2`. */
export function errorAt(problem: Pick<Problem, "errors"> | null, name: string): string | undefined {
  const errors = problem?.errors?.filter(({ field }) => belongsTo(field, name)) ?? [];
  return (
    errors.map(({ field, message }) => (field === name ? message : `${field}: ${message}`)).join(" ") ||
    undefined
  );
}

function belongsTo(field: string, name: string): boolean {
  return field === name || field.startsWith(`${name}.`);
}

/** Shows a problem, unless `fields` already show all its errors. Moves the focus to the first invalid field. */
export function FormProblem({ problem, fields = [] }: { problem: Problem | null; fields?: string[] }) {
  const isShown = problem?.errors?.every(({ field }) => fields.some((name) => belongsTo(field, name)));
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (problem) place.current?.parentElement?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [problem]);
  return (
    problem && (
      <div ref={place} hidden={isShown}>
        {!isShown && <Notice tone="bad" title={problem.detail} />}
      </div>
    )
  );
}

export function SelectField({
  label,
  hint,
  error,
  choices,
  ...select
}: FieldProps & ComponentProps<"select"> & { choices: [value: string, label: string][] }) {
  return (
    <Field label={label} name={select.name} hint={hint} error={error}>
      {(control) => (
        <select {...control} {...select}>
          {choices.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
