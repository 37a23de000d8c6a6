import { X } from "lucide-react";
import { useState } from "react";

import { useT } from "#use-t";
import { Button } from "@/components/ui/button";
import { Checkbox, SelectField, TextField } from "@/components/ui/field";
import type { FormParameter } from "@/lib/engine/bundle/editing/skill-form";
import { msg, phrase } from "@/lib/platform/messages/message";

import { useTyped } from "./use-typed";

const TYPES = {
  string: msg("parameter_type_text", "Text"),
  number: msg("parameter_type_number", "Number"),
  integer: phrase("Whole number"),
  boolean: phrase("Yes or no"),
  array: msg("parameter_type_list", "List"),
  file: msg("parameter_type_file", "File"),
};

interface Props {
  parameters: FormParameter[] | null;
  onChange: (name: string, value: Partial<FormParameter> | null) => void;
}

export function ParameterFields({ parameters, onChange }: Props) {
  const t = useT();
  if (!parameters)
    return (
      <p className="text-muted">
        {t("This skill's parameters are more detailed than the form. Edit them in its manifest file.")}
      </p>
    );
  const names = parameters.map(({ name }) => name);
  function add() {
    let number = names.length + 1;
    while (names.includes(`input_${number}`)) number++;
    onChange(`input_${number}`, { type: "string" });
  }
  return (
    <>
      <p className="text-xs text-muted">
        {t("Optional. The values that the skill needs from whoever uses it.")}
      </p>
      {parameters.map((parameter, at) => (
        <ParameterRow
          key={at}
          parameter={parameter}
          names={names}
          onChange={(value) => onChange(parameter.name, value)}
        />
      ))}
      <Button small onClick={add}>
        {t("Add parameter")}
      </Button>
    </>
  );
}

interface RowProps {
  parameter: FormParameter;
  names: string[];
  onChange: (value: Partial<FormParameter> | null) => void;
}

function ParameterRow({ parameter: { name, type, required, description }, names, onChange }: RowProps) {
  const t = useT();
  const [typedDescription, setDescription] = useTyped(description);
  // A name is written to the file only while it is usable.
  const [typedName, setName] = useState<string | null>(null);
  const isUsable = (typed: string) => typed === name || (typed !== "" && !names.includes(typed));
  const choices = Object.entries(TYPES).map(([value, label]): [string, string] => [value, t(label)]);
  return (
    <div className="grid grid-cols-2 items-start gap-x-3 gap-y-1 rounded-lg border p-3 md:grid-cols-[1fr_9rem_2fr]">
      <TextField
        label={t("Parameter name")}
        value={typedName ?? name}
        error={
          typedName !== null && !isUsable(typedName.trim())
            ? t("Enter a name that no other parameter has.")
            : undefined
        }
        onChange={({ target: { value } }) => {
          setName(value);
          if (isUsable(value.trim())) onChange({ name: value.trim() });
        }}
        onBlur={() => setName(null)}
      />
      <SelectField
        label={t("Type")}
        value={type}
        choices={Object.hasOwn(TYPES, type) ? choices : [...choices, [type, t("Other")]]}
        onChange={({ target: { value } }) => onChange({ type: value })}
      />
      <div className="max-md:col-span-2">
        <TextField
          label={t("What it is for")}
          value={typedDescription}
          onChange={({ target: { value } }) => {
            setDescription(value);
            onChange({ description: value.trim() });
          }}
        />
      </div>
      <div className="col-span-full flex items-center justify-between">
        <Checkbox
          label={t("Required")}
          checked={required}
          onChange={({ target }) => onChange({ required: target.checked })}
        />
        <Button
          small
          variant="quiet"
          aria-label={t("Remove {name}", { name })}
          onClick={() => onChange(null)}
        >
          <X />
          {t("Remove")}
        </Button>
      </div>
    </div>
  );
}
