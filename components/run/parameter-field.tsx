"use client";

import { clsx } from "clsx";
import type { ChangeEvent } from "react";

import { useT } from "#use-t";
import type { T } from "@/components/language/console-translator";
import { Field } from "@/components/ui/field";
import { LongText } from "@/components/ui/long-text";
import type { Parameter } from "@/lib/engine/bundle/manifest/parameters";
import { type Json, stringifyJson } from "@/lib/platform/json/json";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";

import { FileField } from "./file-field";
import { choicesFor, toText, type Widget, widgetFor } from "./form-values";

const WIDGET_HINTS: Partial<Record<Widget, Message>> = {
  lines: phrase("One per line"),
  json: phrase("In JSON format"),
};

const FORMAT_HINTS = new Map<unknown, Message>([
  ["email", phrase("An email address")],
  ["date", phrase("A date, such as 2030-01-31")],
  ["date-time", phrase("A date and time, such as 2030-01-31T09:00:00Z")],
  ["time", phrase("A time, such as 09:00:00Z")],
  ["uri", phrase("A URL, such as https://example.com")],
]);

function choiceLabel(t: T, choice: Json): string {
  if (typeof choice === "boolean") return choice ? t("Yes") : t("No");
  return typeof choice === "string" ? choice : stringifyJson(choice);
}

interface Props {
  parameter: Parameter;
  maxFileBytes: number;
  value: string;
  error?: string;
  onChange: (value: string) => void;
}

export function ParameterField({
  parameter: { name, required, schema },
  maxFileBytes,
  value,
  error,
  onChange,
}: Props) {
  const t = useT();
  const widget = widgetFor(schema);
  const fallback = schema.default ?? undefined;
  const label = (
    <>
      {name}{" "}
      {!required && (
        <span className="text-xs font-normal text-muted">{t(msg("field_optional_label", "optional"))}</span>
      )}
    </>
  );
  const format = WIDGET_HINTS[widget] ?? FORMAT_HINTS.get(schema.format);
  const hint = [schema.description, format && t(format)]
    .filter((note) => typeof note === "string")
    .filter(Boolean)
    .join(" · ");
  const shared = {
    value,
    "aria-required": required,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value),
  };
  const placeholder =
    fallback === undefined ? undefined : t("Default: {value}", { value: toText(schema, fallback) });

  return (
    <Field label={label} hint={hint && <LongText text={hint} />} error={error}>
      {(control) => {
        if (widget === "file")
          return (
            <FileField
              control={control}
              multiple={schema.type === "array"}
              maxBytes={maxFileBytes}
              value={value}
              onChange={onChange}
            />
          );
        if (widget === "number")
          return <input {...control} {...shared} placeholder={placeholder} autoComplete="off" />;
        if (widget === "choice") {
          return (
            <select {...control} {...shared}>
              <option value="">
                {fallback === undefined
                  ? t("Not selected")
                  : t("Default: {value}", { value: choiceLabel(t, fallback) })}
              </option>
              {choicesFor(schema).map((choice, index) => (
                <option key={index} value={stringifyJson(choice)}>
                  {choiceLabel(t, choice)}
                </option>
              ))}
            </select>
          );
        }
        // A textarea even for short text, because a one-line input drops the line breaks of pasted text.
        const look = clsx(
          control.className,
          "field-sizing-content max-h-80",
          widget !== "text" && "min-h-16",
          widget === "json" && "font-mono",
        );
        return (
          <textarea {...control} {...shared} className={look} placeholder={placeholder} spellCheck={false} />
        );
      }}
    </Field>
  );
}
