"use client";

import { type ReactNode, use } from "react";

import { Checkbox, FieldErrors } from "./field";

interface Props {
  legend: string;
  hidesLegend?: boolean;
  hint?: string;
  /** Shown if there is nothing to choose. */
  empty?: string;
  name?: string;
  /** A choice's label is its value by default. */
  choices: { value: string; label?: string; hint?: ReactNode }[];
  chosen?: string[];
  /** Makes the group controlled. */
  onToggle?: (value: string) => void;
  /** By default, the error that the surrounding `ActionForm` has for `name`. */
  error?: string;
}

/** A list of checkboxes that scrolls when it is long, and has two columns where there is room. */
export function CheckboxGroup(props: Props) {
  const { legend, hidesLegend, hint, empty, name, choices, chosen = [], onToggle } = props;
  const formErrors = use(FieldErrors);
  const error = props.error ?? formErrors[name ?? ""];
  return (
    <fieldset className="@container min-w-0 space-y-1.5">
      <legend className={hidesLegend ? "sr-only" : "font-medium"}>{legend}</legend>
      {hint && <p className="text-xs text-muted">{hint}</p>}
      {choices.length === 0 ? (
        <p className="text-muted">{empty}</p>
      ) : (
        <div className="grid max-h-48 grid-cols-1 gap-x-6 gap-y-2 overflow-y-auto rounded-md border p-3 wrap-anywhere @xs:grid-cols-2">
          {choices.map(({ value, label = value, ...choice }) => (
            <Checkbox
              key={value}
              name={name}
              value={value}
              label={label}
              hint={choice.hint}
              {...(onToggle
                ? { checked: chosen.includes(value), onChange: () => onToggle(value) }
                : { defaultChecked: chosen.includes(value) })}
            />
          ))}
        </div>
      )}
      {error && (
        <p role="alert" className="text-xs font-medium text-bad">
          {error}
        </p>
      )}
    </fieldset>
  );
}
