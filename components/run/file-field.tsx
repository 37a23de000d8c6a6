"use client";

import { type ChangeEvent, useMemo, useState } from "react";

import type { ControlProps } from "@/components/ui/field";
import { LIMITS, tooLarge } from "@/lib/base/limits";

interface Props {
  control: ControlProps;
  multiple: boolean;
  /** The file or files, as JSON. */
  value: string;
  onChange: (value: string) => void;
}

function toSent(file: File): Promise<{ name: string; base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () =>
      resolve({ name: file.name, base64: (reader.result as string).split(",")[1] ?? "" }),
    );
    reader.addEventListener("error", () => reject(new Error(`${file.name} can't be read.`)));
    reader.readAsDataURL(file);
  });
}

export function FileField({ control, multiple, value, onChange }: Props) {
  const [problem, setProblem] = useState("");
  const names = useMemo(
    () => (value ? [JSON.parse(value) as { name: string }].flat().map((file) => file.name) : []),
    [value],
  );
  async function choose({ target }: ChangeEvent<HTMLInputElement>) {
    const files = [...(target.files ?? [])];
    // First, so that what was chosen before is never sent in place of this.
    onChange("");
    try {
      if (files.reduce((sum, file) => sum + file.size, 0) > LIMITS.runInputFileBytes)
        throw tooLarge("That", LIMITS.runInputFileBytes);
      const sent = await Promise.all(files.map(toSent));
      if (sent.length > 0) onChange(JSON.stringify(multiple ? sent : sent[0]));
      setProblem("");
    } catch (error) {
      setProblem((error as Error).message);
    }
  }
  return (
    <>
      <input
        {...control}
        type="file"
        multiple={multiple}
        onChange={choose}
        className={`${control.className} file:mr-3 file:font-medium file:text-accent`}
      />
      <output className={problem ? "block text-xs text-bad" : "block text-xs wrap-anywhere text-muted"}>
        {problem || (names.length > 0 && `To send: ${names.join(", ")}`)}
      </output>
    </>
  );
}
